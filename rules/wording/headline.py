"""The answer, in sentences that can be read aloud."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.election.count import ContestCount, Purpose
from rules.election.motion import Motion
from rules.election.outcome import ContestOutcome
from rules.prose.language import gettext, ngettext
from rules.prose.numbers import percentage, share, whole
from rules.prose.words import all_of, listed
from rules.registry import RULES
from rules.results.lottery import LotteryResult
from rules.results.result import Result
from rules.wording import motions, restrictions
from rules.wording.sureness import sureness, sureness_of_order


@dataclass(frozen=True)
class Headline:
    """Who wins, how sure that is, and how a tie was settled."""

    answer: str
    detail: str
    lot: str = ""


@dataclass(frozen=True)
class Winners:
    """An answer with several names, as a list. `rest` tells of the other seats: tied, or vacant."""

    heading: str
    names: Sequence[str]
    rest: str = ""


def decision(outcome: ContestOutcome) -> str:
    """Who holds the seats now, or whether a motion is carried. Empty until that is decided."""
    count = outcome.count
    if outcome.elected is None:
        return ""
    if count.motion:
        return motions.answer(count, count.motion)
    if outcome.kind:
        return _won(outcome.elected)
    return _joined(_seats_taken("official", outcome.elected), restrictions.vacancies(outcome))


def answer(outcome: ContestOutcome) -> str:
    """How things stand now, after any lot and recount. Empty until the official rule finishes."""
    if outcome.recounts:
        return decision(outcome)
    first = headline(outcome)
    return _joined(first.answer, first.lot) if first else ""


def headline(outcome: ContestOutcome, weighing: bool = False) -> Headline | None:
    """What the first count found. None until the official rule has finished."""
    count, result = outcome.count, outcome.count.preferred
    if count.motion:
        return _of_a_motion(outcome, count.motion)
    if outcome.kind:
        return _of_judging(outcome, weighing)
    if not count.quorate:
        return Headline(_seats_taken("official", []), missed_quorum(outcome))
    if count.unopposed is not None and count.ballots:
        why = gettext("No other candidate was left to oppose them.")
        return Headline(
            _seats_taken(count.purpose, count.unopposed),
            why if count.unopposed else gettext("No candidate was left."),
        )
    if count.ballots and result is None:
        return None
    if not (result and count.ballots and (count.has_preferences or count.selection)):
        return _nobody(count)
    if not result.settled and count.by_lot and count.seating:
        source = ngettext("From %(number)s ballot.", "From %(number)s ballots.", count.ballots)
        taken = _seats_taken("official", count.seating.elected)
        return Headline(taken, source % {"number": whole(count.ballots)}, _lots_on_the_way())
    if not result.settled:
        hopefuls = gettext("%(names)s may still win.") % {"names": listed(result.winners)}
        why = gettext("This is not a tie: the count needs more time.")
        detail = why if count.selection else _joined(hopefuls, why)
        return Headline(gettext("The count has not settled who wins."), detail)
    vacant = "" if outcome.recounts else restrictions.vacancies(outcome)
    sure = sureness(outcome, result, weighing)
    return Headline(_joined(_first_place(count, result), vacant), sure, _lot(count, result))


def winners(outcome: ContestOutcome) -> Winners | None:
    """The `answer` as a list. None unless several take seats."""
    count, result = outcome.count, outcome.count.chosen
    names, rest = outcome.starred, ""
    if result and result.tied and not count.seating:
        names, rest = result.outright, _tie(count, result)
    if not names[1:] or _seats(count) == 1:
        return None
    heading = ngettext("%(number)s is elected", "%(number)s are elected", len(names))
    if outcome.kind == "jury":
        heading = ngettext("%(number)s winning entry", "%(number)s winning entries", len(names))
    elif outcome.kind:
        heading = ngettext("%(number)s winner", "%(number)s winners", len(names))
    elif count.purpose == "live":
        heading = ngettext("%(number)s is ahead so far", "%(number)s are ahead so far", len(names))
    elif count.purpose == "what-if":
        heading = "%(number)s would be elected"
    rest = _joined(rest, restrictions.vacancies(outcome))
    return Winners(heading % {"number": whole(len(names))}, names, rest)


def missed_quorum(outcome: ContestOutcome) -> str:
    if outcome.kind:
        return gettext("The quorum was missed. Took part: %(people)s. Needed: %(needed)s.") % {
            "people": whole(outcome.turnout or 0),
            "needed": whole(outcome.ballots_needed),
        }
    return ngettext(
        "The quorum was missed: %(cast)s ballot, where %(needed)s were needed.",
        "The quorum was missed: %(cast)s ballots, where %(needed)s were needed.",
        outcome.count.ballots,
    ) % {"cast": whole(outcome.count.ballots), "needed": whole(outcome.ballots_needed)}


def changes(outcome: ContestOutcome) -> str:
    """Who was left out of the first count and why, and what voters added to it."""
    gone = outcome.contest.withdrawn_by_name if outcome.contest else ()
    barred, added = outcome.excluded, outcome.added
    if outcome.kind:
        return _changes_to_entries(gone, added)
    sentences = [
        (gone, ngettext("%(names)s withdrew.", "%(names)s withdrew.", len(gone))),
        (
            barred,
            ngettext(
                "%(names)s won an earlier contest, and so could not win this one.",
                "%(names)s won an earlier contest, and so could not win this one.",
                len(barred),
            ),
        ),
        (
            added,
            ngettext(
                "%(names)s was added during the vote. Earlier ballots have no opinion on it.",
                "%(names)s were added during the vote. Earlier ballots have no opinion on them.",
                len(added),
            ),
        ),
    ]
    told = [text % {"names": all_of(names)} for names, text in sentences if names]
    if removed := len(outcome.withdrawn) - len(gone):
        sentence = ngettext(
            "An organiser removed one option that a voter had added.",
            "An organiser removed %(number)s options that voters had added.",
            removed,
        )
        told.append(sentence % {"number": whole(removed)})
    return _joined(*told)


def _changes_to_entries(gone: Sequence[str], added: Sequence[str]) -> str:
    """There may be hundreds, and the log has them all."""
    withdrawn = ngettext("%(names)s was withdrawn.", "%(names)s were withdrawn.", len(gone))
    late = ngettext("%(names)s was added later.", "%(names)s were added later.", len(added))
    told = (
        text % {"names": listed(names)}
        for names, text in ((gone, withdrawn), (added, late))
        if names
    )
    return _joined(*told)


def _of_judging(outcome: ContestOutcome, weighing: bool) -> Headline | None:
    """In a jury or a pairwise poll there are no ballots, and nobody is elected."""
    count, result = outcome.count, outcome.count.official
    if not count.quorate:
        return Headline(_won(()), missed_quorum(outcome))
    if count.unopposed and count.ballots:
        return Headline(_won(count.unopposed), gettext("All the others were withdrawn."))
    if count.ballots and count.unopposed is None and result is None:
        return None
    if not (result and count.ballots and count.has_preferences):
        return Headline(_won(()), gettext("Nothing was judged better than anything else."))
    answer = _won(count.winners)
    if count.settings.seats == 1 and result.tied:
        answer = _first_place(count, result)
    elif count.settings.seats == 1 and outcome.seeks_order:
        answer = gettext("%(name)s comes first.") % {"name": count.winners[0]}
    sure = _joined(sureness(outcome, result, weighing), sureness_of_order(outcome))
    return Headline(answer, sure, _lot(count, result))


def _won(names: Sequence[str]) -> str:
    if not names:
        return gettext("There is no winner.")
    sentence = gettext("%(names)s win.") if names[1:] else gettext("%(names)s wins.")
    return sentence % {"names": all_of(names)}


def _of_a_motion(outcome: ContestOutcome, motion: Motion) -> Headline:
    count = outcome.count
    if count.purpose == "live" and not count.ballots:
        return _nobody(count)
    assert outcome.contest
    bar = motions.needed(outcome.contest, count.votes_needed or 0)
    detail = _joined(motions.votes(motion), bar if count.quorate else missed_quorum(outcome))
    return Headline(motions.answer(count, motion), detail)


def _first_place(count: ContestCount, result: Result) -> str:
    drawn = count.seating.elected if count.seating else None
    if _seats(count) == 1 and (result.tied or count.winners):
        if drawn and RULES[count.rule].lottery and result.tied:
            return gettext("%(name)s wins the draw.") % {"name": drawn[0]}
        return _one_seat(count.purpose, bool(result.tied)) % {
            "names": _names(count, result.winners)
        }
    names = [name for name in result.outright if name in count.winners] if drawn is None else drawn
    tie = _tie(count, result) if result.tied and drawn is None else ""
    return _joined(_seats_taken(count.purpose, names) if names or not tie else "", tie)


def _one_seat(purpose: Purpose, is_tie: bool) -> str:
    if purpose == "what-if":
        return "%(names)s would tie for first place." if is_tie else "%(names)s would win."
    if purpose == "live":
        ahead = ngettext("%(names)s is ahead so far.", "%(names)s are ahead so far.", 1)
        return gettext("%(names)s are level so far.") if is_tie else ahead
    return gettext("%(names)s tie for first place.") if is_tie else gettext("%(names)s wins.")


def _tie(count: ContestCount, result: Result) -> str:
    return gettext("%(names)s tie.") % {"names": _names(count, result.tied)}


def _seats_taken(purpose: Purpose, names: Sequence[str]) -> str:
    if purpose == "what-if":
        return f"{all_of(names) or 'Nobody'} would be elected."
    if not names:
        if purpose == "live":
            return gettext("Nobody is ahead yet.")
        return gettext("Nobody is elected.")
    if purpose == "live":
        sentence = ngettext("%(names)s is ahead so far.", "%(names)s are ahead so far.", len(names))
    else:
        sentence = ngettext("%(names)s is elected.", "%(names)s are elected.", len(names))
    return sentence % {"names": all_of(names)}


def _lot(count: ContestCount, result: Result) -> str:
    """How the lot settled a tie, if it did."""
    drawn = count.seating.drawn if count.seating else ()
    if count.selection and count.seating and (result.tied or count.by_lot):
        if count.by_lot and _seats(count) > 1:
            return _lots_on_the_way()
        if _seats(count) > 1 or not drawn:
            sentence = gettext("%(names)s were level, so the lot decided between them.")
            return sentence % {"names": _names(count, result.tied)} if result.tied else ""
    if not drawn:
        return ""
    if RULES[count.rule].lottery and isinstance(result, LotteryResult):
        odds = [f"{name} {percentage(share(result.lottery[name]))}" for name in result.tied]
        sentence = gettext(
            "Nobody beats everyone, so the rule draws a lot. The odds were %(odds)s."
        )
        return sentence % {"odds": listed(odds)}
    facts = {"names": all_of(drawn), "tied": listed(result.tied, most=4), "number": len(drawn)}
    if _seats(count) == 1:
        return gettext("The lot elects %(names)s.") % facts
    if not drawn[1:]:
        return gettext("%(tied)s tie for the last seat. The lot elects %(names)s.") % facts
    return gettext("%(tied)s tie for the last %(number)s seats. The lot elects %(names)s.") % facts


def _lots_on_the_way() -> str:
    return gettext("Wherever candidates were level during the count, the lot decided between them.")


def _nobody(count: ContestCount) -> Headline:
    ballots, live = count.ballots, count.purpose == "live"
    if not ballots and live:
        why = gettext("Results appear with the first ballot.")
    elif not ballots:
        why = gettext("No ballots were cast.")
    elif ballots == count.blanks == 1:
        why = gettext("The only ballot is blank.")
    elif ballots == count.blanks:
        why = gettext("All %(number)s ballots are blank.") % {"number": whole(ballots)}
    else:
        why = gettext("No ballot prefers one candidate to another.")
    if live:
        return Headline(gettext("Nobody is ahead yet."), why)
    return Headline(gettext("There is no winner."), why)


def _seats(count: ContestCount) -> int:
    """Under restrictions, the rule may have counted for fewer than there are to fill."""
    return count.selection.restrictions.seats if count.selection else count.settings.seats


def _names(count: ContestCount, names: Sequence[str]) -> str:
    return listed([restrictions.as_shown(count, name, in_a_sentence=True) for name in names])


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
