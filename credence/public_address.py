"""CREDENCE_URL, spelt as a browser spells it in its Host and Origin headers."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address
from typing import Self
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from elections.addresses import ascii_domain

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PublicAddress:
    scheme: str
    host: str
    """In lower case and ASCII, with no final dot. An IPv6 address is in brackets."""
    port: int

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = urlsplit(url.rstrip("/"))
            extra = "@" in url or parts.path or parts.query or parts.fragment
            if parts.scheme not in _USUAL_PORTS or extra or parts.port == 0:
                raise ValueError
            # `hostname` would be lowered by Python's rules, which for Σ are not a browser's.
            host = _host(re.sub(r":\d*$", "", parts.netloc))
            return cls(parts.scheme, host, parts.port or _USUAL_PORTS[parts.scheme])
        except ValueError:
            raise ImproperlyConfigured(
                "CREDENCE_URL must be an address such as https://vote.example.org: a valid host "
                "and perhaps a port, with no path, user or password."
            ) from None

    @property
    def host_and_port(self) -> str:
        return self.host if self.port == _USUAL_PORTS[self.scheme] else f"{self.host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host_and_port}"

    @property
    def mail_domain(self) -> str:
        """The host as it follows the @ of a mail address (RFC 5321, section 4.1.3)."""
        if self.host.startswith("["):
            return f"[IPv6:{self.host[1:]}"
        return f"[{self.host}]" if _is_numeric(self.host) else self.host


def _host(written: str) -> str:
    if literal := re.fullmatch(r"\[([^%]*)\]", written):
        return f"[{IPv6Address(literal[1])}]"
    name = ascii_domain(written).lower().removesuffix(".")
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", name):
        raise ValueError
    return str(IPv4Address(name)) if _is_numeric(name) else name


def _is_numeric(host: str) -> bool:
    return host.rpartition(".")[2].isdecimal()
