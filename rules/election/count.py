"""One count of a contest, as it is stored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from rules.counts.report import Report
from rules.election.motion import Motion
from rules.election.selection import Selection
from rules.results.result import Result
from rules.transfers.result import TransferResult

Purpose = Literal["official", "recount", "live", "what-if", "file"]
BINDING: tuple[Purpose, ...] = ("official", "recount")
"""The counts that elect. Only they draw lots."""


def source_of(election_id: str) -> str:
    """A count's `source`, unless its ballots came from a named file."""
    return f"election {election_id}"


def gives_ground(result: Result | None, candidates: int, has_wins: bool) -> bool:
    """Whether some ballot prefers one candidate to another, or the rule chooses even so."""
    return has_wins or bool(result and result.settled and len(result.tied) < candidates)


@dataclass(frozen=True)
class Seating:
    """Whom a count `elected`, and which of them were `drawn` by lot."""

    elected: tuple[str, ...]
    drawn: tuple[str, ...]


@dataclass(frozen=True)
class ContestCount(Report):
    """A report, with the contest's part in it. docs/api.md describes each field.

    `rule` is the official one. `seating` is None until a binding count has settled it. Only a
    contest with None of the above or a cap has a `selection`, and a `motion` has no rule.
    """

    title: str
    rule: str
    struck: tuple[str, ...]
    unopposed: tuple[str, ...] | None
    quorate: bool
    by_lot: TransferResult | None
    seating: Seating | None
    purpose: Purpose
    selection: Selection | None = None
    motion: Motion | None = None
    votes_needed: int | None = None

    @property
    def official(self) -> Result | None:
        """The official rule's result. None if nobody was opposed, or until it is finished."""
        return self.results.get(self.rule)

    @property
    def decisive(self) -> Result | None:
        """The same, but following the lots that were really drawn."""
        return self.by_lot or self.official

    @cached_property
    def chosen(self) -> Result | None:
        """Who wins before any lot: the official result, under the contest's restrictions."""
        if self.selection and self.decisive:
            return self.selection.as_result(self.decisive.ranking)
        return self.official

    @cached_property
    def preferred(self) -> Result | None:
        """The same, with None of the above as a winner where it keeps a seat vacant."""
        result, selection = self.chosen, self.selection
        if not (result and selection and selection.none_wins):
            return result
        none = selection.restrictions.none
        return replace(result, winners=tuple(dict.fromkeys([*result.winners, none])))

    @property
    def final(self) -> bool:
        """Whether more time would add nothing that matters."""
        seated = self.seating is not None or self.purpose not in BINDING
        selected = self.selection is None or self.selection.settled
        return seated and selected and all(result.final for result in self.results.values())

    @property
    def short_rules(self) -> list[str]:
        """Those that are less sure or less precise than they would be with time enough."""
        undecided = self.purpose in BINDING and self.seating is None
        return [
            rule
            for rule, result in self.results.items()
            if result.stopped_short or (undecided and rule == self.rule)
        ]

    @cached_property
    def has_preferences(self) -> bool:
        """Whether the ballots give the official rule any ground to choose."""
        return gives_ground(self.official, len(self.candidates), any(map(any, self.wins)))

    @property
    def has_evidence(self) -> bool:
        """Whether candidates were compared, so that there is something to show and to analyse."""
        return self.quorate and bool(self.results) and self.has_preferences

    @property
    def winners(self) -> tuple[str, ...]:
        """Those whom this count elects. Where no lot is drawn, all who tie."""
        if self.seating:
            return self.seating.elected
        result, none = self.chosen, self.selection and self.selection.restrictions.none
        names = result.winners if result and result.settled and self.quorate else ()
        return tuple(name for name in names if name != none)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """All who were counted, the leaders first."""
        result = self.chosen if self.selection else self.decisive
        result = result or next(iter(self.results.values()), None)
        return result.ranking if result else self.candidates
