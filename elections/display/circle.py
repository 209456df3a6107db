"""What to choose when nobody beats everyone."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from elections.display import urns
from rules.ballots import majority
from rules.counts.report import Report
from rules.election.outcome import ContestOutcome
from rules.prose.numbers import weight
from rules.prose.words import listed
from rules.results.lottery import LotteryResult

_SHOWN = 15
_RULES = ("top-cycle", "bipartisan", "maximal-lottery")


@dataclass(frozen=True)
class Circle:
    """`odds` has a name, and its weight in the lottery on wins and in the one on margins.

    `tie` says why nobody beats everyone where no cycle is the cause. Otherwise it is empty.
    """

    top_cycle: list[str]
    bipartisan: list[str]
    odds: list[tuple[str, str, str]]
    tie: str
    urns_work: bool
    """Whether the contest's urns can be run, and have a cycle to learn."""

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
        tie = _tie(outcome.count)
        urns_work = not tie and bool(urns.players(np.array(outcome.count.margins)))
        return cls(names, list(on_wins.winners), odds, tie, urns_work)


def _tie(count: Report) -> str:
    margins = np.array(count.margins)
    top = majority.tiers(margins)[0]
    if majority.on_cycles(margins[np.ix_(top, top)]):
        return ""
    unbeaten = [c for c in top if margins[c].min() == 0]
    # One who is unbeaten alone is held back by those whom they do not beat.
    first, *others = unbeaten
    rivals = others or [c for c in top if c != first and not margins[first, c]]
    pairs = combinations(unbeaten, 2) if others else [(first, c) for c in rivals]
    compared = [bool(count.wins[a][b]) for a, b in pairs]
    who = listed([count.candidates[c] for c in unbeaten], "or")
    if others:
        if all(compared):
            return f"Nobody beats {who}, and they are level head to head."
        if any(compared):
            return f"Nobody beats {who}. Each two of them are level, or were never compared."
        return f"Nobody beats {who}, and no ballot puts one of them above another."
    how = "is level with" if all(compared) else "does not beat"
    how = how if any(compared) else "was never compared with"
    return f"Nobody beats {who}, but {who} {how} {listed([count.candidates[c] for c in rivals])}."
