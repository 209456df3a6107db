"""Finding where these ballots make a rule break a principle that voters expect to hold."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import takewhile

import numpy as np

from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.counts import warning_kinds as kinds
from rules.counts.warnings import PropertyWarning, Warnings, margin_between, margins_among
from rules.results.qualities import QualityResult
from rules.results.result import Result

Found = Iterator[PropertyWarning]


def check(tally: Tally, results: Mapping[str, Result], seats: int) -> Warnings:
    """Every warning that applies, the gravest first."""
    if len(tally.candidates) == 1:
        return Warnings()
    if not tally.wins.any():
        return Warnings([PropertyWarning.of(kinds.NoPreferences())])
    # Where each ballot has only a few candidates, majorities turn on who was shown with whom. A
    # model of qualities allows for that, and so is not held to them.
    held = {
        rule: result
        for rule, result in results.items()
        if not (isinstance(result, QualityResult) and tally.is_sparse)
    }
    return Warnings.gravest_first(
        [
            *_majority_winner(tally, held),
            *_condorcet_winner(tally, held),
            *_unsettled(results),
            *_uncompared(tally, results),
            *_ties(tally, results, seats),
            *_disagreement(tally, results),
            *(_cycle(tally, seats) if held or not results else ()),
        ]
    )


def _passed_over(
    favourite: int,
    tally: Tally,
    results: Mapping[str, Result],
    kind: Callable[[bool], kinds.PassedOver],
) -> Found:
    """A warning for each rule under which a candidate cannot win."""
    name = tally.candidates[favourite]
    for rule, result in results.items():
        if name not in result.winners:
            margins = tuple(margin_between(tally, name, winner) for winner in result.winners)
            yield PropertyWarning.of(kind(result.settled), rule, (name, *result.winners), margins)


def _majority_winner(tally: Tally, results: Mapping[str, Result]) -> Found:
    favourite, firsts = int(tally.firsts.argmax()), int(tally.firsts.max())
    if 2 * firsts > tally.ballots:
        silent = bool(tally.wins[favourite].max() < firsts)
        kind = partial(
            kinds.MajorityWinnerLoses, firsts=firsts, ballots=tally.ballots, no_opinion=silent
        )
        yield from _passed_over(favourite, tally, results, kind)


def _condorcet_winner(tally: Tally, results: Mapping[str, Result]) -> Found:
    champion = majority.condorcet_winner(tally.margins)
    if champion is not None:
        yield from _passed_over(champion, tally, results, kinds.CondorcetWinnerLoses)


def _unsettled(results: Mapping[str, Result]) -> Found:
    for rule, result in results.items():
        if not result.settled:
            yield PropertyWarning.of(kinds.Unsettled(), rule, result.winners)


def _uncompared(tally: Tally, results: Mapping[str, Result]) -> Found:
    silent = tally.names(np.flatnonzero((tally.wins + tally.wins.T).sum(axis=1) == 0).tolist())
    names = tuple(n for n in silent if any(n in result.winners for result in results.values()))
    if names:
        yield PropertyWarning.of(kinds.NeverCompared(), None, names)


def _ties(tally: Tally, results: Mapping[str, Result], seats: int) -> Found:
    ties: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for rule, result in results.items():
        if result.tied:
            left = seats - len(result.outright)
            ties.setdefault((_as_declared(tally, result.tied), left), []).append(rule)
    for (tied, left), rules in ties.items():
        tie = kinds.Tie(tuple(rules), left if seats > 1 else None)
        yield PropertyWarning.of(tie, None, tied, margins_among(tally, tied))


def _disagreement(tally: Tally, results: Mapping[str, Result]) -> Found:
    chosen: dict[tuple[str, ...], list[str]] = {}
    for rule, result in results.items():
        if result.settled:
            chosen.setdefault(_as_declared(tally, result.winners), []).append(rule)
    if len(chosen) > 1:
        names = tuple(dict.fromkeys(name for winners in chosen for name in winners))
        disputed = tuple(n for n in names if not all(n in winners for winners in chosen))
        margins = margins_among(tally, disputed if len(disputed) > 1 else names)
        choices = tuple(kinds.Choice(winners, tuple(rules)) for winners, rules in chosen.items())
        yield PropertyWarning.of(kinds.RulesDisagree(choices), None, names, margins)


def _cycle(tally: Tally, seats: int) -> Found:
    """The shortest circle through the strongest candidate who is on one."""
    involved = majority.on_cycles(tally.margins)
    if not involved:
        return
    strength = np.sign(tally.margins).sum(axis=1)
    start = max(involved, key=lambda c: strength[c])
    names = tally.names(majority.shortest_cycle(tally.margins, start) or [])
    margins = tuple(map(partial(margin_between, tally), names, names[1:] + names[:1]))
    above = sum(map(len, takewhile(lambda tier: start not in tier, majority.tiers(tally.margins))))
    kind = kinds.CycleAtSeats(at_top=not above) if above < seats else kinds.LowerCycle()
    yield PropertyWarning.of(kind, None, names, margins)


def _as_declared(tally: Tally, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=tally.candidates.index))
