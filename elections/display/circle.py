"""What to choose when nobody beats everyone."""

from dataclasses import dataclass
from typing import Self

from elections.display.noise import rough
from elections.display.verdicts import all_results
from rules.counts.outcome import Document

_SHOWN = 15


@dataclass(frozen=True)
class Circle:
    """`odds` has a name, and its weight in the lottery on wins and in the one on margins."""

    top_cycle: list[str]
    bipartisan: list[str]
    odds: list[tuple[str, str, str]]

    @classmethod
    def of(cls, document: Document) -> Self | None:
        """None if there is a Condorcet winner, or until the analysis has solved the games."""
        results = all_results(document)
        found = [results.get(rule) for rule in ("top-cycle", "bipartisan", "maximal-lottery")]
        solved = [result for result in found if result and result["settled"]]
        if len(solved) < len(found) or not solved[0]["tied"]:
            return None
        top, on_wins, on_margins = solved
        names = sorted(top["winners"], key=on_margins["ranking"].index)
        odds = [
            (name, _weight(on_wins["lottery"][name]), _weight(on_margins["lottery"][name]))
            for name in names[:_SHOWN]
        ]
        return cls(names, on_wins["winners"], odds)


def _weight(weight: float) -> str:
    return rough(weight) if 0 < weight < 1 else f"{weight:.0%}"
