"""Whether a contest's settings go with one another, and with its candidates."""

from collections.abc import Sequence
from dataclasses import replace

from elections.errors import Refused
from elections.limits import MAX_CANDIDATES
from elections.models import Election
from rules import RULES
from rules.ballots.names import as_seen
from rules.election.settings import NONE_OF_THE_ABOVE, ContestSettings
from rules.prose.words import counted, listed

_OF_A_MOTION = ("kind", "threshold", "threshold_of")
_UNREAD_BY_A_MOTION = ("rule", "phi", "unranked", "beside")


def check(
    contest: ContestSettings, names: Sequence[str], access: str, more_to_come: bool = False
) -> None:
    """Refuse a contest that could not be decided. `names` are of those who could win.

    While there are `more_to_come`, too few of them only keep voting from opening.
    """
    if contest.is_motion:
        return _check_motion(contest, names, access, more_to_come)
    if contest.threshold or contest.threshold_of != "voting":
        raise Refused("Only a motion has a threshold.", "threshold")
    if not more_to_come:
        _check_enough(contest, names, access)
    if contest.none_of_the_above:
        _check_room_for_none(names)
    if contest.voters_can_add and access != Election.Access.OPEN:
        raise Refused(
            "Voters can add options only in a poll. With a roll, collect nominations first.",
            "voters_can_add",
        )
    if len(set(map(as_seen, contest.caps)) - {""}) < len(contest.caps):
        raise Refused("Name each affiliation once, with its cap.", "caps")
    rule = RULES.get(contest.rule)
    if rule and not rule.can_fill(contest.seats):
        raise Refused(f"{rule.label} fills one seat only.", "rule")
    if rule and contest.has_caps and not rule.orders_everyone:
        able = listed([each.label for each in RULES.values() if each.orders_everyone], "or")
        raise Refused(
            f"A cap passes the seat to the next in order, and {rule.label} does not put the "
            f"candidates in one order. Remove the cap, or choose {able}.",
            "cap",
        )


def _check_enough(contest: ContestSettings, names: Sequence[str], access: str) -> None:
    """Refuse so few candidates that voters would have nothing to decide."""
    in_a_poll = access == Election.Access.OPEN
    noun, seat = ("option", "winner") if in_a_poll else ("candidate", "seat")
    if len(names) + contest.none_of_the_above > contest.seats:
        return
    if contest.seats == 1 and access == Election.Access.UPLOAD:
        return  # A file with one candidate is counted as it is.
    if contest.seats == 1:
        least = f"one {noun}" if contest.none_of_the_above else f"two {noun}s"
        raise Refused(f"Give at least {least}, each on a line of its own.", "candidates")
    numbers = f"{counted(len(names), noun)} for {counted(contest.seats, seat)}"
    if len(names) < contest.seats:
        raise Refused(f"That is only {numbers}. Give fewer {seat}s, or more {noun}s.", "seats")
    raise Refused(
        f"With {numbers} there is nothing to decide. Give fewer {seat}s, or add another {noun} or "
        f"“{NONE_OF_THE_ABOVE}”.",
        "seats",
    )


def _check_room_for_none(names: Sequence[str]) -> None:
    if as_seen(NONE_OF_THE_ABOVE) in map(as_seen, names):
        raise Refused(f"“{NONE_OF_THE_ABOVE}” is on this ballot already.", "candidates")
    if len(names) >= MAX_CANDIDATES:
        raise Refused(
            f"A ballot holds at most {MAX_CANDIDATES} names, and “{NONE_OF_THE_ABOVE}” is one.",
            "candidates",
        )


def _check_motion(
    contest: ContestSettings, names: Sequence[str], access: str, takes_suggestions: bool
) -> None:
    if names or takes_suggestions:
        raise Refused("A motion has no candidates: voters are for it or against.", "candidates")
    own = {name: getattr(contest, name) for name in (*_OF_A_MOTION, *_UNREAD_BY_A_MOTION)}
    for name, usual in vars(replace(ContestSettings(), **own)).items():
        if getattr(contest, name) != usual:
            raise Refused(f"A motion cannot have the setting “{name}”.", name)
    if contest.threshold_of == "roll" and access != Election.Access.ROLL:
        raise Refused("Without a roll, the threshold is of those voting.", "threshold_of")
