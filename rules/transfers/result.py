"""The result of a transfer count."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, Self

from rules.ballots.tally import Tally
from rules.prose.sentence import sentence
from rules.prose.words import counted
from rules.results.differences import differs
from rules.results.result import Result
from rules.settings import StatedSettings
from rules.transfers.rounds import Round, Step

Lots = Literal["none", "decide", "no-effect", "drawn", "out-of-time", "too-many"]

_UNSETTLED = {
    "out-of-time": "Out of time before every course was followed",
    "too-many": "Lots can elect too many different sets to list",
}
_SETTLED = {"decide": "; a lot decides", "no-effect": "; no lot matters", "drawn": "; lots drawn"}


@dataclass(frozen=True)
class TransferResult(Result):
    """`winners` are elected however the count's lots fall, except the `tied`, who may be.

    `outcomes` lists the sets that can be elected, and is empty if any choice among the `tied` can.
    Where there are lots, `rounds` and `ranking` follow one way that they can fall, and `lots` says
    what is known of their effect. Release 0.1.0 left out `lots`, `runoff` and the rounds' steps.
    """

    quota: int
    rounds: tuple[Round, ...]
    outcomes: tuple[tuple[str, ...], ...]
    lots: Lots | None = None
    runoff: bool | None = None
    notes: str = sentence()

    @property
    def met_lot(self) -> bool:
        """Whether its rounds came to a tie that only a lot can break."""
        return any(step.is_lot for step in self._steps)

    @property
    def elected_before_lot(self) -> list[str]:
        """Those who reached the quota before the first lot, which no lot can have helped."""
        early = takewhile(lambda step: not step.is_lot, self._steps)
        reached = {name for step in early if step.code == "quota" for name in step.candidates}
        return [name for name in self.winners if name in reached]

    def votes_of(self, name: str) -> list[int | float]:
        """What a candidate held in each round, until they were out."""
        return [each.votes[name] for each in self.rounds if name in each.votes]

    @property
    def _steps(self) -> Iterator[Step]:
        return (step for each in self.rounds for step in each.steps)

    def word(self) -> str | None:
        if self.lots is None:
            return None
        quota = "" if self.runoff else f", quota {self.quota:,}"
        rounds = f"{counted(len(self.rounds), 'round')}{quota}{_SETTLED.get(self.lots, '')}"
        return _UNSETTLED.get(self.lots, rounds)

    def describe(self, settings: StatedSettings) -> str:
        return self.notes

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        """A count that was cut short has the first of the rounds."""
        has_codes = self.lots is not None
        if self.settled and found.settled:
            added = () if has_codes else ("lots", "runoff")
            yield from self._fields_that_differ(found, "rounds", *added)
            yield from differs("the number of rounds", len(self.rounds), len(found.rounds))
        else:
            yield from differs("“quota”", self.quota, found.quota)
        if not self.settled and (self.outcomes or (has_codes and self.lots not in _UNSETTLED)):
            yield "a count that is not settled claims to know what its lots do."
        for number, (ours, theirs) in enumerate(zip(self.rounds, found.rounds, strict=False), 1):
            yield from differs(f"in round {number}, the votes", ours.votes, theirs.votes)
            yield from differs(f"in round {number}, “exhausted”", ours.exhausted, theirs.exhausted)
            if has_codes or ours.steps:
                yield from differs(f"in round {number}, the steps", ours.steps, theirs.steps)
