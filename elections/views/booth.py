"""What a voter's browser holds. There is no server session: each key is a cookie of its own."""

import zlib
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from elections import codes
from elections.ballots import casting
from elections.db.cipher import Cipher
from elections.db.loose import SECRET
from elections.models import Election, Voter
from elections.visibility import Reader

BALLOT = "ballot"
"""The secret of the ballot that this browser will cast. Under an open link, it stays afterwards."""
CODE = "code"
REPLACING = "replacing"
RECEIPT = "receipt"
"""The secret just used. It lasts minutes, since the next voter may use the same device."""
VOTER = "voter"
DRAFT = "draft"
"""The ranking last reviewed, encrypted, so that the review is a page to go back to."""
LAST_PAIR = "last-pair"
"""In a pairwise poll, the pair that was last answered."""

JUDGING_LASTS = timedelta(days=1)
"""A judge's code outlasts a restart of their phone's browser, but not their use of the device."""
BALLOT_LASTS = timedelta(days=365)
RECEIPT_LASTS = timedelta(minutes=10)
_DRAFT_LASTS = timedelta(minutes=30)
_LONGEST_DRAFT = 3_000
"""Characters. A browser drops a cookie of 4,096."""


@dataclass(frozen=True)
class Sitting:
    """One voter's visit to the ballot, from opening it to casting it."""

    secret: str
    code: str = ""
    voter: Voter | None = None
    replacing: bool = False

    @property
    def mark(self) -> str:
        """Ties a form to its sitting, so that an old tab cannot vote as the next person."""
        return _keyed("mark", self.secret)

    @property
    def key(self) -> str:
        """Decides the candidates' order and names the draft, whichever of their codes is used."""
        return _keyed("key", f"voter {self.voter.pk}" if self.voter else self.secret)


def held(request: HttpRequest, name: str) -> str:
    """The secret in a cookie, or nothing."""
    secret = request.COOKIES.get(name, "")
    return secret if SECRET.fullmatch(secret) else ""


def signed(code: str) -> str:
    """Sign a code for its cookie. Unsigned cookies would be a way round the limit on guessing."""
    return f"{code}.{_keyed('code', code)}"


def held_code(request: HttpRequest) -> str:
    """The code that was entered in this browser, or nothing."""
    cookie = request.COOKIES.get(CODE, "")
    code = cookie.partition(".")[0]
    return code if constant_time_compare(cookie, signed(code)) else ""


def hold(
    response: HttpResponse,
    election: Election,
    name: str,
    value: str,
    lasts: timedelta | None = None,
) -> None:
    """Set a cookie for this election's pages. An empty value deletes it."""
    response.cookies.pop(name, None)  # Or an expiry that was set earlier would stay.
    response.set_cookie(
        name,
        value,
        max_age=lasts if value else 0,
        path=reverse("ballot", args=[election.pk]),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def forget(response: HttpResponse, election: Election) -> None:
    """Delete this voter's cookies, so that the next voter on the device finds nothing.

    Under an open link a browser casts only one ballot, so its `BALLOT` cookie stays.
    """
    for name in (CODE, REPLACING, RECEIPT, VOTER, DRAFT, LAST_PAIR):
        hold(response, election, name, "")
    if election.has_roll:
        hold(response, election, BALLOT, "")


def hold_draft(response: HttpResponse, election: Election, sitting: Sitting, draft: bytes) -> bool:
    """False if it is too long for a cookie, as with over 2,000 candidates it may be."""
    value = urlsafe_base64_encode(_draft_cipher(sitting).lock(zlib.compress(draft)))
    fits = len(value) <= _LONGEST_DRAFT
    hold(response, election, DRAFT, value if fits else "", _DRAFT_LASTS)
    return fits


def held_draft(request: HttpRequest, sitting: Sitting) -> bytes:
    """Empty if there is none, or it is another sitting's."""
    try:
        locked = urlsafe_base64_decode(request.COOKIES.get(DRAFT, ""))
        return zlib.decompress(_draft_cipher(sitting).unlock(locked))
    except ValueError:
        return b""


def _draft_cipher(sitting: Sitting) -> Cipher:
    return Cipher(_keyed("draft", sitting.secret))


def voters_pass(election: Election) -> str:
    """A cookie value for someone who has shown a code or a secret. It opens only the results."""
    return _keyed("pass", election.pk)


def reader(request: HttpRequest, election: Election) -> Reader:
    """Whether this browser belongs to an organiser or a voter, for deciding what it may see."""
    user = request.user
    runs = user.is_authenticated and Election.objects.run_by(user).filter(pk=election.pk).exists()
    votes = election.results_for == Election.Audience.VOTERS and (
        request.COOKIES.get(VOTER) == voters_pass(election)
        or any(casting.has_cast(election, held(request, name)) for name in (BALLOT, RECEIPT))
        or (election.is_judged and codes.is_known(election, held_code(request)))
    )
    return Reader(runs, votes)


def _keyed(purpose: str, value: str) -> str:
    return salted_hmac(f"elections.booth.{purpose}", value, algorithm="sha256").hexdigest()[:32]
