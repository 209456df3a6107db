"""One course of a count, told round by round."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from rules.budget import Budget
from rules.prose import listed
from rules.transfers import shortcuts
from rules.transfers.stages import Ending, Stage


class Round(TypedDict):
    """The votes of those elected or continuing, the votes that nobody holds, and what follows."""

    votes: dict[str, float]
    exhausted: float
    action: str


class Course:
    """The count in which each lot favours whoever comes earlier in `order`.

    Unless that order was `drawn`, it is only an example, and the rounds say so.
    """

    def __init__(self, names: Sequence[str], order: Sequence[int], drawn: bool) -> None:
        self._names = names
        self._luck = {candidate: -at for at, candidate in enumerate(order)}
        self._drawn = drawn
        self._excluded: list[int] = []
        self.rounds: list[Round] = []
        self.lots = 0
        self.winners: list[int] = []
        self.ranking = list(order)

    def follow(self, stage: Stage, budget: Budget) -> None:
        """Count to the end. `ranking` has the elected, then the rest by how long they lasted."""
        told = 0
        while True:
            budget.check()
            reached, told = list(stage.elected[told:]), len(stage.elected)
            said, after = self._step(stage, budget)
            if reached and not stage.terms.runoff:
                verb = "reach" if reached[1:] else "reaches"
                said = f"{self._listed(reached)} {verb} the quota. {said}"
            self._record(stage, said)
            if after is None:
                return
            stage = after

    def _step(self, stage: Stage, budget: Budget) -> tuple[str, Stage | None]:
        if ending := stage.ending():
            return self._end(stage, ending), None
        if givers := stage.largest_surplus():
            giver = max(givers, key=self._luck.__getitem__)
            surplus = _figure(stage.terms.papers.shown(stage.votes[giver] - stage.terms.quota))
            said = f"{self._names[giver]}’s surplus of {surplus} is transferred."
            return self._lot(givers) + said, stage.without_surplus(giver)
        lowest = stage.lowest()
        if lowest[1:]:
            if ending := shortcuts.deadlock(stage, lowest):
                return self._end(stage, ending), None
            if (leap := shortcuts.leap(stage, lowest, budget)) and leap.exact:
                group = self._best_first(stage, leap.group)
                self._excluded += reversed(group)
                said = f"{self._listed(group)} are excluded, since none of them can catch up."
                return said, leap.stage
        loser = min(lowest, key=self._luck.__getitem__)
        self._excluded.append(loser)
        level = sum(stage.votes[c] == stage.votes[loser] for c in stage.hopefuls) > len(lowest)
        why = ", having had fewer votes in an earlier round" if level and not lowest[1:] else ""
        return f"{self._lot(lowest)}{self._names[loser]} is excluded{why}.", stage.without([loser])

    def _end(self, stage: Stage, ending: Ending) -> str:
        pool = self._best_first(stage, ending.pool)
        chosen = ending.elected.union(pool[: ending.left])
        order = [*stage.elected, *self._best_first(stage, stage.continuing)]
        self.winners = [c for c in order if c in chosen]
        self.ranking = [*self.winners, *(c for c in order if c not in chosen)]
        self.ranking += reversed(self._excluded)
        verb = "are" if self.winners[1:] else "is"
        return f"{self._lot(pool)}{self._listed(self.winners)} {verb} elected."

    def _lot(self, level: list[int]) -> str:
        if not level[1:]:
            return ""
        self.lots += 1
        who = self._listed(sorted(level, key=self._names.__getitem__))
        how = (
            "the lot decides." if self._drawn else "a lot would decide. Here is one way it can go."
        )
        return f"{who} have been level throughout, so {how} "

    def _best_first(self, stage: Stage, candidates: Iterable[int]) -> list[int]:
        return sorted(candidates, key=lambda c: (stage.standing[c], self._luck[c]), reverse=True)

    def _listed(self, candidates: list[int]) -> str:
        return listed([self._names[c] for c in candidates])

    def _record(self, stage: Stage, action: str) -> None:
        papers = stage.terms.papers
        votes = dict.fromkeys(stage.elected, stage.terms.quota) | dict(stage.votes)
        self.rounds.append(
            Round(
                votes={self._names[c]: papers.shown(votes[c]) for c in sorted(votes)},
                exhausted=papers.shown(papers.valid * papers.one - sum(votes.values())),
                action=action,
            )
        )


def _figure(votes: float) -> str:
    return f"{votes:,.5f}".rstrip("0").rstrip(".")
