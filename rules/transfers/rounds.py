"""One course of a count, told round by round."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from rules.budget import Budget
from rules.transfers import shortcuts
from rules.transfers.positions import Ending, Position
from rules.wording.prose import listed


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

    def follow(self, position: Position, budget: Budget) -> None:
        """Count to the end. `ranking` has the elected, then the rest by how long they lasted."""
        told = 0
        while True:
            budget.check()
            reached, told = list(position.elected[told:]), len(position.elected)
            said, after = self._step(position, budget)
            if reached and not position.setup.runoff:
                verb = "reach" if reached[1:] else "reaches"
                said = f"{self._listed(reached)} {verb} the quota. {said}"
            self._record(position, said)
            if after is None:
                return
            position = after

    def _step(self, position: Position, budget: Budget) -> tuple[str, Position | None]:
        if ending := position.ending():
            return self._end(position, ending), None
        if givers := position.largest_surplus():
            giver = max(givers, key=self._luck.__getitem__)
            surplus = _figure(
                position.setup.papers.shown(position.votes[giver] - position.setup.quota)
            )
            said = f"{self._names[giver]}’s surplus of {surplus} is transferred."
            return self._lot(givers) + said, position.without_surplus(giver)
        lowest = position.lowest()
        if lowest[1:]:
            if ending := shortcuts.deadlock(position, lowest):
                return self._end(position, ending), None
            if (leap := shortcuts.leap(position, lowest, budget)) and leap.exact:
                group = self._best_first(position, leap.group)
                self._excluded += reversed(group)
                said = f"{self._listed(group)} are excluded, since none of them can catch up."
                return said, leap.position
        loser = min(lowest, key=self._luck.__getitem__)
        self._excluded.append(loser)
        level = sum(position.votes[c] == position.votes[loser] for c in position.hopefuls) > len(
            lowest
        )
        why = ", having had fewer votes in an earlier round" if level and not lowest[1:] else ""
        return f"{self._lot(lowest)}{self._names[loser]} is excluded{why}.", position.without(
            [loser]
        )

    def _end(self, position: Position, ending: Ending) -> str:
        pool = self._best_first(position, ending.pool)
        chosen = ending.elected.union(pool[: ending.left])
        order = [*position.elected, *self._best_first(position, position.continuing)]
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

    def _best_first(self, position: Position, candidates: Iterable[int]) -> list[int]:
        return sorted(candidates, key=lambda c: (position.standing[c], self._luck[c]), reverse=True)

    def _listed(self, candidates: list[int]) -> str:
        return listed([self._names[c] for c in candidates])

    def _record(self, position: Position, action: str) -> None:
        papers = position.setup.papers
        votes = dict.fromkeys(position.elected, position.setup.quota) | dict(position.votes)
        self.rounds.append(
            Round(
                votes={self._names[c]: papers.shown(votes[c]) for c in sorted(votes)},
                exhausted=papers.shown(papers.valid * papers.one - sum(votes.values())),
                action=action,
            )
        )


def _figure(votes: float) -> str:
    return f"{votes:,.5f}".rstrip("0").rstrip(".")
