"""A motion's result, in words."""

from rules.election.count import ContestCount
from rules.election.motion import Motion
from rules.election.settings import ContestSettings
from rules.prose.language import gettext, ngettext
from rules.prose.numbers import whole


def answer(count: ContestCount, motion: Motion) -> str:
    """Whether it is carried."""
    if count.purpose == "live":
        if motion["carried"]:
            return gettext("So far, the motion would be carried.")
        return gettext("So far, the motion would not be carried.")
    if motion["carried"]:
        return gettext("The motion is carried.")
    return gettext("The motion is not carried.")


def votes(motion: Motion) -> str:
    """The three counts.

    >>> votes({"for": 1200, "against": 1, "abstain": 0, "carried": True})
    'For: 1,200. Against: 1. Abstentions: 0.'
    """
    figures = {"ayes": motion["for"], "noes": motion["against"], "blanks": motion["abstain"]}
    sentence = gettext("For: %(ayes)s. Against: %(noes)s. Abstentions: %(blanks)s.")
    return sentence % {name: whole(number) for name, number in figures.items()}


def needed(settings: ContestSettings, number: int) -> str:
    """How many votes it takes, and why.

    >>> needed(ContestSettings(threshold="2/3"), 67)
    'Needed to carry it: 67 votes in favour, at least 2/3 of those who vote for or against.'
    """
    return ngettext(
        "Needed to carry it: %(number)s vote in favour, %(share)s.",
        "Needed to carry it: %(number)s votes in favour, %(share)s.",
        number,
    ) % {"number": whole(number), "share": threshold(settings)}


def threshold(settings: ContestSettings) -> str:
    """The share that carries a motion, as a phrase."""
    of_roll = settings.threshold_of == "roll"
    if not settings.threshold:
        if of_roll:
            return gettext("more than half of everyone on the roll")
        return gettext("more than half of those who vote for or against")
    if settings.threshold == "1/1":
        if of_roll:
            return gettext("everyone on the roll")
        return gettext("all of those who vote for or against")
    if of_roll:
        phrase = gettext("at least %(fraction)s of everyone on the roll")
    else:
        phrase = gettext("at least %(fraction)s of those who vote for or against")
    return phrase % {"fraction": settings.threshold}


def in_brief(motion: Motion) -> str:
    """For a terminal."""
    return f"{'carried' if motion['carried'] else 'not carried'}. {votes(motion)}"
