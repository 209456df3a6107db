"""A transfer count as a picture: a strip for each candidate, with a column for each round."""

from dataclasses import dataclass, replace
from typing import Self

from rules.election.selection import Selection
from rules.prose import numbers
from rules.results.result import Result
from rules.transfers.result import TransferResult

_ROUNDS = 30
_ROWS = 12
_WITH_FIGURES = 8
"""The most rounds that leave room on a phone for a figure under each column."""
_ELECTING = ("quota", "elected")


@dataclass(frozen=True)
class Column:
    """The votes held in one round. Its `height` includes what was `gained` since the last.

    Both are percentages of the strip's height.
    """

    number: int
    votes: str
    height: float
    gained: float
    elected: bool

    @property
    def top(self) -> float:
        return round(100 - self.height, 1)


@dataclass(frozen=True)
class Strip:
    """A column is None once its candidate is out."""

    name: str
    fate: str
    columns: list[Column | None]


@dataclass(frozen=True)
class Rounds:
    """`quota_top` is how far down each strip the quota lies, if the count has one."""

    numbers: range
    strips: list[Strip]
    quota: int | None
    quota_top: float
    is_cut: bool
    is_one_way: bool
    """Whether a lot that has not been drawn could elect others."""

    @property
    def has_figures(self) -> bool:
        return len(self.numbers) <= _WITH_FIGURES

    @classmethod
    def of(cls, result: Result | None, selection: Selection | None = None) -> Self | None:
        """Of very many rounds and candidates, it shows the last rounds and the leaders."""
        if not (isinstance(result, TransferResult) and result.settled and result.rounds):
            return None
        shown = range(1, len(result.rounds) + 1)[-_ROUNDS:]
        names = result.ranking[: max(_ROWS, len(result.winners) + 1)]
        quota = None if result.runoff else result.quota
        full = max(1, quota or 0, *(max(each.votes.values(), default=0) for each in result.rounds))
        strips = [_strip(result, name, shown, full) for name in names]
        if selection and selection.none_wins:
            fates = {each.name: "Passed over" for each in selection.passed_over}
            fates[selection.restrictions.none] = "Leaves its seat, and any later ones, vacant"
            strips = [replace(each, fate=fates.get(each.name, each.fate)) for each in strips]
        is_cut = len(shown) < len(result.rounds) or len(names) < len(result.ranking)
        quota_top = round(100 - 100 * (quota or 0) / full, 1)
        return cls(shown, strips, quota, quota_top, is_cut, is_one_way=bool(result.tied))


def _strip(result: TransferResult, name: str, shown: range, full: float) -> Strip:
    held = result.votes_of(name)
    elected_in = next(
        (
            number
            for number, each in enumerate(result.rounds, 1)
            if any(step.code in _ELECTING and name in step.candidates for step in each.steps)
        ),
        0,
    )

    def column(number: int) -> Column:
        votes, before = held[number - 1], held[max(0, number - 2)]
        height, gained = (round(100 * part / full, 1) for part in (votes, max(0, votes - before)))
        return Column(number, numbers.votes(votes), height, gained, 0 < elected_in <= number)

    if elected_in:
        fate = f"Wins in round {elected_in}"
    else:
        fate = f"Out after round {len(held)}" if 0 < len(held) < len(result.rounds) else ""
    return Strip(name, fate, [column(n) if n <= len(held) else None for n in shown])
