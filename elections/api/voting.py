"""Reading the ballot, casting one and looking it up. None of these needs a token."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers as s
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api import shapes
from elections.api.base import INVALID, MISSING, VotersRequests, problem
from elections.api.bodies import secret_field
from elections.api.fields import Strict
from elections.api.serializers import BallotPaper
from elections.ballots import casting, trackers
from elections.db import keyed
from elections.errors import Conflict, Refused
from elections.limits import MAX_CANDIDATES, MAX_CONTESTS, MAX_PUBLIC_BYTES
from elections.models import Election
from elections.serving import routes


class _Names(s.ListField):
    """Lists of names, nested as `child` is. A ballot may hold ten thousand."""

    def to_internal_value(self, data: Any) -> Any:
        return data if _is_sound(data, self) else super().to_internal_value(data)


def _is_sound(data: object, field: s.Field[Any, Any, Any, Any]) -> bool:
    """Whether there is nothing for the field to mend or to refuse. It takes far longer to ask."""
    if not isinstance(field, s.ListField):
        return type(data) is str and data.isprintable() and bool(data.strip())
    fits = type(data) is list and len(data) <= (field.max_length or len(data))
    return fits and all(_is_sound(item, field.child) for item in data)  # type: ignore[attr-defined]


class Replace(Strict):
    rankings = _Names(
        child=s.ListField(child=s.ListField(child=s.CharField())),
        max_length=MAX_CONTESTS,
        help_text="One ranking for each contest. A ranking lists places from best to worst, and a "
        "place lists the names tied there. A motion's is "
        '`[["For"]]`, `[["Against"]]`, or `[]` to abstain.',
    )
    no_opinion = _Names(
        child=s.ListField(child=s.CharField(), max_length=MAX_CANDIDATES),
        max_length=MAX_CONTESTS,
        required=False,
        help_text="One list for each contest, of the names that this ballot compares with nobody. "
        "The contest must have `no_opinion`, unless the name is one that a voter added.",
    )
    secret = secret_field()


class Cast(Replace):
    secret = secret_field(
        required=False,
        help_text="128 random bits or more, in hex or base64url. Make it before sending, and the "
        "request is safe to repeat. Left out, the server makes one.",
    )
    code = s.CharField(required=False, max_length=300, help_text="Needed where there is a roll.")


_CAST, _REPLACE = Cast(), Replace()
"""Checking keeps no state in them, and building their fields is a tenth of a cast's work."""
_JSON = "application/json"
_A_TIE = {"rankings": [[["Coast"], ["Hills", "River"]]]}


def _receipt(receipt: casting.Receipt) -> dict[str, str]:
    keys = {"tracker": receipt.tracker, "secret": receipt.secret}
    return keys | ({"detail": receipt.detail} if receipt.detail else {})


@lru_cache(maxsize=256)
def _as_last_read(pk: str) -> Election:
    """Enough to mark a ballot by. A cast reads the election anyway, once it holds the lock."""
    election = keyed.for_casting(pk)
    election.ballot_key = None  # The close must leave no copy of it.
    return election


def _basis(election: Election) -> tuple[str, str]:
    """What a ballot is checked against. Each opening draws a seed, and a draft has none."""
    return election.seed, election.judged_as


class Voting(VotersRequests):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """There is nobody to authenticate, and usually no format to choose."""
        asked = request._request.META
        if asked.get("QUERY_STRING") or asked.get("HTTP_ACCEPT", "*/*") not in ("*/*", _JSON):
            super().initial(request, *args, **kwargs)
        else:
            request.accepted_renderer, request.accepted_media_type = self.get_renderers()[0], _JSON

    def _store(self, body: Replace, store: Callable[..., casting.Receipt]) -> casting.Receipt:
        def store_in(election: Election) -> casting.Receipt:
            casting.require_ballots(election)
            given = body.run_validation({} if self.request.data is None else self.request.data)
            if "secret" not in given:
                given["secret"] = casting.new_secret()
            with throttles.guessing(self.request):
                return store(election, **given)

        if routes.stated_size(self.request) > MAX_PUBLIC_BYTES:
            return store_in(self.voting_in())
        remembered = None
        try:
            remembered = _as_last_read(self.kwargs["pk"])
            if remembered.paused:  # Resuming may draw another seed.
                _as_last_read.cache_clear()
            return store_in(remembered)
        except (Election.DoesNotExist, ValidationError, Refused):
            # It may have been opened, deleted or restored since it was remembered.
            current = self.voting_in()
            if remembered and _basis(remembered) == _basis(current):
                raise
            _as_last_read.cache_clear()
            return store_in(current)

    @extend_schema(
        summary="Read the contests and candidates",
        responses={200: BallotPaper, **MISSING, 409: problem("Voting has not opened.")},
    )
    @action(detail=True)
    def ballot(self, request: Request, pk: str) -> Response:
        election = self.any_election()
        if election.state == Election.State.DRAFT:
            raise Conflict(f"{election.why_not_voting}.")
        return Response(BallotPaper(election, context={"request": request}).data)

    @extend_schema(
        summary="Cast a ballot",
        request=Cast,
        responses={
            201: OpenApiResponse(shapes.Receipt, "The ballot is stored."),
            200: OpenApiResponse(shapes.Receipt, "A ballot with this secret was already in."),
            **INVALID,
            **MISSING,
            409: problem(
                "Voting is not open, the code is used, or the secret is another ballot's."
            ),
        },
        examples=[OpenApiExample("A tie", _A_TIE, request_only=True)],
    )
    @action(detail=True, methods=["post"])
    def ballots(self, request: Request, pk: str) -> Response:
        receipt = self._store(_CAST, casting.cast)
        code = status.HTTP_201_CREATED if receipt.new else status.HTTP_200_OK
        return Response(_receipt(receipt), code)

    @extend_schema(
        summary="Replace a ballot",
        request=Replace,
        responses={200: shapes.Receipt, **INVALID, **MISSING, 409: problem("Voting is not open.")},
    )
    @ballots.mapping.put
    def replace_ballot(self, request: Request, pk: str) -> Response:
        return Response(_receipt(self._store(_REPLACE, casting.replace)))

    @extend_schema(
        summary="Look a tracker up",
        parameters=[OpenApiParameter("tracker", location=OpenApiParameter.PATH)],
        responses={200: shapes.Listed, **INVALID, **MISSING, 409: problem("Voting is not closed.")},
    )
    @action(detail=True, url_path="trackers/(?P<tracker>[^/]+)")
    def tracker(self, request: Request, pk: str, tracker: str) -> Response:
        return Response({"listed": trackers.is_listed(self.any_election(), tracker)})
