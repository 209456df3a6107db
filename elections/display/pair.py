"""Any two candidates, head to head."""

from dataclasses import dataclass

from rules.election.outcome import ContestOutcome
from rules.prose.numbers import rough, share
from rules.prose.words import counted


@dataclass(frozen=True)
class Pair:
    outcome: ContestOutcome
    a: str
    b: str

    @property
    def votes(self) -> tuple[int, int]:
        count = self.outcome.count
        return count.preferring(self.a, self.b), count.preferring(self.b, self.a)

    @property
    def compared(self) -> bool:
        """Whether any ballot prefers one to the other."""
        return any(self.votes)

    @property
    def answer(self) -> str:
        margin = self.votes[0] - self.votes[1]
        ahead, behind = (self.a, self.b) if margin >= 0 else (self.b, self.a)
        if not self.compared:
            return f"Nobody compared {self.a} with {self.b}."
        if not margin:
            return f"{ahead} and {behind} are level."
        return f"{ahead} beats {behind} by {counted(abs(margin), 'vote')}."

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        """Each kind of ballot, its number and its percentage."""
        total = self.outcome.count.ballots
        kinds = (f"Prefer {self.a}", f"Prefer {self.b}", "Tied, or no opinion")
        numbers = (*self.votes, total - sum(self.votes))
        return [(k, n, share(n / total)) for k, n in zip(kinds, numbers, strict=True)]

    @property
    def chance(self) -> str:
        """That the first is truly the better, where the analysis has it."""
        truth = self.outcome.explanation and self.outcome.explanation.truth
        if not truth or not {self.a, self.b} <= set(truth.leaders):
            return ""
        i, j = map(truth.leaders.index, (self.a, self.b))
        return rough(truth.pairs[i][j])
