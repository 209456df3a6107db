"""Any two candidates, head to head."""

from dataclasses import dataclass

from rules.election.outcome import ContestOutcome
from rules.prose.numbers import rough, share
from rules.prose.words import counted
from rules.registry import model_for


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
        if not self.compared and self.outcome.qualities:  # They may have been called a tie.
            return f"Nobody put {self.a} above {self.b}, or the reverse."
        if not self.compared:
            return f"Nobody compared {self.a} with {self.b}."
        if not margin:
            return f"{ahead} and {behind} are level."
        if self.outcome.qualities:
            return f"{ahead} beats {behind} by {max(self.votes):,} to {min(self.votes):,}."
        return f"{ahead} beats {behind} by {counted(abs(margin), 'vote')}."

    @property
    def bars(self) -> list[tuple[str, int, str]]:
        """Each kind of ballot, its number and its percentage."""
        count = self.outcome.count
        rows = list(zip((f"Prefer {self.a}", f"Prefer {self.b}"), self.votes, strict=True))
        if not self.outcome.rule.is_judging(count.settings.unranked):  # Most never saw the two.
            rows.append(("Tied, or no opinion", count.ballots - sum(self.votes)))
        total = sum(number for _, number in rows) or 1
        return [(kind, number, share(number / total)) for kind, number in rows]

    @property
    def assumption(self) -> str:
        """That of the model behind `chance`."""
        return model_for(self.outcome.count.rule)[1].assumption

    @property
    def chance(self) -> str:
        """That the first is truly the better, where the analysis has it."""
        truth = self.outcome.explanation and self.outcome.explanation.truth
        if not truth or not {self.a, self.b} <= set(truth.leaders):
            return ""
        i, j = map(truth.leaders.index, (self.a, self.b))
        return rough(truth.pairs[i][j])
