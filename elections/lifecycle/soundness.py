"""Whether a contest's settings go with one another, and with its candidates."""

from collections.abc import Sequence
from dataclasses import replace

from elections.errors import Refused
from elections.limits import MAX_CANDIDATES, most_candidates
from elections.models import Election
from rules import RULES
from rules.ballots.names import as_seen
from rules.election.settings import JUDGING_RULE, NONE_OF_THE_ABOVE, ContestSettings
from rules.prose.words import counted, listed

KIND_NAMES = {"jury": "A jury", "pairs": "A pairwise poll"}

_OF_A_JUDGED_CONTEST = ("kind", "seats", "goal", "rule", "unranked", "beside")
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
    if contest.goal != "best" and contest.kind != "pairs":
        raise Refused("Only a pairwise poll has a goal.", "goal")
    if contest.is_judged:
        return _check_judged(contest, names, access, more_to_come)
    if access != Election.Access.UPLOAD:
        check_room(len(names), "option" if access == Election.Access.OPEN else "candidate")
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


def check_room(number: int, noun: str, is_judged: bool = False) -> None:
    """Refuse more candidates than one contest holds."""
    if number > (most := most_candidates(is_judged)):
        limit = "the limit is" if is_judged else "a ballot holds at most"
        raise Refused(f"There are {counted(number, noun)}, and {limit} {most:,}.", "candidates")


def _check_judged(
    contest: ContestSettings, names: Sequence[str], access: str, more_to_come: bool
) -> None:
    kind, is_jury = KIND_NAMES[contest.kind], contest.kind == "jury"
    if is_jury and access != Election.Access.ROLL:
        raise Refused("A jury needs a roll, so that each judge has a link of their own.", "access")
    if contest.rule not in ("", JUDGING_RULE):
        raise Refused(f"{kind} has no rule to choose. Leave it out.", "rule")
    _allow_only(contest, _OF_A_JUDGED_CONTEST, kind)
    check_room(len(names), "entry" if is_jury else "option", is_judged=True)
    if len(names) <= contest.seats and not more_to_come:
        nouns = "entries" if is_jury else "options"
        if contest.seats == 1:
            raise Refused(f"Give at least two {nouns}, each on a line of its own.", "candidates")
        raise Refused(f"To find {contest.seats} winners, give more {nouns} than that.", "seats")


def _allow_only(contest: ContestSettings, allowed: Sequence[str], kind: str) -> None:
    own = {name: getattr(contest, name) for name in allowed}
    for name, usual in vars(replace(ContestSettings(), **own)).items():
        if getattr(contest, name) != usual:
            raise Refused(f"{kind} cannot have the setting “{name}”.", name)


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
    _allow_only(contest, (*_OF_A_MOTION, *_UNREAD_BY_A_MOTION), "A motion")
    if contest.threshold_of == "roll" and access != Election.Access.ROLL:
        raise Refused("Without a roll, the threshold is of those voting.", "threshold_of")
