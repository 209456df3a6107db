"""Settings from the URLs of the database, the queue and the mail server.

These hold passwords, and a parser's own errors quote what they could not read. So each URL is
checked here first, and no error repeats any of it.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from elections.addresses import ascii_domain

_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_CERTIFICATE_CHECKS = (
    "required",
    "CERT_REQUIRED",
    "optional",
    "CERT_OPTIONAL",
    "none",
    "CERT_NONE",
)


def postgresql(url: str) -> dict[str, Any]:
    """Django's settings for the database in DATABASE_URL."""
    with _must_be_like("DATABASE_URL", "postgres://user:password@host/name"):
        given = Env.db_url_config(_tidied(url, "postgres", "postgresql"))
        if not (given["NAME"] or "service" in given.get("OPTIONS", {})):
            raise ValueError
    return {
        # Such a cursor outlives its transaction, and a pooler such as PgBouncer would lose it.
        "DISABLE_SERVER_SIDE_CURSORS": True,
        **given,
        "OPTIONS": {"connect_timeout": 5, **given.get("OPTIONS", {})},
    }


def redis(url: str) -> str:
    """Celery's form of REDIS_URL. Left to itself, Celery would accept any certificate."""
    with _must_be_like("REDIS_URL", "redis://:password@host:6379/0, or rediss:// for TLS"):
        url = _tidied(url, "redis", "rediss", "redis+socket")
        parts = urlsplit(url)
        if parts.scheme != "redis+socket":
            _check_server(parts)
            int(parts.path.removeprefix("/") or 0)  # Redis numbers its databases.
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    options.update(parse_qsl(parts.query))
    if options["ssl_cert_reqs"] not in _CERTIFICATE_CHECKS:
        raise ImproperlyConfigured("ssl_cert_reqs in REDIS_URL must be required or none.")
    for option in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if option in options and not Path(options[option]).is_file():
            raise ImproperlyConfigured(f"{option} in REDIS_URL must name a file that exists.")
    return parts._replace(query=urlencode(options)).geturl()


def mail(url: str) -> dict[str, Any]:
    """Django's EMAIL_ settings for the server in EMAIL_URL."""
    example = "smtp+tls://user:password@mail.example.org, or start with smtp+ssl:// or smtp://"
    with _must_be_like("EMAIL_URL", example):
        url = _tidied(url, *_MAIL_PORTS)
        parts = urlsplit(url)
        _check_server(parts)
        return {**Env.email_url_config(url), "EMAIL_PORT": parts.port or _MAIL_PORTS[parts.scheme]}


@contextmanager
def _must_be_like(variable: str, example: str) -> Iterator[None]:
    try:
        yield
    except ValueError:
        raise ImproperlyConfigured(
            f"{variable} must be like {example}. In a password, write % as %25 and ? as %3F. "
            "After the host, write @ as %40."
        ) from None


def _tidied(url: str, *schemes: str) -> str:
    """The URL as every parser reads it alike: its password escaped, and its host in ASCII.

    The password runs up to the last @, so it may hold a / or a # as it is.
    """
    scheme, slashes, rest = url.partition("://")
    account, at, place = rest.rpartition("@")
    # After something like "?name=", the last @ may as well belong to an option's value.
    if not slashes or scheme.lower() not in schemes or re.search(r"\?\w+=", account):
        raise ValueError
    host = re.split("[:/?]", place)[0]
    if not host.isascii():
        place = ascii_domain(host) + place.removeprefix(host)
    url = f"{scheme.lower()}://{quote(account, safe='%:')}{at}{place}"
    urlsplit(url)  # It refuses stray brackets.
    return url


def _check_server(parts: SplitResult) -> None:
    if not parts.hostname or parts.port == 0:  # Reading the port checks it.
        raise ValueError
