"""A pairwise voter's page: two cards at a time."""

from django.http import HttpResponse
from django.utils.translation import gettext

from elections.ballots import casting
from elections.db.loose import tracker_for
from elections.errors import Conflict, Refused
from elections.judging import pairs
from elections.models import Candidate
from elections.views import booth
from elections.views.judging.desk import Context, DeskPage, Query, name_at, out_of_date


class PairsPage(DeskPage):
    template = "judge/pairs.html"
    _last = ""
    """The indexes of the pair that Undo brings back. It does not say what the answer was."""

    def respond(self) -> HttpResponse:
        self._last = held = self.request.COOKIES.get(booth.LAST_PAIR, "")
        response = super().respond()
        if self._last != held:
            booth.hold(response, self.election, booth.LAST_PAIR, self._last)
        return response

    def take(self, verb: str, names: list[str]) -> Query:
        election, key = self.election, self._key
        match verb, names:
            case "next", []:
                return {}
            case "undo", [left, right]:
                pairs.undo(election, key, left, right)
                self._last = ""
                return {}
            case "left", [left, right] if left != right:
                turn = pairs.answer(election, key, left, right)
            case "right", [left, right] if left != right:
                turn = pairs.answer(election, key, right, left)
            case "tie" | "skip", [left, right] if left != right:
                turn = pairs.answer(election, key, left, right, "tie" if verb == "tie" else "skip")
            case _:
                raise Refused(out_of_date())
        sides = [turn.entries.indexes[name] for name in names]
        if not turn.entries.withdrawn.isdisjoint(sides):
            raise Conflict(
                gettext("One of those two has been withdrawn, so that pair does not count.")
            )
        self._last = "-".join(map(str, sides))
        return {}

    def deal(self) -> None:
        pairs.next_pair(self.election, self._key)

    def describe(self, query: Query) -> Context:
        election = self.election
        turn = pairs.read(election, self._key)
        sides = [entry.index for entry in turn.pair] if turn.pair and election.takes_votes else []
        own = Candidate.objects.filter(contest__election=election, index__in=sides)
        last = self._last.split("-")
        can_undo = len(last) == 2 and all(name_at(turn.entries.names, index) for index in last)
        return {
            "pair": sorted(own, key=lambda entry: sides.index(entry.index)),
            "has_more": election.takes_votes and not sides and turn.left > 0,
            "answers": turn.answered,
            "last": last if can_undo else None,
            "tracker": turn.tracker if turn.answered else self._sealed_tracker(),
        }

    @property
    def _key(self) -> str:
        return self.sitting.code or self.sitting.secret

    def _sealed_tracker(self) -> str:
        election, secret = self.election, self.sitting.secret
        is_listed = not election.takes_votes and casting.has_cast(election, secret)
        return tracker_for(election, secret) if is_listed else ""
