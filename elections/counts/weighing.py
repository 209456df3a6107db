"""When a count's confidence is worked out: with the winner if that is quick, and otherwise after.

After an official count, that is the first step of its analysis, so that the count can end. But it
does not wait for slow rules beside the official one. A live count or a what-if has no analysis, and
goes on by itself once its winner is stored.
"""

from rules.analyses.stability import Stability, is_quick, watched_stability
from rules.counts.outcome import Outcome
from rules.counts.progress import Watch
from rules.election.analysis import with_selection
from rules.election.count import ContestCount

AT_ONCE_SECONDS = 2
"""The longest that a winner is held back, if work that should be quick turns out not to be."""
_SECONDS_MEANWHILE = 10
"""The longest that it may take while other rules are still counting."""
_SECONDS_AFTER = {"live": 5, "what-if": 20}


def can_be_weighed(counted: ContestCount) -> bool:
    """Whether there are winners to be sure of. Only a contest's first count has a confidence."""
    settled = all(each and each.settled for each in (counted.official, counted.chosen))
    return settled and counted.has_evidence and counted.purpose != "recount"


def seconds_after(counted: ContestCount) -> float:
    """How long a count's own job may go on for its confidence, once the winner is stored."""
    return _SECONDS_AFTER.get(counted.purpose, 0) if can_be_weighed(counted) else 0


class Weighing:
    """For one attempt at a count. It is tried as soon as the official rule has its winners."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._has_tried, self._has_tried_longer = watch, False, False
        self._found: Stability | None = None

    def at_once(self, counted: ContestCount, outcome: Outcome) -> Stability | None:
        """None if it is slow. A run that time cut short is dropped, for a whole one later."""
        if not self._has_tried and can_be_weighed(counted):
            self._has_tried = True
            if is_quick(outcome, counted.rule):
                self._keep(self.within(AT_ONCE_SECONDS, counted, outcome))
        return self._found

    def meanwhile(self, counted: ContestCount, outcome: Outcome) -> Stability | None:
        """A longer try, once the winner is stored. None unless it finds something new."""
        if self._found or self._has_tried_longer or not can_be_weighed(counted):
            return None
        self._has_tried_longer = True
        self._keep(self.within(_SECONDS_MEANWHILE, counted, outcome))
        return self._found

    def _keep(self, found: Stability | None) -> None:
        self._found = found if found and found.complete else None

    def within(self, seconds: float, counted: ContestCount, outcome: Outcome) -> Stability | None:
        """None if the time is far too short."""
        return watched_stability(
            with_selection(outcome, counted), counted.rule, seconds, self._watch
        )
