"""A contest's sealed ballots as text, and when it matters which of them are one rater's.

An upload's raters are stored whatever its rule. They are counted, published and covered by the
digest only if one of the contest's rules reads them.
"""

from collections.abc import Sequence

from rules.ballots.profile import Profile
from rules.election.settings import ContestSettings
from rules.formats import orders
from rules.registry import RULES


def reads_raters(contest: ContestSettings) -> bool:
    counted = (contest.rule, *contest.beside)
    return any(RULES[rule].reads_raters for rule in counted if rule in RULES)


def digested(contest: ContestSettings, counts: str, raters: str) -> str:
    """What the digest covers of a box."""
    return f"{counts}\n\n{raters}" if raters and reads_raters(contest) else counts


def opened(names: Sequence[str], counts: str, raters: str = "") -> Profile:
    """The profile that a box holds."""
    own = orders.read_raters(raters, len(names))
    return Profile(tuple(names), orders.read_counts(counts, len(names)), own)
