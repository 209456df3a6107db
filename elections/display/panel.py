"""A jury's judges as the chair sees them, and which of them stand apart from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import median

from elections.judging.standings import Progress
from elections.models import Election
from rules.election.events import SetAside, TookBack
from rules.prose import numbers

_FEWEST_LOOKS = 5
_FEWEST_JUDGES = 3
"""Of two who differ, neither is the odd one."""
_HARDLY_AGREES = 0.55
"""A coin agrees half the time."""
_BEYOND_LUCK = 2.5
"""Deviations. With fewer, a panel of 15 would often have a sound judge flagged early on."""


@dataclass(frozen=True)
class Judge:
    progress: Progress
    differs: bool

    @property
    def agreement(self) -> str:
        """Empty while it would rest on too little."""
        share = _agreement(self.progress)
        return "" if share is None else numbers.percentage(numbers.share(share, digits=0))

    @property
    def length(self) -> str:
        """Of its bar."""
        return numbers.length(self.progress.agreement or 0)


def panel(judges: Sequence[Progress]) -> list[Judge]:
    """Those who differ, and then the rest in the order of the roll."""
    shares = [share for judge in judges if (share := _agreement(judge)) is not None]
    usual = median(shares) if len(shares) >= _FEWEST_JUDGES else 0
    found = [Judge(judge, _differs(judge, usual)) for judge in judges]
    return sorted(found, key=lambda judge: not judge.differs)


def _agreement(judge: Progress) -> float | None:
    return judge.agreement if judge.looks >= _FEWEST_LOOKS else None


def _differs(judge: Progress, usual: float) -> bool:
    """Whether they hardly agree, and are further below the usual than luck would put them."""
    if (share := _agreement(judge)) is None:
        return False
    n = judge.looks
    luck = sqrt((2 * n + 5) / (18 * n * (n - 1)))  # The share's deviation in a random order.
    return share < min(_HARDLY_AGREES, usual - _BEYOND_LUCK * luck)


def number_aside(election: Election) -> int:
    """How many judges are set aside. The log knows it even after their data has been deleted."""
    if not election.is_jury:
        return 0
    actions = list(election.log.values_list("action", flat=True))
    return actions.count(SetAside.action) - actions.count(TookBack.action)
