"""Deciding a motion. All of it is in whole numbers and fractions, so nothing is rounded."""

import math
import re
from fractions import Fraction
from typing import TypedDict

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile
from rules.election.contest import FrozenContest
from rules.election.settings import AGAINST, FOR
from rules.errors import InputError

Motion = TypedDict("Motion", {"for": int, "against": int, "abstain": int, "carried": bool})
"""A motion's result."""

_SHARE = re.compile(r"[0-9]{1,6}/0*[1-9][0-9]{0,5}|[0-9]{0,3}\.?[0-9]{1,4}%?")


def tidy_threshold(typed: str) -> str:
    """A share as a fraction in its lowest terms. Nothing stands for more than half.

    >>> tidy_threshold("4 / 6"), tidy_threshold("60%"), tidy_threshold("1"), tidy_threshold("")
    ('2/3', '3/5', '1/1', '')
    """
    text = "".join(typed.split()).replace(",", ".")
    if not text:
        return ""
    if _SHARE.fullmatch(text):
        share = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < share <= 1:
            return f"{share.numerator}/{share.denominator}"
    raise InputError(
        f"“{typed[:30]}” is no threshold. Give a share above 0 and at most 1, such as 2/3 or 60%."
    )


def votes_needed(threshold: str, out_of: int) -> int:
    """The fewest votes in favour that carry a motion. It always takes one.

    >>> votes_needed("", 10), votes_needed("1/2", 10), votes_needed("2/3", 9)
    (6, 5, 6)
    """
    share = tidy_threshold(threshold)
    return max(1, math.ceil(Fraction(share) * out_of)) if share else out_of // 2 + 1


def decide(
    contest: FrozenContest, profile: Profile, voters: int | None, quorate: bool
) -> tuple[Motion, int]:
    """The result, and the votes that were needed. `voters` is the size of the roll."""
    if profile.candidates != (FOR, AGAINST):
        raise InputError(f"The motion “{contest.title}” has choices other than For and Against.")
    choices = [((0,),), ((1,),), ()]
    if any(parts(ranking)[0] not in choices for ranking in profile.counts):
        raise InputError(f"A ballot is both for and against the motion “{contest.title}”.")
    ayes, noes, blanks = (
        sum(times for ranking, times in profile.counts.items() if parts(ranking)[0] == choice)
        for choice in choices
    )
    out_of = ayes + noes if contest.threshold_of == "voting" else voters
    if out_of is None:
        raise InputError(f"The motion “{contest.title}” needs a share of a roll that there is not.")
    needed = votes_needed(contest.threshold, out_of)
    carried = quorate and ayes >= needed
    return {"for": ayes, "against": noes, "abstain": blanks, "carried": carried}, needed
