"""How sure a result is, in one line that can be read aloud."""

from rules.analyses.confidence import UNSURE, Confidence
from rules.election.outcome import ContestOutcome
from rules.prose.language import gettext
from rules.prose.numbers import nearest, whole
from rules.results.result import Result
from rules.wording.restrictions import as_shown


def sureness(outcome: ContestOutcome, result: Result, weighing: bool) -> str:
    """For the settled official result. Its first figure is the least sure winner's own chance.

    `weighing` says whether the confidence may still come.
    """
    count, found = outcome.count, outcome.confidence
    if len(count.candidates) == 1:
        return gettext("There is no other candidate.")
    if found is None:
        if weighing:
            return gettext("Working out how sure that is…")
        return gettext("There was not time to work out how sure that is.") if result.winners else ""
    others = found.likelier or [name for name in result.tied if name != found.least_sure]
    rival = max(others, key=found.chances.__getitem__, default=None)
    facts = {"name": found.least_sure, "chance": found.percent, "grade": found.words}
    facts["seats"] = whole(count.settings.seats)
    if rival and found.chances[rival] > found.value and found.percent_of(rival) != found.percent:
        behind = gettext("%(name)s is likelier, at %(chance)s.")
        behind %= {
            "name": as_shown(count, rival, in_a_sentence=True),
            "chance": found.percent_of(rival),
        }
        return f"{_claim(outcome, result, found, graded=False) % facts} {behind}"
    graded = not (result.tied or count.purpose == "live")
    return _claim(outcome, result, found, graded) % facts


def _claim(outcome: ContestOutcome, result: Result, found: Confidence, graded: bool) -> str:
    """A sentence with places for a name, a chance and a grade."""
    selection = outcome.count.selection
    if selection and found.least_sure == selection.restrictions.none:
        return gettext(
            "A seat is %(chance)s likely to stay vacant with many more voters like these."
        )
    none = selection and selection.restrictions.none
    in_doubt = [name for name in result.tied or result.winners if name != none]
    is_alike = in_doubt[1:] and all(found.percent_of(name) == found.percent for name in in_doubt)
    if outcome.qualities and not selection:
        return _of_being_best(outcome.count.settings.seats, bool(is_alike), graded)
    if not graded:
        if is_alike and result.tied and result.outright:
            return gettext(
                "Each of those who tie is %(chance)s likely to win with many more voters like "
                "these."
            )
        if is_alike:
            return gettext("Each is %(chance)s likely to win with many more voters like these.")
        return gettext("%(name)s is %(chance)s likely to win with many more voters like these.")
    if is_alike:
        return gettext(
            "%(grade)s: each is %(chance)s likely to win with many more voters like these."
        )
    if in_doubt[1:]:
        return gettext(
            "%(grade)s: the least sure, %(name)s, is %(chance)s likely to win with many more "
            "voters like these."
        )
    return gettext(
        "%(grade)s: %(name)s is %(chance)s likely to win with many more voters like these."
    )


def _of_being_best(seats: int, is_alike: bool, graded: bool) -> str:
    """The same, where the chance is a model's own. It also has a place for the seats."""
    if seats == 1:
        if is_alike:
            return gettext("Each is %(chance)s likely to be the best.")
        if graded:
            return gettext("%(grade)s: %(name)s is %(chance)s likely to be the best.")
        return gettext("%(name)s is %(chance)s likely to be the best.")
    if not graded:
        return gettext("%(name)s is %(chance)s likely to be among the best %(seats)s.")
    if is_alike:
        return gettext("%(grade)s: each is %(chance)s likely to be among the best %(seats)s.")
    return gettext(
        "%(grade)s: the least sure, %(name)s, is %(chance)s likely to be among the best %(seats)s."
    )


def sureness_of_order(outcome: ContestOutcome) -> str:
    """Empty unless the whole order was sought, and there is more to it than first place."""
    result = outcome.qualities
    if not (result and outcome.seeks_order and len(result.ranking) > 2):
        return ""
    sentence = gettext("About %(share)s of all pairs are probably in the right order.")
    return sentence % {"share": nearest(min(result.pairs_in_order, 0.99))}


def reassurance(outcome: ContestOutcome) -> str:
    """What to tell someone who may think that a low chance puts the result in doubt."""
    found = outcome.confidence
    if not found or outcome.count.purpose != "official" or outcome.recounts:
        return ""
    if found.grade == "disputed":
        return gettext("The result stands: chances never change who wins.")
    is_close = found.narrow and found.grade in UNSURE and found.least_sure in outcome.starred
    return gettext("A narrow win is still a win.") if is_close else ""
