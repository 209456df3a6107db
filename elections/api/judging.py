"""The requests of a jury's judges and a pairwise poll's voters. They need no token."""

from typing import Any

from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiResponse,
    PolymorphicProxySerializer,
    extend_schema,
)
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from elections import links, throttles
from elections.api import judging_bodies as bodies
from elections.api.base import INVALID, MISSING, VotersRequests, problem
from elections.ballots import casting
from elections.errors import Conflict
from elections.judging import judges, pairs
from elections.judging.entries import Entry
from elections.models import Election

Body = dict[str, Any]

# These keep no state, and building their fields anew would be much of a request's work.
_ASK, _JUDGEMENT, _RANKING = bodies.AskNext(), bodies.Judgement(), bodies.RankingField()
_OF_A_JURY = ("revisit", "conflicts", "no_conflicts", "notes")
_OF_PAIRS = ("pair", "tie")
_REFUSALS = {
    **INVALID,
    **MISSING,
    409: problem("Voting is not open, or this election takes ballots."),
}
_EXAMPLES = [
    OpenApiExample(name, body, request_only=True)
    for name, body in {
        "A jury": {"code": "7KQ2-M9XD-4WBA", "ranking": ["Coast", ["Hills", "River"]]},
        "Pairs": {"secret": "5f0c1d7e9b3a48d6a2c4e8f1b7d9036c", "pair": ["Hills", "Coast"]},
    }.items()
]


def _either(name: str, *shapes: Any) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(name, list(shapes), resource_type_field_name=None)


class Judging(VotersRequests):
    @extend_schema(
        summary="Ask for the next entry or pair to judge",
        description="Asking again gives the same one, until it is judged or skipped.",
        request=bodies.AskNext,
        responses={
            200: _either("Dealt", bodies.DealtEntry, bodies.DealtPair),
            204: OpenApiResponse(description="Nothing is left for this judge or voter."),
            **_REFUSALS,
        },
    )
    @action(detail=True, methods=["post"])
    def next(self, request: Request, pk: str) -> Response:
        election, given = self._checked(_ASK)
        with throttles.guessing(request):
            dealt = (self._entry if election.is_jury else self._pair)(election, given)
        return Response(dealt, status.HTTP_200_OK if dealt else status.HTTP_204_NO_CONTENT)

    @extend_schema(
        summary="Send a judge's ranking, or an answer on a pair",
        description="Sending it again changes nothing and succeeds, even after the close.",
        request=bodies.Judgement,
        responses={200: _either("Judged", bodies.JudgesWork, bodies.AnsweredPair), **_REFUSALS},
        examples=_EXAMPLES,
    )
    @action(detail=True, methods=["put"])
    def judgement(self, request: Request, pk: str) -> Response:
        election, given = self._checked(_JUDGEMENT)
        with throttles.guessing(request):
            return Response((_rank if election.is_jury else _compare)(election, given))

    def _checked(self, body: bodies.AskNext | bodies.Judgement) -> tuple[Election, Body]:
        election = self.voting_in()
        if not election.is_judged:
            raise Conflict("This is not a jury or a pairwise poll. Vote with POST ballots/.")
        given = body.run_validation({} if self.request.data is None else self.request.data)
        others, owner = (_OF_PAIRS, "pairwise poll") if election.is_jury else (_OF_A_JURY, "jury")
        if stray := given.keys() & others:
            raise ValidationError({field: [f"Only a {owner} takes this."] for field in stray})
        return election, given

    def _entry(self, election: Election, given: Body) -> Body | None:
        code = given.get("code", "")
        if given.get("revisit"):
            judges.revisit(election, code)
        desk = judges.next_entry(election, code)
        if desk.entry is None:
            return None
        shown = self._shown(desk.entry)
        return {"entry": shown.pop("name"), **shown, **_desk(desk)}

    def _pair(self, election: Election, given: Body) -> Body | None:
        key = _key(election, {"secret": casting.new_secret()} | given)
        turn = pairs.next_pair(election, key)
        if turn.pair is None:
            return None
        names, options = [each.name for each in turn.pair], list(map(self._shown, turn.pair))
        return {"pair": names, "options": options, **_turn(election, key, turn)}

    def _shown(self, entry: Entry) -> Body:
        picture = links.absolute(self.request, entry.picture_url).url if entry.picture_id else None
        parts = ("name", "description", "affiliation", "link")
        return {part: getattr(entry, part) for part in parts} | {"picture": picture}


def _rank(election: Election, given: Body) -> Body:
    if given.get("skip") is True:
        raise ValidationError({"skip": ["Name the entry to skip."]})
    if given.keys() <= {"code", "secret"}:
        raise ValidationError({"ranking": ["This field is required."]})
    changes = {field: given[field] for field in given.keys() & {"ranking", *_OF_A_JURY}}
    desk = judges.submit(election, given.get("code", ""), skips=given.get("skip") or (), **changes)
    return _desk(desk) | {"notes": desk.notes}


def _compare(election: Election, given: Body) -> Body:
    key = _key(election, given)
    turn = pairs.answer(election, key, *_answer(given))
    tracker = {"tracker": turn.tracker} if turn.answered else {}
    return _turn(election, key, turn) | tracker


def _answer(given: Body) -> tuple[str, str, pairs.Answer]:
    """The two names, and what is said of them."""
    tie, skip = given.get("tie", False), given.get("skip", False)
    if not isinstance(skip, bool) or (tie and skip):
        raise ValidationError({"skip": ["Give true with a `pair`, and not with a tie."]})
    if "ranking" not in given:
        if "pair" not in given:
            raise ValidationError({"pair": ["Give the two names, with the better first."]})
        first, second = given["pair"]
        return first, second, "skip" if skip else "tie" if tie else "first"
    places = list(filter(None, given["ranking"]))
    names = [name for place in places for name in place]
    if len(names) != 2 or set(given.get("pair", names)) != set(names):
        raise ValidationError({"ranking": ["Rank just the two of one pair."]})
    if skip or (tie and len(places) == 2):
        raise ValidationError({"skip" if skip else "tie": ["This contradicts the `ranking`."]})
    return names[0], names[1], "first" if len(places) == 2 else "tie"


def _key(election: Election, given: Body) -> str:
    if not (election.has_roll or "secret" in given):
        raise ValidationError(
            {"secret": ["Give the secret that was sent to next/, or made by it."]}
        )
    return str(given.get("code", "") if election.has_roll else given["secret"])


def _desk(desk: judges.Desk) -> Body:
    lists = {"skipped": desk.skipped, "conflicts": desk.conflicts}
    return {"ranking": _RANKING.to_representation(desk.ranking), **lists, "left": desk.left}


def _turn(election: Election, key: str, turn: pairs.Turn) -> Body:
    secret = {} if election.has_roll else {"secret": key}
    return {**secret, "answered": turn.answered, "left": turn.left}
