"""The urns against plain Python, and the tournament rules on hundreds of candidates."""

import random
from functools import partial
from pathlib import Path

import numpy as np

import rules
from benchmarks.measuring import heading, profiles, row, timed
from rules.budget import Budget
from rules.settings import Settings
from rules.tournaments.games import Game
from rules.tournaments.urns import URNS, run


def _circle(size: int) -> Game:
    gaps = (np.arange(size) - np.arange(size)[:, None]) % size
    wins = ((gaps > 0) & (gaps <= size // 2)).astype(int)
    return Game.of_majorities(list(map(str, range(size))), wins - wins.T)


def _plain_stationary(chances: list[list[float]], balls: list[int]) -> list[float]:
    """The elimination that the kernel does."""
    size = len(balls)
    flows = [[balls[y] * chances[y][x] for y in range(size)] for x in range(size)]
    for k in range(size - 1, 0, -1):
        last = flows[k][:k]
        leaving = sum(last)
        for own in flows[:k]:
            own[k] = through = own[k] / leaving
            own[:k] = [flow + through * onward for flow, onward in zip(own, last, strict=False)]
    law = [1.0]
    for k in range(1, size):
        law.append(sum(law[x] * flows[x][k] for x in range(k)))
    return law


def _plain(game: Game, urn: str, steps: int) -> None:
    chances, rng = game.chances.tolist(), random.Random(0)
    balls, colours = [1] * len(chances), range(len(chances))
    draws = 2 + URNS.index(urn)
    for _ in range(steps):
        if urn == "fast":
            (holder,) = rng.choices(colours, _plain_stationary(chances, balls))
        else:
            holder, *challengers = rng.choices(colours, balls, k=draws)
            for challenger in challengers:
                if rng.random() < chances[challenger][holder]:
                    holder = challenger
        balls[holder] += 1


def urns(folder: Path) -> None:
    """Steps a second on a cycle, each the median of seven turns. The folder is not used."""
    heading("Urn", "Candidates", "Compiled, steps/s", "Plain Python, steps/s", "Ratio")
    for size in (3, 9, 49):
        game = _circle(size)
        for urn in URNS:
            steps = 100_000 if urn != "fast" else max(20, 300_000 // size**3)
            ours, plain = partial(run, game, urn, 50 * steps), partial(_plain, game, urn, steps)
            run(game, urn, 1)
            seconds = np.median([(timed(ours)[0] / 50, timed(plain)[0]) for _ in range(7)], axis=0)
            rates = (f"{steps / each:,.0f}" for each in seconds)
            row(urn, size, *rates, round(seconds[1] / seconds[0]))


def _pairwise(upper: np.ndarray) -> rules.Tally:
    margins = np.triu(upper, 1) - np.triu(upper, 1).T
    counts = {((a,), (b,)): int(margins[a, b]) for a, b in np.argwhere(margins > 0).tolist()}
    return rules.Tally.of(rules.Profile(tuple(map(str, range(len(upper)))), counts), "ignored")


def solutions(folder: Path) -> None:
    """Seconds for each rule, on made-up margins and on the files of 200 candidates or more."""
    rng, square = np.random.default_rng(0), (250, 250)
    tallies = {
        "Random tournament": _pairwise(rng.choice([-1, 1], square)),
        "Random margins up to 1,000": _pairwise(rng.integers(-1000, 1001, square)),
        "97% of pairs tied": _pairwise(rng.choice([-1, 0, 1], square, p=[0.015, 0.97, 0.015])),
        "A cycle of twins": _pairwise(np.kron(_circle(125).margins, np.ones((2, 2), int))),
        "Large random tournament": _pairwise(rng.choice([-1, 1], (1000, 1000))),
    } | {name: rules.Tally.of(profile) for name, profile in profiles(folder, 200, 1000)}
    chosen = ("top-cycle", "bipartisan", "maximal-lottery", "markov")
    heading("Margins", "Candidates", *chosen)
    for name, tally in tallies.items():
        counts = (partial(rules.RULES[r].decide, tally, Settings(), Budget()) for r in chosen)
        row(name, len(tally.candidates), *(timed(count, repeats=3)[0] for count in counts))
