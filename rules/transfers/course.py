"""One course of a count, told round by round."""

from collections.abc import Iterable, Sequence

from rules.budget import Budget
from rules.transfers import shortcuts
from rules.transfers.endings import Ending
from rules.transfers.positions import Position
from rules.transfers.rounds import Code, Round, Step


class Course:
    """The count in which each lot favours whoever comes earlier in `order`.

    Unless that order was `drawn`, it is only an example, and the rounds say so.
    """

    def __init__(self, names: Sequence[str], order: Sequence[int], drawn: bool) -> None:
        self._names = names
        self._luck = {candidate: -at for at, candidate in enumerate(order)}
        self._drawn = drawn
        self._excluded: list[int] = []
        self._steps: list[Step] = []
        self.rounds: list[Round] = []
        self.lots = 0
        self.winners: list[int] = []
        self.ranking = list(order)

    def follow(self, position: Position, budget: Budget) -> None:
        """Count to the end. `ranking` has the elected, then the rest by how long they lasted."""
        told = 0
        while True:
            budget.check()
            reached, told = position.elected[told:], len(position.elected)
            self._steps = []
            if reached and not position.setup.runoff:
                self._tell("quota", reached)
            after = self._next(position, budget)
            self._record(position)
            if after is None:
                return
            position = after

    def _next(self, position: Position, budget: Budget) -> Position | None:
        """The position after this round, or None if the count ends with it."""
        if ending := position.ending():
            self._end(position, ending)
            return None
        if givers := position.largest_surplus():
            giver = max(givers, key=self._luck.__getitem__)
            surplus = position.votes[giver] - position.setup.quota
            self._lot(givers)
            self._tell("surplus", [giver], position.setup.papers.shown(surplus))
            return position.without_surplus(giver)
        lowest = position.lowest()
        if lowest[1:]:
            if ending := shortcuts.deadlock(position, lowest):
                self._end(position, ending)
                return None
            if (leap := shortcuts.leap(position, lowest, budget)) and leap.exact:
                group = self._best_first(position, leap.group)
                self._excluded += reversed(group)
                self._tell("hopeless", group)
                return leap.position
        loser = min(lowest, key=self._luck.__getitem__)
        self._excluded.append(loser)
        level = [c for c in position.hopefuls if position.votes[c] == position.votes[loser]]
        self._lot(lowest)
        self._tell("excluded-earlier" if len(level) > len(lowest) == 1 else "excluded", [loser])
        return position.without([loser])

    def _end(self, position: Position, ending: Ending) -> None:
        pool = self._best_first(position, ending.pool)
        chosen = ending.elected.union(pool[: ending.left])
        order = [*position.elected, *self._best_first(position, position.continuing)]
        self.winners = [c for c in order if c in chosen]
        self.ranking = [*self.winners, *(c for c in order if c not in chosen)]
        self.ranking += reversed(self._excluded)
        self._lot(pool)
        self._tell("elected", self.winners)

    def _lot(self, level: list[int]) -> None:
        if level[1:]:
            self.lots += 1
            by_name = sorted(level, key=self._names.__getitem__)
            self._tell("lot" if self._drawn else "example-lot", by_name)

    def _best_first(self, position: Position, candidates: Iterable[int]) -> list[int]:
        return sorted(candidates, key=lambda c: (position.standing[c], self._luck[c]), reverse=True)

    def _tell(self, code: Code, candidates: Iterable[int], votes: float = 0) -> None:
        self._steps.append(Step(code, tuple(self._names[c] for c in candidates), votes))

    def _record(self, position: Position) -> None:
        papers = position.setup.papers
        votes = dict.fromkeys(position.elected, position.setup.quota) | dict(position.votes)
        self.rounds.append(
            Round(
                votes={self._names[c]: papers.shown(votes[c]) for c in sorted(votes)},
                exhausted=papers.shown(papers.valid * papers.one - sum(votes.values())),
                steps=tuple(self._steps),
            )
        )
