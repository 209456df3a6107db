"""Addresses to hand to voters."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

import idna
import segno
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from elections.errors import Conflict
from elections.models import Election


@dataclass(frozen=True)
class Link:
    """An absolute address, in the forms that people pass it on in."""

    url: str

    @property
    def short(self) -> str:
        """What someone must type: straße.example, and not xn--strae-oqa.example."""
        typed, host = self.url.split("://")[1].rstrip("/"), urlsplit(self.url).hostname or ""
        with suppress(idna.IDNAError):  # An IPv6 address, for one, has no other spelling.
            typed = typed.replace(host, idna.decode(host), 1)
        return typed

    @property
    def is_local(self) -> bool:
        """Whether it works only on the computer that runs Credence."""
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def with_key(self, key: str) -> Self:
        """With a code or a secret in the fragment, which never reaches a server's log."""
        return type(self)(f"{self.url}#{key}") if key else self

    @property
    def qr_code(self) -> SafeString:
        """An SVG image, dark on white in either colour scheme, as scanners need."""
        code = segno.make_qr(self.url, error="m", mask=2)  # Trying all masks is 8 times slower.
        return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", border=3))


def absolute(request: HttpRequest, path: str) -> Link:
    """A path on the public address if one is set, and otherwise on the one that was asked for."""
    public: str = settings.PUBLIC_URL
    return Link(public + path if public else request.build_absolute_uri(path))


def public(page: str, election: Election) -> Link:
    """A link for mail or paper. It needs CREDENCE_URL, or it would work only on this computer."""
    if not settings.PUBLIC_URL:
        raise Conflict(no_public_address())
    return Link(settings.PUBLIC_URL + reverse(page, args=[election.pk]))


def no_public_address() -> str:
    """Why links cannot be mailed or printed, and what to do."""
    return (
        "Links to this server work only on its own computer, so they cannot be mailed or printed. "
        f"For voters on the same network, restart it with “{settings.COMMAND} serve --share”. For "
        "voters elsewhere, run it at a public https address and put that address in CREDENCE_URL."
    )


def ballot_link(request: HttpRequest, election: Election) -> Link:
    """Where to vote. After the close it leads on to the results."""
    return absolute(request, reverse("ballot", args=[election.pk]))


def results_link(request: HttpRequest, election: Election) -> Link:
    """Where to read the results."""
    return absolute(request, reverse("results", args=[election.pk]))
