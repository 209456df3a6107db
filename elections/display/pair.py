"""Any two candidates, head to head."""

from dataclasses import dataclass

from elections.display.noise import rough
from rules.counts.outcome import Document
from rules.wording.prose import counted


@dataclass(frozen=True)
class Pair:
    document: Document
    a: str
    b: str

    @property
    def votes(self) -> tuple[int, int]:
        i, j = map(self.document["candidates"].index, (self.a, self.b))
        return self.document["wins"][i][j], self.document["wins"][j][i]

    @property
    def answer(self) -> str:
        margin = self.votes[0] - self.votes[1]
        ahead, behind = (self.a, self.b) if margin >= 0 else (self.b, self.a)
        if not margin:
            return f"{ahead} and {behind} are level."
        return f"{ahead} beats {behind} by {counted(abs(margin), 'vote')}."

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        """Each kind of ballot, its number and its percentage."""
        total = self.document["ballots"]
        kinds = (f"Prefer {self.a}", f"Prefer {self.b}", "Tied, or no opinion")
        numbers = (*self.votes, total - sum(self.votes))
        return [(k, n, f"{100 * n / total:.1f}") for k, n in zip(kinds, numbers, strict=True)]

    @property
    def chance(self) -> str:
        """That the first is truly the better, where the analysis has it."""
        truth = self.document.get("explanation", {}).get("truth")
        if not truth or not {self.a, self.b} <= set(truth["leaders"]):
            return ""
        i, j = map(truth["leaders"].index, (self.a, self.b))
        return rough(truth["pairs"][i][j])
