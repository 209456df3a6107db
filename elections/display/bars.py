"""Each candidate's probability and risk under the model, and their share of the recounts."""

import math
from dataclasses import dataclass
from functools import cached_property

from elections.display.noise import rough
from rules import RULES
from rules.counts.outcome import Document
from rules.wording import prose
from rules.wording.prose import ResultPart

LEADERS = 15


@dataclass(frozen=True)
class Bar:
    """Figures as text, and as percentages of a bar's length."""

    name: str
    wins: bool
    probability: str
    risk: str
    probability_length: str
    risk_length: str
    stability: str
    stability_length: str


def probability_rule(document: Document) -> str | None:
    """The rule whose probabilities are shown: the official one if it has any, or else f_B¹."""
    results, official = document["results"], document["rule"]
    own = "probability" in results.get(official, {}) and document["settings"]["seats"] == 1
    rule = official if own else "fb1"
    return rule if rule in results and results[rule]["error"] < 1 else None


def claim(document: Document) -> str:
    """What those probabilities are of."""
    seats = document["settings"]["seats"]
    if seats > 1:
        return f"is truly among the best {seats}"
    unbeaten = probability_rule(document) == "fb2"
    return "truly beats every other candidate" if unbeaten else "is truly the best choice"


class Probabilities:
    def __init__(self, document: Document, rule: str, winners: list[str]) -> None:
        self.rule = RULES[rule]
        self.claim = claim(document)
        self._result: ResultPart = document["results"][rule]
        self._winners = winners
        self.notes = prose.method_notes(self._result, document["settings"])
        self.stability = document.get("explanation", {}).get("stability", {}).get(document["rule"])

    @cached_property
    def all(self) -> list[Bar]:
        return list(map(self._bar, self._result["ranking"]))

    @property
    def leaders(self) -> list[Bar]:
        return [bar for place, bar in enumerate(self.all) if place < LEADERS or bar.wins]

    @property
    def leftover(self) -> str:
        """Under f_B², the probability that nobody beats everyone."""
        rest = 1 - math.fsum(self._result["probability"].values())
        return prose.percent(math.log(max(rest, 1e-300)), math.log(max(1 - rest, 1e-300)))

    @property
    def tiny_risk(self) -> str:
        """The leader's risk, where a percentage hides how small it is."""
        result = self._result
        leader = result["ranking"][0]
        known = result["method"] == "exact" and result["risk"][leader] < 0.001
        return prose.risk(result, leader) if known else ""

    def _bar(self, name: str) -> Bar:
        result = self._result
        share = self.stability["elected"].get(name, 0) if self.stability else 0
        return Bar(
            name,
            name in self._winners,
            prose.chance(result, name),
            prose.percent(
                result["log_risk"][name], result["log_probability"][name], result["error"]
            ),
            f"{100 * result['probability'][name]:.1f}",
            f"{100 * result['risk'][name]:.1f}",
            rough(share),
            f"{100 * share:.1f}",
        )
