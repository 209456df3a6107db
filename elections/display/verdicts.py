"""Each rule's answer, side by side."""

from dataclasses import dataclass

from elections.display.workings import workings
from rules import RULES
from rules.counts.outcome import Document
from rules.registry import DEFAULT_RULES, Rule
from rules.wording import prose
from rules.wording.prose import ResultPart, listed


@dataclass(frozen=True)
class Verdict:
    """`winner` is empty while it is still being counted."""

    rule: Rule
    official: bool
    winner: str = ""
    notes: str = ""
    probability: str = ""
    has_workings: bool = False


def all_results(document: Document) -> dict[str, ResultPart]:
    """By the count's own rules, and by those that the analysis compared."""
    return {**document["results"], **document.get("comparisons", {})}


def main_verdicts(document: Document) -> list[Verdict]:
    """The official rule's, and those of the four that are always counted."""
    return [_verdict(document, rule) for rule in dict.fromkeys([document["rule"], *DEFAULT_RULES])]


def other_verdicts(document: Document) -> list[Verdict]:
    return [_verdict(document, rule) for rule in RULES if rule in document.get("comparisons", {})]


def _verdict(document: Document, rule: str) -> Verdict:
    official, result = rule == document["rule"], all_results(document).get(rule)
    if result is None:
        return Verdict(RULES[rule], official)
    one = result["settled"] and document["settings"]["seats"] == 1
    known = one and "probability" in result and result["error"] < 1
    among = one and result["tied"] and (RULES[rule].lottery or rule == "top-cycle")
    return Verdict(
        RULES[rule],
        official,
        listed(result["tied"], "or") if among else prose.verdict(result),
        prose.method_notes(result, document["settings"]),
        prose.chance(result, result["winners"][0]) if known else "",
        workings(result) is not None,
    )
