"""The answer, in sentences that can be read aloud."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules import RULES, prose
from rules.election.deciding import has_preferences
from rules.outcome import Document
from rules.prose import ResultPart, counted, listed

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
    """Who wins, how a tie was settled, and then how sure that is."""

    answer: str
    detail: str
    lot: str = ""


def all_of(names: Sequence[str]) -> str:
    """Those who are elected are never shortened to “and 3 others”."""
    return listed(names, most=len(names))


def elected(names: Sequence[str]) -> str:
    """Who holds the seats."""
    return f"{all_of(names) or 'Nobody'} {'are' if names[1:] else 'is'} elected."


def probability_rule(document: Document) -> str | None:
    """The rule whose probabilities are shown: the official one if it has any, or else f_B¹."""
    results = document["results"]
    official = document["rule"]
    rule = official if "probability" in results.get(official, {}) else "fb1"
    return rule if rule in results else None


def headline(document: Document, quorum: int) -> Headline | None:
    """None until the official rule has finished."""
    if not document["quorate"]:
        cast = counted(document["ballots"], "ballot")
        return Headline(
            elected([]), f"The quorum was missed: {cast}, where {quorum:,} were needed."
        )
    if document["unopposed"] is not None and document["ballots"]:
        return Headline(
            elected(document["unopposed"]), "No other candidate was left to oppose them."
        )
    result = document["results"].get(document["rule"])
    if document["ballots"] and result is None:
        return None
    if not (document["ballots"] and has_preferences(document)):
        return _nobody(document)
    if not result["settled"]:
        return Headline(
            "The count has not settled who wins.",
            f"{listed(result['winners'])} may still win. "
            "This is not a tie: the count needs more time.",
        )
    return Headline(_answer(document, result), _confidence(document, result), lot_drawn(document))


def _answer(document: Document, result: ResultPart) -> str:
    winners, tied, purpose = result["winners"], result["tied"], document["purpose"]
    drawn = document["seating"]["elected"] if document["seating"] else None
    if document["settings"]["seats"] == 1:
        if drawn and RULES[document["rule"]].lottery and tied:
            return f"{drawn[0]} wins the draw."
        return f"{listed(winners)} {_ONE_SEAT[purpose][bool(tied)]}."
    names = drawn or [name for name in winners if name not in tied]
    sure = f"{all_of(names)} {_SEVERAL_SEATS[purpose][bool(names[1:])]}. " if names else ""
    return (sure + (f"{listed(tied)} tie." if tied and not drawn else "")).strip()


def lot_drawn(document: Document) -> str:
    """How the lot settled a tie, if it did."""
    drawn = document["seating"]["drawn"] if document["seating"] else []
    if not drawn:
        return ""
    result = document["results"][document["rule"]]
    if RULES[document["rule"]].lottery:
        odds = [f"{name} {result['lottery'][name]:.1%}" for name in result["tied"]]
        return f"Nobody beats everyone, so the rule draws a lot. The chances were {listed(odds)}."
    if document["settings"]["seats"] == 1:
        return f"The lot elects {drawn[0]}."
    last = f"the last {len(drawn)} seats" if drawn[1:] else "the last seat"
    return f"{listed(result['tied'])} tie for {last}. The lot elects {all_of(drawn)}."


def _nobody(document: Document) -> Headline:
    ballots, live = document["ballots"], document["purpose"] == "live"
    if not ballots:
        why = "Results appear with the first ballot." if live else "No ballots were cast."
    elif ballots == document["blanks"]:
        why = "The only ballot is blank." if ballots == 1 else f"All {ballots:,} ballots are blank."
    else:
        why = "No ballot prefers one candidate to another."
    return Headline("Nobody is ahead yet." if live else "There is no winner.", why)


def _confidence(document: Document, official: ResultPart) -> str:
    winners, seats = official["winners"], document["settings"]["seats"]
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
    if seats > 1:
        last = max(winners, key=result["ranking"].index)
        return (
            f"From {ballots}, the probability that {last} is truly among the best {seats} is "
            f"{prose.chance(result, last)}."
        )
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
