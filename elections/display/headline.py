"""The answer, in sentences that can be read aloud."""

from dataclasses import dataclass

from rules import RULES, prose
from rules.outcome import Document
from rules.prose import ResultPart, counted, listed


@dataclass(frozen=True)
class Headline:
    """Who wins, and then how sure that is."""

    answer: str
    detail: str


def probability_rule(document: Document) -> str | None:
    """The rule whose probabilities are shown: the official one if it has any, or else f_B¹."""
    results = document["results"]
    official = document["rule"]
    rule = official if "probability" in results.get(official, {}) else "fb1"
    return rule if rule in results else None


def has_preferences(document: Document) -> bool:
    """Whether the ballots give any ground to choose."""
    return len(document["candidates"]) == 1 or any(map(any, document["wins"]))


def headline(document: Document) -> Headline | None:
    """None until the official rule has finished."""
    if not has_preferences(document):
        return _nobody(document)
    result = document["results"].get(document["rule"])
    if result is None:
        return None
    winners = result["winners"]
    if not result["settled"]:
        return Headline(
            "The count has not settled who wins.",
            f"{listed(winners)} may still win. This is not a tie: the count needs more time.",
        )
    one, several = {
        "official": ("wins", "tie for first place"),
        "live": ("is ahead so far", "are level so far"),
        "what-if": ("would win", "would tie for first place"),
    }[document["purpose"]]
    answer = f"{listed(winners)} {several if winners[1:] else one}."
    return Headline(answer, _confidence(document, winners))


def _nobody(document: Document) -> Headline:
    ballots, live = document["ballots"], document["purpose"] == "live"
    if not ballots:
        why = "Results appear with the first ballot." if live else "No ballots were cast."
    elif ballots == document["blanks"]:
        why = "The only ballot is blank." if ballots == 1 else f"All {ballots:,} ballots are blank."
    else:
        why = "No ballot prefers one candidate to another."
    return Headline("Nobody is ahead yet." if live else "There is no winner.", why)


def _confidence(document: Document, winners: list[str]) -> str:
    rule = probability_rule(document)
    if len(document["candidates"]) == 1:
        return "There is no other candidate."
    if rule is None:
        return "How sure that is will appear here when the count ends."
    result: ResultPart = document["results"][rule]
    claim = "truly beats every other candidate" if rule == "fb2" else "is truly the best choice"
    ballots = counted(document["ballots"], "ballot")
    if result["error"] >= 1:
        return f"{RULES[rule].label} ran out of time, so there is no probability to show."
    if len(winners) > 1 and set(winners) != set(result["winners"]):
        chances = listed([f"{prose.chance(result, name)} for {name}" for name in winners[:4]])
        return f"From {ballots}, the probability that each {claim} is {chances}."
    chance = prose.chance(result, winners[0])
    if len(winners) > 1:
        return (
            f"From {ballots}, each has the same probability of being the one who {claim}: {chance}."
        )
    rival = next(name for name in result["ranking"] if name != winners[0])
    return (
        f"From {ballots}, the probability that {winners[0]} {claim} is {chance}. "
        f"For {rival} it is {prose.chance(result, rival)}."
    )
