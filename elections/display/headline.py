"""The answer, in sentences that can be read aloud."""

from collections.abc import Sequence
from dataclasses import dataclass

from elections.display.sureness import sureness
from rules import RULES
from rules.counts.outcome import Document
from rules.election.seating import has_preferences
from rules.wording.prose import ResultPart, counted, listed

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
    reasons: str = ""
    narrow: bool = False


def all_of(names: Sequence[str]) -> str:
    """Those who are elected are never shortened to “and 3 others”."""
    return listed(names, most=len(names))


def elected(names: Sequence[str]) -> str:
    """Who holds the seats."""
    return f"{all_of(names) or 'Nobody'} {'are' if names[1:] else 'is'} elected."


def headline(document: Document, quorum: int, analysing: bool) -> Headline | None:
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
    if not result["settled"] and document["by_lot"]:
        ballots = counted(document["ballots"], "ballot")
        lots = "Many candidates were level during the count, and the lot decided between them."
        return Headline(elected(document["seating"]["elected"]), f"From {ballots}.", lots)
    if not result["settled"]:
        return Headline(
            "The count has not settled who wins.",
            f"{listed(result['winners'])} may still win. "
            "This is not a tie: the count needs more time.",
        )
    sure = sureness(document, analysing)
    return Headline(
        _answer(document, result), sure.lead, lot_drawn(document), sure.reasons, sure.narrow
    )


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
