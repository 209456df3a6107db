"""By how much the last seat was won, in the count's own terms."""

from dataclasses import dataclass

from rules.counts.report import Report
from rules.methods.borda import PointsResult
from rules.results.qualities import QualityResult
from rules.results.result import Result
from rules.transfers.result import TransferResult

_NARROW = 0.1
"""The widest lead that is narrow, as a share of the ballots: 55 to 45."""
_FEW = 100
"""With this many ballots, any lead that is not narrow is fairly sure."""


@dataclass(frozen=True)
class Lead:
    """A winner's `margin` over a rival, out of the `ballots` that went to one or the other."""

    margin: float
    ballots: float

    @property
    def is_narrow(self) -> bool:
        return self.ballots > 0 and abs(self.margin) <= _NARROW * self.ballots + 1e-9

    @property
    def is_wide_on_few_ballots(self) -> bool:
        return self.margin > 0 and not self.is_narrow and self.ballots < _FEW


def lead(report: Report, result: Result, winner: str, rival: str) -> Lead:
    """In points or in the last round where the rule has those, and otherwise head to head.

    Where each ballot is a sample, two candidates' own meetings are no measure, and it is 0 of 0.
    """
    if isinstance(result, QualityResult) and report.settings.unranked == "ignored":
        return Lead(0, 0)
    if isinstance(result, PointsResult):
        return Lead(result.score[winner] - result.score[rival], report.ballots - report.blanks)
    if isinstance(result, TransferResult):
        for each in reversed(result.rounds):
            if lost := [n for name, n in each.votes.items() if name not in result.winners]:
                ours = min(each.votes.get(name, 0) for name in result.winners)
                return Lead(ours - max(lost), ours + max(lost))
    ours, theirs = report.preferring(winner, rival), report.preferring(rival, winner)
    return Lead(ours - theirs, ours + theirs)
