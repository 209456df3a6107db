"""How a file is counted where nobody says. A pairwise log or a judging sheet has its own rule."""

from rules.election.settings import DEFAULT_RULE, JUDGING_RULE
from rules.formats.reading import Reading
from rules.registry import DEFAULT_RULES

SECONDS_BESIDE = 3.0
"""What the other rules get beside a large log's own, which needs no time limit."""
_MANY = 60
"""With more candidates, Kemeny and f_B¹ seldom finish on a log, and would only use up the time."""
_QUICK_RULES = ("fb2", "g")


def rule_for(reading: Reading) -> str:
    """The one that decides."""
    return JUDGING_RULE if reading.is_judged else DEFAULT_RULE


def rules_for(reading: Reading) -> tuple[str, ...]:
    """All that are counted."""
    return (JUDGING_RULE, *DEFAULT_RULES) if reading.is_judged else DEFAULT_RULES


def seconds_for(reading: Reading, usual: float) -> float:
    """The time limit for those rules."""
    return min(usual, SECONDS_BESIDE) if _is_large_and_judged(reading) else usual


def beside(reading: Reading, rule: str) -> tuple[str, ...]:
    """What an election counts beside its official rule. Its record waits for all of them."""
    return _QUICK_RULES if rule == JUDGING_RULE and _is_large_and_judged(reading) else DEFAULT_RULES


def _is_large_and_judged(reading: Reading) -> bool:
    return reading.is_judged and len(reading.profile.candidates) > _MANY
