"""How sure a result is, in sentences that can be read aloud."""

from dataclasses import dataclass

from elections.display.bars import claim, probability_rule
from elections.display.noise import rough
from rules import RULES
from rules.analyses.confidence import Confidence, confidence
from rules.counts.outcome import Document
from rules.wording import prose
from rules.wording.prose import counted, listed

_FEW = 30


@dataclass(frozen=True)
class Sureness:
    """`lead` never claims more than both the model and stability support."""

    lead: str
    reasons: str = ""
    narrow: bool = False


def sureness(document: Document, analysing: bool) -> Sureness:
    """For a settled result. `analysing` says whether its analysis is still to come."""
    result, ballots = document["results"][document["rule"]], counted(document["ballots"], "ballot")
    if len(document["candidates"]) == 1:
        return Sureness("There is no other candidate.")
    if document["purpose"] == "live":
        return Sureness(f"From {ballots} so far.")
    if document["purpose"] == "what-if" or result["tied"]:
        return Sureness(f"From {ballots}.", _by_the_model(document))
    found = confidence(document, document["rule"])
    if found is None:
        state = "Working out" if analysing else "There was not time to work out"
        return Sureness(f"From {ballots}. {state} how sure that is{'…' if analysing else '.'}")
    level = found.percent if found.percent[0].isalpha() else f"about {found.percent}"
    what = (
        "other such voters would agree" if found.probability is None else "this is the best choice"
    )
    words = _words(found, document["ballots"])
    return Sureness(
        f"{words}. From {ballots}, our confidence that {what} is {level}.",
        " ".join(filter(None, [_by_the_model(document), _by_stability(found, result["winners"])])),
        found.grade != "clear",
    )


def _words(found: Confidence, ballots: int) -> str:
    """A few ballots that all agree are not a close result."""
    agreed = found.stability > 0.99 and ballots < _FEW and found.grade in ("close", "open")
    return "Clear as far as it goes, but on very few ballots" if agreed else found.words


def _by_the_model(document: Document) -> str:
    rule, official = probability_rule(document), document["results"][document["rule"]]
    winners, seats = official["winners"], document["settings"]["seats"]
    if rule is None or (seats > 1 and RULES[document["rule"]].proportional):
        return ""
    result = document["results"][rule]
    start = "If each ballot is an imperfect view of one true ranking, the probability that"
    if tied := official["tied"]:
        chances = listed([f"{prose.chance(result, name)} for {name}" for name in tied[:4]])
        return f"{start} each {claim(document)} is {chances}."
    last = max(winners, key=result["ranking"].index)
    rival = next((name for name in result["ranking"] if name not in winners), None)
    versus = f", and for {rival} it is {prose.chance(result, rival)}" if rival else ""
    return f"{start} {last} {claim(document)} is {prose.chance(result, last)}{versus}."


def _by_stability(found: Confidence, winners: list[str]) -> str:
    share = rough(found.stability).replace(">", "over ").replace("<", "under ")
    who = f"the same {len(winners)} win" if winners[1:] else f"{winners[0]} wins"
    return (
        "If we recount with the ballots reweighted at random, as if other such voters had come, "
        f"{who} {share} of the time."
    )
