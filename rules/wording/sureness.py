"""How sure a result is, in sentences that can be read aloud."""

from dataclasses import dataclass

from rules.analyses.confidence import Confidence
from rules.election.outcome import ContestOutcome
from rules.prose.numbers import rough
from rules.prose.words import counted, listed
from rules.results.result import Result

_FEW = 30


@dataclass(frozen=True)
class Sureness:
    """`lead` never claims more than both the model and stability support."""

    lead: str
    reasons: str = ""
    narrow: bool = False


def sureness(outcome: ContestOutcome, result: Result, analysing: bool) -> Sureness:
    """For the settled official result. `analysing` says whether its analysis is still to come."""
    count, ballots = outcome.count, counted(outcome.count.ballots, "ballot")
    if len(count.candidates) == 1:
        return Sureness("There is no other candidate.")
    if count.purpose == "live":
        return Sureness(f"From {ballots} so far.")
    if count.purpose == "what-if" or result.tied:
        return Sureness(f"From {ballots}.", _by_the_model(outcome, result))
    found = outcome.confidence
    if found is None:
        state = "Working out" if analysing else "There was not time to work out"
        return Sureness(f"From {ballots}. {state} how sure that is{'…' if analysing else '.'}")
    level = found.percent if found.percent[0].isalpha() else f"about {found.percent}"
    what = (
        "other such voters would agree" if found.probability is None else "this is the best choice"
    )
    words = _words(found, count.ballots)
    return Sureness(
        f"{words}. From {ballots}, our confidence that {what} is {level}.",
        " ".join(
            filter(None, [_by_the_model(outcome, result), _by_stability(found, result.winners)])
        ),
        found.grade != "clear",
    )


def _words(found: Confidence, ballots: int) -> str:
    """A few ballots that all agree are not a close result."""
    agreed = found.stability > 0.99 and ballots < _FEW and found.grade in ("close", "open")
    return "Clear as far as it goes, but on very few ballots" if agreed else found.words


def _by_the_model(outcome: ContestOutcome, official: Result) -> str:
    shown, seats = outcome.probabilities, outcome.count.settings.seats
    if shown is None or (seats > 1 and outcome.rule.proportional):
        return ""
    result, claim = shown.result, shown.model.claim(seats)
    start = f"If {shown.model.assumption}, the probability that"
    if official.tied:
        chances = listed([f"{result.chance(name)} for {name}" for name in official.tied[:4]])
        return f"{start} each {claim} is {chances}."
    last = max(official.winners, key=result.ranking.index)
    rival = next((name for name in result.ranking if name not in official.winners), None)
    versus = f", and for {rival} it is {result.chance(rival)}" if rival else ""
    return f"{start} {last} {claim} is {result.chance(last)}{versus}."


def _by_stability(found: Confidence, winners: tuple[str, ...]) -> str:
    share = rough(found.stability).replace(">", "over ").replace("<", "under ")
    who = f"the same {len(winners)} win" if winners[1:] else f"{winners[0]} wins"
    return (
        "If we recount with the ballots reweighted at random, as if other such voters had come, "
        f"{who} {share} of the time."
    )
