"""Counting a contest under given terms, and saying whom that elects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.ballots.edits import without
from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.counts.outcome import Document, Outcome, plain, results_in
from rules.counts.run import Progress, count
from rules.election.contest import Race, Terms
from rules.election.lot import Lot
from rules.settings import Settings
from rules.stv import irv, stv
from rules.wording.prose import ResultPart

_TRANSFERS = {"irv": irv, "stv": stv}


@dataclass(frozen=True)
class Question:
    """One count of a contest. With no `lot`, as in a live count or a what-if, it elects nobody."""

    race: Race
    terms: Terms
    lot: Lot | None = None
    quorate: bool = True

    @property
    def standing(self) -> list[str]:
        """The candidates who are not struck."""
        return [name for name in self.race.candidates if name not in self.terms.struck]

    @property
    def unopposed(self) -> bool:
        """Whether there is a seat for everyone who is left, so that no rule is needed."""
        return len(self.standing) <= self.terms.seats and len(self.race.candidates) > 1

    def count(
        self,
        profile: Profile,
        time_limit: float,
        watch: Callable[[Progress], None] | None = None,
        earlier: Document | None = None,
    ) -> Outcome:
        """Count by the official rule, and by those that are shown beside it."""
        race, terms = self.race, self.terms
        if self.unopposed:
            settings = Settings(race.phi, race.unranked, time_limit, terms.seats)
            return Outcome(Tally.of(profile, race.unranked), settings, {})
        return count(
            without(profile, terms.struck),
            [race.rule] if terms.seated else [*race.beside, race.rule],
            phi=race.phi,
            unranked=race.unranked,
            seats=terms.seats,
            seated=terms.seated,
            time_limit=time_limit,
            watch=watch,
            earlier=results_in(earlier) if earlier else None,
        )

    def document(self, outcome: Outcome, source: str = "") -> Document:
        """The result document, with the contest's part in it."""
        document = outcome.document(source) | {
            "title": self.race.title,
            "rule": self.race.rule,
            "struck": list(self.terms.struck),
            "unopposed": self.standing if self.unopposed else None,
            "quorate": self.quorate,
            "by_lot": self._by_lot(outcome),
        }
        return document | {"seating": self.seating(document)}

    def _by_lot(self, outcome: Outcome) -> ResultPart | None:
        """STV and instant runoff meet their ties within the count, so the lot is drawn there."""
        result, transfer = outcome.results.get(self.race.rule), _TRANSFERS.get(self.race.rule)
        if not (self.lot and result and transfer) or (result.settled and not result.tied):
            return None
        order = sorted(outcome.tally.candidates, key=self.lot.ticket)
        drawn: ResultPart = plain(transfer(outcome.tally, outcome.settings, Budget(), order))
        return drawn

    def seating(self, document: Document) -> dict[str, list[str]] | None:
        """Who is `elected`, and which of them were `drawn` by lot. None until that is settled."""
        result = document["results"].get(self.race.rule)
        if self.lot is None:
            return None
        if not (self.quorate and document["ballots"]):
            return self._seated([], [])
        if self.unopposed:
            return self._seated(self.standing, [])
        if result is None:
            return None
        if not has_preferences(document):
            return self._seated([], [])
        certain = [name for name in result["winners"] if name not in result["tied"]]
        if by_lot := document["by_lot"]:
            certain = certain if result["settled"] else []
            return self._seated(certain, [n for n in by_lot["winners"] if n not in certain])
        if not result["settled"]:
            return None
        return self._seated(certain, _drawn(result, self.lot, self.terms.seats - len(certain)))

    def _seated(self, certain: Sequence[str], drawn: Sequence[str]) -> dict[str, list[str]]:
        elected = [name for name in (*certain, *drawn) if name not in self.terms.seated]
        return {"elected": elected, "drawn": list(drawn)}


def has_preferences(document: Document) -> bool:
    """Whether the ballots give the official rule any ground to choose."""
    result = document["results"].get(document["rule"])
    return any(map(any, document["wins"])) or bool(
        result and result["settled"] and len(result["tied"]) < len(document["candidates"])
    )


def _drawn(result: ResultPart, lot: Lot, seats: int) -> list[str]:
    tied = result["tied"]
    if tied and "lottery" in result:
        return [lot.draw_weighted({name: result["lottery"][name] for name in tied})]
    return lot.draw(tied, seats)
