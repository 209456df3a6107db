"""When a count's confidence is worked out: with the winner if that is quick, and otherwise after.

After an official count, that is the first step of its analysis, so that the count can end. A live
count or a what-if has no analysis, and goes on by itself once its winner is stored.
"""

from rules.analyses.stability import Stability, is_quick, watched_stability
from rules.counts.outcome import Outcome
from rules.counts.progress import Watch
from rules.election.analysis import with_selection
from rules.election.count import ContestCount

AT_ONCE_SECONDS = 2
"""The longest that a winner is held back, if work that should be quick turns out not to be."""
_SECONDS_AFTER = {"live": 5, "what-if": 20}


def can_be_weighed(counted: ContestCount) -> bool:
    """Whether there are winners to be sure of. Only a contest's first count has a confidence."""
    settled = all(each and each.settled for each in (counted.official, counted.chosen))
    return settled and counted.has_evidence and counted.purpose != "recount"


def seconds_after(counted: ContestCount) -> float:
    """How long a count's own job may go on for its confidence, once the winner is stored."""
    return _SECONDS_AFTER.get(counted.purpose, 0) if can_be_weighed(counted) else 0


class Weighing:
    """One try for each attempt at a count, made as soon as the official rule has its winners."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._has_tried = watch, False
        self._found: Stability | None = None

    def at_once(self, counted: ContestCount, outcome: Outcome) -> Stability | None:
        """None if it is slow. A run that time cut short is dropped, for a whole one later."""
        if not self._has_tried and can_be_weighed(counted):
            self._has_tried = True
            if is_quick(outcome, counted.rule):
                found = self.within(AT_ONCE_SECONDS, counted, outcome)
                self._found = found if found and found.complete else None
        return self._found

    def within(self, seconds: float, counted: ContestCount, outcome: Outcome) -> Stability | None:
        """None if the time is far too short."""
        return watched_stability(
            with_selection(outcome, counted), counted.rule, seconds, self._watch
        )
