"""Warnings: where these ballots make a rule break a principle that voters expect to hold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np

from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.registry import RULES
from rules.results.kinds import Result
from rules.wording.prose import counted, listed

_GRAVEST_FIRST = (
    "no-preferences",
    "majority-winner-loses",
    "condorcet-winner-loses",
    "unsettled",
    "never-compared",
    "tie",
    "depends-on-unranked",
    "depends-on-phi",
    "spoiler",
    "rules-disagree",
    "cycle",
    "model-misfit",
    "lower-cycle",
)


@dataclass(frozen=True)
class Margin:
    """`over` is above `under` on `margin` more ballots than the reverse."""

    over: str
    under: str
    margin: int


@dataclass(frozen=True)
class PropertyWarning:
    """A finding with its evidence. `rule` is None if it concerns the ballots or several rules."""

    code: str
    rule: str | None
    message: str
    candidates: tuple[str, ...]
    margins: tuple[Margin, ...]


def check(tally: Tally, results: Mapping[str, Result], seats: int) -> tuple[PropertyWarning, ...]:
    """Every warning that applies, the gravest first."""
    if len(tally.candidates) == 1:
        return ()
    if not tally.wins.any():
        message = "No ballot prefers one candidate to another, so nobody is ahead."
        return (PropertyWarning("no-preferences", None, message, (), ()),)
    checks = (
        _majority_winner,
        _condorcet_winner,
        _unsettled,
        _uncompared,
        partial(_ties, seats=seats),
        _disagreement,
        partial(_cycle, seats=seats),
    )
    return tuple(warning for found in checks for warning in found(tally, results))


def importance(code: str) -> int:
    """A key that sorts warnings, the gravest first. One that is added elsewhere goes in front."""
    return _GRAVEST_FIRST.index(code) if code in _GRAVEST_FIRST else -1


def _passed_over(name: str, results: Mapping[str, Result]) -> Iterator[tuple[str, Result, str]]:
    """The rules under which a candidate cannot win, each with a clause that says who does."""
    for rule, result in results.items():
        if name not in result.winners:
            who = listed(result.winners, "and" if result.settled else "or")
            yield rule, result, f"{RULES[rule].label} prefers {who}"


def _majority_winner(tally: Tally, results: Mapping[str, Result]) -> Iterator[PropertyWarning]:
    firsts = int(tally.firsts.max())
    if 2 * firsts <= tally.ballots:
        return
    name = tally.candidates[tally.firsts.argmax()]
    for rule, result, choice in _passed_over(name, results):
        message = (
            f"{name} is ranked first on {firsts:,} of {counted(tally.ballots, 'ballot')}, "
            f"a majority, yet {choice}."
        )
        if tally.wins[tally.firsts.argmax()].max() < firsts:
            message += (
                " Unranked means no opinion, so a ballot says nothing of those it leaves out."
            )
        margins = tuple(_margin(tally, name, winner) for winner in result.winners)
        yield PropertyWarning(
            "majority-winner-loses", rule, message, (name, *result.winners), margins
        )


def _condorcet_winner(tally: Tally, results: Mapping[str, Result]) -> Iterator[PropertyWarning]:
    champion = majority.condorcet_winner(tally.margins)
    if champion is None:
        return
    name = tally.candidates[champion]
    for rule, result, choice in _passed_over(name, results):
        margins = tuple(_margin(tally, name, winner) for winner in result.winners)
        message = (
            f"{name} beats every other candidate head to head, yet {choice}. {_said(margins)}."
        )
        yield PropertyWarning(
            "condorcet-winner-loses", rule, message, (name, *result.winners), margins
        )


def _unsettled(tally: Tally, results: Mapping[str, Result]) -> Iterator[PropertyWarning]:
    for rule, result in results.items():
        if not result.settled:
            message = (
                f"{RULES[rule].label} has not settled who wins. "
                f"{listed(result.winners)} may still win."
            )
            yield PropertyWarning("unsettled", rule, message, result.winners, ())


def _uncompared(tally: Tally, results: Mapping[str, Result]) -> Iterator[PropertyWarning]:
    silent = tally.names(np.flatnonzero((tally.wins + tally.wins.T).sum(axis=1) == 0).tolist())
    names = tuple(n for n in silent if any(n in result.winners for result in results.values()))
    if names:
        message = (
            f"No ballot puts {listed(names, 'or')} above or below anyone. "
            "With no defeats, a candidate can come first without a single vote."
        )
        yield PropertyWarning("never-compared", None, message, names, ())


def _ties(tally: Tally, results: Mapping[str, Result], seats: int) -> Iterator[PropertyWarning]:
    ties: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for rule, result in results.items():
        if result.tied:
            left = seats - len(result.winners) + len(result.tied)
            ties.setdefault((_declared(tally, result.tied), left), []).append(RULES[rule].label)
    for (tied, left), labels in ties.items():
        margins = margins_among(tally, tied)
        prize = f" for {counted(left, 'seat')}" if seats > 1 else ""
        message = f"{listed(tied)} tie exactly{prize} under {listed(labels)}. {_said(margins)}."
        yield PropertyWarning("tie", None, message, tied, margins)


def _disagreement(tally: Tally, results: Mapping[str, Result]) -> Iterator[PropertyWarning]:
    choices: dict[tuple[str, ...], list[str]] = {}
    for rule, result in results.items():
        if result.settled:
            choices.setdefault(_declared(tally, result.winners), []).append(RULES[rule].label)
    if len(choices) > 1:
        names = tuple(dict.fromkeys(name for winners in choices for name in winners))
        disputed = tuple(n for n in names if not all(n in winners for winners in choices))
        margins = margins_among(tally, disputed if disputed[1:] else names)
        clauses = [f"{listed(winners)} by {listed(labels)}" for winners, labels in choices.items()]
        message = f"The rules choose differently: {'; '.join(clauses)}. {_said(margins)}."
        yield PropertyWarning("rules-disagree", None, message, names, margins)


def _cycle(tally: Tally, results: Mapping[str, Result], seats: int) -> Iterator[PropertyWarning]:
    involved = majority.on_cycles(tally.margins)
    if not involved:
        return
    strength = np.sign(tally.margins).sum(axis=1)
    start = max(involved, key=lambda c: strength[c])
    names = tally.names(majority.shortest_cycle(tally.margins, start) or [])
    margins = tuple(map(lambda a, b: _margin(tally, a, b), names, names[1:] + names[:1]))
    above = sum(map(len, takewhile(lambda tier: start not in tier, majority.tiers(tally.margins))))
    if not above:
        code, opening = "cycle", "Majorities run in a circle, so nobody beats everyone"
    elif above < seats:
        code, opening = "cycle", "Among those in reach of a seat, majorities run in a circle"
    else:
        code, opening = "lower-cycle", "Below the leaders, majorities run in a circle"
    yield PropertyWarning(code, None, f"{opening}: {_said(margins)}.", names, margins)


def _declared(tally: Tally, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=tally.candidates.index))


def _margin(tally: Tally, a: str, b: str) -> Margin:
    margin = int(tally.margins[tally.candidates.index(a), tally.candidates.index(b)])
    return Margin(a, b, margin) if margin >= 0 else Margin(b, a, -margin)


def margins_among(tally: Tally, names: tuple[str, ...]) -> tuple[Margin, ...]:
    """The margins among the first few of some candidates."""
    few = names[:4]
    return tuple(_margin(tally, a, b) for i, a in enumerate(few) for b in few[i + 1 :])


def _said(margins: tuple[Margin, ...]) -> str:
    return listed(
        [
            f"{m.over} beats {m.under} by {counted(m.margin, 'vote')}"
            if m.margin
            else f"{m.over} is level with {m.under}"
            for m in margins
        ]
    )
