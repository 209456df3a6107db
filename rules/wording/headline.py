"""The answer, in sentences that can be read aloud."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.election.count import ContestCount, Purpose
from rules.election.outcome import ContestOutcome
from rules.prose.numbers import share
from rules.prose.words import all_of, counted, listed
from rules.registry import RULES
from rules.results.lottery import LotteryResult
from rules.results.result import Result
from rules.wording.sureness import sureness

_ONE_SEAT = {
    "official": ("wins", "tie for first place"),
    "live": ("is ahead so far", "are level so far"),
    "what-if": ("would win", "would tie for first place"),
}
_SEVERAL_SEATS = {
    "official": ("is elected", "are elected"),
    "live": ("is ahead so far", "are ahead so far"),
    "what-if": ("would be elected", "would be elected"),
}


@dataclass(frozen=True)
class Headline:
    """Who wins, how sure that is, and how a tie was settled."""

    answer: str
    detail: str
    lot: str = ""


@dataclass(frozen=True)
class Winners:
    """An answer with several names, as a list. `tie` tells of any who tie for the other seats."""

    heading: str
    names: Sequence[str]
    tie: str = ""


def elected(names: Sequence[str]) -> str:
    """Who holds the seats."""
    return _seats_taken("official", names)


def answer(outcome: ContestOutcome) -> str:
    """How things stand now, after any lot and recount. Empty until the official rule finishes."""
    if outcome.recounts:
        return elected(outcome.elected or ())
    first = headline(outcome)
    return f"{first.answer} {first.lot}".strip() if first else ""


def headline(outcome: ContestOutcome, weighing: bool = False) -> Headline | None:
    """What the first count found. None until the official rule has finished."""
    count, result = outcome.count, outcome.count.official
    ballots = counted(count.ballots, "ballot")
    if not count.quorate:
        return Headline(elected([]), missed_quorum(outcome))
    if count.unopposed is not None and count.ballots:
        why = "No other candidate was left to oppose them."
        return Headline(
            _seats_taken(count.purpose, count.unopposed),
            why if count.unopposed else "No candidate was left.",
        )
    if count.ballots and result is None:
        return None
    if not (result and count.ballots and count.has_preferences):
        return _nobody(count)
    if not result.settled and count.by_lot and count.seating:
        lots = "Wherever candidates were level during the count, the lot decided between them."
        return Headline(elected(count.seating.elected), f"From {ballots}.", lots)
    if not result.settled:
        return Headline(
            "The count has not settled who wins.",
            f"{listed(result.winners)} may still win. "
            "This is not a tie: the count needs more time.",
        )
    sure = sureness(outcome, result, weighing)
    return Headline(_first_place(count, result), sure, _lot(count, result))


def winners(outcome: ContestOutcome) -> Winners | None:
    """The `answer` as a list. None unless several take seats."""
    count, result = outcome.count, outcome.count.official
    names, tie = outcome.starred, ""
    if result and result.tied and not count.seating:
        names, tie = result.outright, _tie(result)
    if count.settings.seats == 1 or not names[1:]:
        return None
    return Winners(f"{len(names):,} {_SEVERAL_SEATS[count.purpose][1]}", names, tie)


def missed_quorum(outcome: ContestOutcome) -> str:
    cast = counted(outcome.count.ballots, "ballot")
    return f"The quorum was missed: {cast}, where {outcome.ballots_needed:,} were needed."


def struck(outcome: ContestOutcome) -> str:
    """Who was left out of the first count, and why."""
    sentences = []
    if outcome.withdrawn:
        sentences.append(f"{all_of(outcome.withdrawn)} withdrew.")
    if outcome.excluded:
        who = all_of(outcome.excluded)
        sentences.append(f"{who} won an earlier contest, and so could not win this one.")
    return " ".join(sentences)


def _first_place(count: ContestCount, result: Result) -> str:
    drawn = count.seating.elected if count.seating else None
    if count.settings.seats == 1:
        if drawn and RULES[count.rule].lottery and result.tied:
            return f"{drawn[0]} wins the draw."
        wins, tie = _ONE_SEAT[count.purpose]
        return f"{listed(result.winners)} {tie if result.tied else wins}."
    names = drawn or result.outright
    sentences = [_seats_taken(count.purpose, names)] if names else []
    if result.tied and not drawn:
        sentences.append(_tie(result))
    return " ".join(sentences)


def _tie(result: Result) -> str:
    return f"{listed(result.tied)} tie."


def _seats_taken(purpose: Purpose, names: Sequence[str]) -> str:
    one, several = _SEVERAL_SEATS[purpose]
    return f"{all_of(names) or 'Nobody'} {several if names[1:] else one}."


def _lot(count: ContestCount, result: Result) -> str:
    """How the lot settled a tie, if it did."""
    drawn = count.seating.drawn if count.seating else ()
    if not drawn:
        return ""
    if RULES[count.rule].lottery and isinstance(result, LotteryResult):
        odds = [f"{name} {share(result.lottery[name])}%" for name in result.tied]
        return f"Nobody beats everyone, so the rule draws a lot. The odds were {listed(odds)}."
    if count.settings.seats == 1:
        return f"The lot elects {drawn[0]}."
    last = f"the last {len(drawn)} seats" if drawn[1:] else "the last seat"
    return f"{listed(result.tied, most=4)} tie for {last}. The lot elects {all_of(drawn)}."


def _nobody(count: ContestCount) -> Headline:
    ballots, live = count.ballots, count.purpose == "live"
    if not ballots:
        why = "Results appear with the first ballot." if live else "No ballots were cast."
    elif ballots == count.blanks:
        why = "The only ballot is blank." if ballots == 1 else f"All {ballots:,} ballots are blank."
    else:
        why = "No ballot prefers one candidate to another."
    return Headline("Nobody is ahead yet." if live else "There is no winner.", why)
