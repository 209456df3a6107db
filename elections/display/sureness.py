"""How sure a result is, in sentences that can be read aloud."""

from dataclasses import dataclass

from elections.display.bars import claim, probability_rule
from elections.display.noise import rough
from rules import prose
from rules.grading import Confidence, confidence
from rules.outcome import Document
from rules.prose import counted, listed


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
    return Sureness(
        f"{found.words}. From {ballots}, our confidence that {what} is {level}.",
        " ".join(
            filter(None, [_by_the_model(document, found), _by_stability(found, result["winners"])])
        ),
        found.grade != "clear",
    )


def _by_the_model(document: Document, found: Confidence | None = None) -> str:
    rule, winners = probability_rule(document), document["results"][document["rule"]]["winners"]
    if rule is None or (found and found.probability is None):
        return ""
    result, seats = document["results"][rule], document["settings"]["seats"]
    start = "If each ballot is an imperfect view of one true ranking, the probability that"
    if seats == 1 and winners[1:]:
        chances = listed([f"{prose.chance(result, name)} for {name}" for name in winners[:4]])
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
