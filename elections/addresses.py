"""Email addresses: which may be stored, how they are sent, and when two are one.

Domains follow IDNA 2008 with the mapping of UTS 46. Python's and Django's own encoders follow
IDNA 2003, which turns “straße” into “strasse”, a domain that may be someone else's.
"""

import re

import idna
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MAX_OCTETS = 254
"""RFC 5321, section 4.5.3.1.3, without the angle brackets."""

_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class BadAddress(ValueError):
    """Its text says why no mail can go to an address."""


def ascii_domain(domain: str) -> str:
    """A domain as DNS knows it. What is ASCII already stays as it is."""
    if domain.isascii():
        return domain
    try:
        labels = idna.uts46_remap(domain).split(".")
        return ".".join(each if each.isascii() else idna.alabel(each).decode() for each in labels)
    except idna.IDNAError:
        raise BadAddress("What follows the @ is not a valid domain name.") from None


def for_sending(address: str) -> str:
    """The address with its domain in ASCII. What comes before the @ is never changed."""
    local, _, domain = address.rpartition("@")
    domain = ascii_domain(domain) if local else ""
    try:
        # RFC 6531 allows a character beyond ASCII wherever a letter may stand.
        validate_email(f"{_NOT_ASCII.sub('x', local)}@{domain}")
    except ValidationError:
        raise BadAddress("This is not an email address.") from None
    if not local.isprintable():
        raise BadAddress("The address has an invisible character in it.")
    if max(len(address), len(f"{local}@{domain}".encode())) > MAX_OCTETS:
        raise BadAddress("The address is too long.")
    return f"{local}@{domain}"


def identity(address: str) -> str:
    """What two spellings of one address share: neither letter case nor Punycode counts."""
    local, at, domain = address.rpartition("@")
    try:
        return f"{local}{at}{ascii_domain(domain)}".lower()
    except BadAddress:
        return address.lower()
