"""The single transferable vote by the Scottish rules, and instant runoff, its one-seat form."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.errors import InputError
from rules.settings import Settings
from rules.transfers.branches import Branches
from rules.transfers.course import Course
from rules.transfers.endings import Ending, TooManyOutcomes, outcomes
from rules.transfers.papers import Papers, valid_ballots
from rules.transfers.positions import Position, Setup, droop_quota
from rules.transfers.result import Lots, TransferResult


def stv(
    tally: Tally, settings: Settings, budget: Budget, lot: Sequence[str] | None = None
) -> TransferResult:
    """Elect those who reach Droop's quota, passing on surpluses and the votes of the lowest.

    Surpluses move by the weighted inclusive Gregory method, to five decimals. Every lot is
    followed each way, unless `lot` gives all the candidates in a drawn order, the luckiest first.
    Scottish Local Government Elections Order 2007.
    """
    seated = frozenset(map(tally.candidates.index, settings.seated))
    return _count(tally, settings.seats, seated, False, budget, lot, settings.unfillable)


def irv(
    tally: Tally, settings: Settings, budget: Budget, lot: Sequence[str] | None = None
) -> TransferResult:
    """Exclude the lowest, one at a time, until someone has most of the votes still in play.

    Ties and `lot` are as in `stv`, which elects the same candidate to one seat.
    """
    return _count(tally, 1, frozenset(), True, budget, lot)


def _count(
    tally: Tally,
    seats: int,
    seated: frozenset[int],
    runoff: bool,
    budget: Budget,
    lot: Sequence[str] | None,
    unfillable: int = 0,
) -> TransferResult:
    names = tally.candidates
    if lot is not None and sorted(lot) != sorted(names):
        raise InputError("A lot must list every candidate once.")
    course = Course(names, [names.index(name) for name in lot or sorted(names)], lot is not None)
    quota = droop_quota(valid_ballots(tally.profile), seats + unfillable)
    branches: Branches | None = None

    def result(winners: frozenset[int], lots: Lots, settled: bool) -> TransferResult:
        ranking = sorted(course.ranking, key=lambda c: c not in winners)
        return TransferResult(
            winners=tally.names(ranking[: len(winners)]),
            settled=settled,
            ranking=tally.names(ranking),
            quota=quota,
            rounds=tuple(course.rounds),
            outcomes=(),
            lots=lots,
            runoff=runoff,
        )

    try:
        budget.report("transferring")
        setup = Setup(Papers(tally.profile, seats, budget), seats, seated, runoff, unfillable)
        first = Position.first(setup, len(names))
        branches = Branches(first, budget)
        course.follow(first, budget)
        in_doubt = course.lots and lot is None
        endings = branches.endings() if in_doubt else {Ending(frozenset(course.winners))}
        winners, tied, possible = _summed_up(endings, budget)
    except (OutOfTime, TooManyOutcomes) as stop:
        contenders = branches.contenders if branches else frozenset(range(len(names)))
        return result(
            contenders, "out-of-time" if isinstance(stop, OutOfTime) else "too-many", False
        )
    lots: Lots = "none"
    if course.lots:
        lots = "decide" if tied else "no-effect" if in_doubt else "drawn"
    course.ranking.sort(key=lambda c: c not in winners - tied)
    return replace(
        result(winners, lots, True),
        tied=tally.names([c for c in course.ranking if c in tied]),
        outcomes=tuple(sorted(tuple(sorted(names[c] for c in chosen)) for chosen in possible)),
    )


def _summed_up(
    endings: set[Ending], budget: Budget
) -> tuple[frozenset[int], frozenset[int], set[frozenset[int]]]:
    """Who is ever elected, who of them not always, and the sets, unless every choice is one."""
    if len(endings) == 1:
        (ending,) = endings
        return ending.elected | ending.pool, ending.pool, set()
    possible = outcomes(endings, budget)
    ever, always = frozenset.union(*possible), frozenset.intersection(*possible)
    left = len(next(iter(possible))) - len(always)
    any_choice = len(possible) == comb(len(ever - always), left)
    return ever, ever - always, set() if any_choice else possible
