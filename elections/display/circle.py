"""What to choose when nobody beats everyone."""

from dataclasses import dataclass
from typing import Self

from rules.election.outcome import ContestOutcome
from rules.prose.numbers import weight
from rules.results.lottery import LotteryResult

_SHOWN = 15
_RULES = ("top-cycle", "bipartisan", "maximal-lottery")


@dataclass(frozen=True)
class Circle:
    """`odds` has a name, and its weight in the lottery on wins and in the one on margins."""

    top_cycle: list[str]
    bipartisan: list[str]
    odds: list[tuple[str, str, str]]

    @classmethod
    def of(cls, outcome: ContestOutcome) -> Self | None:
        """None if there is a Condorcet winner, or until the analysis has solved the games."""
        top, on_wins, on_margins = map(outcome.all_results.get, _RULES)
        if not (isinstance(on_wins, LotteryResult) and isinstance(on_margins, LotteryResult)):
            return None
        if not (top and top.tied and on_wins.settled and on_margins.settled):
            return None
        names = sorted(top.winners, key=on_margins.ranking.index)
        odds = [
            (name, weight(on_wins.lottery[name]), weight(on_margins.lottery[name]))
            for name in names[:_SHOWN]
        ]
        return cls(names, list(on_wins.winners), odds)
