"""How a rule's count went: its rounds, its points or its weights."""

from dataclasses import dataclass

from elections.display.noise import rough
from rules.wording.prose import ResultPart

_ROUNDS = 30
_ROWS = 25


def _votes(number: float) -> str:
    return f"{number:,.5f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Workings:
    """A table with a row for each leading candidate, and the steps in words."""

    headings: list[str]
    rows: list[tuple[str, list[str]]]
    steps: list[str]
    first_step: int = 1
    left_out: int = 0


def workings(result: ResultPart) -> Workings | None:
    """None for a rule that has no such table. Of very many rounds, it shows the last."""
    names = result["ranking"][: max(_ROWS, len(result["winners"]))]
    left_out = len(result["ranking"]) - len(names)
    if rounds := result.get("rounds", [])[-_ROUNDS:]:
        first = len(result["rounds"]) - len(rounds) + 1
        rows = [
            (name, [_votes(r["votes"][name]) if name in r["votes"] else "" for r in rounds])
            for name in names
        ]
        rows.append(("Held by nobody", [_votes(r["exhausted"]) for r in rounds]))
        headings = [f"Round {first + i}" for i in range(len(rounds))]
        return Workings(headings, rows, [r["action"] for r in rounds], first, left_out)
    if "lottery" in result:
        weights = result["lottery"]
        shown = {0: "0", 1: "100%"}
        rows = [(name, [shown.get(weights[name]) or rough(weights[name])]) for name in names]
        return Workings(["Weight"], rows, [], left_out=left_out)
    if "score" in result:
        rows = [(name, [_votes(result["score"][name])]) for name in names]
        return Workings(["Score"], rows, [], left_out=left_out)
    return None
