from itertools import product

import numpy as np
import pytest

from rules import InputError
from rules.ballots import majority
from rules.tournaments.chain import after, stationary
from rules.tournaments.strategy import optimal_strategy
from tests.rules.profiles import random_margins

seeds = pytest.mark.parametrize("seed", range(12))


def game(seed):
    """A tournament that may have ties, or for odd seeds a table of margins, and a sampling law."""
    margins = random_margins(seed, 5, largest=4)
    return margins / 4 if seed % 2 else np.sign(margins), np.random.default_rng(seed).dirichlet(
        [1] * 5
    )


def enumerated(payoffs, p, draws):
    law = np.zeros(len(p))
    for drawn in product(range(len(p)), repeat=draws):
        for upsets in product([False, True], repeat=draws - 1):
            holder, chance = drawn[0], np.prod(p[list(drawn)])
            for challenger, upset in zip(drawn[1:], upsets, strict=True):
                winner, loser = (challenger, holder) if upset else (holder, challenger)
                holder, chance = winner, chance * (1 + payoffs[winner, loser]) / 2
            law[holder] += chance
    return law


@seeds
def test_the_closed_forms_for_two_and_three_draws_agree_with_enumeration(seed):
    payoffs, p = game(seed)
    g = payoffs @ p
    closed = {1: p, 2: p * (1 + g), 3: p * (1 + 3 * g / 2 + g**2 / 2 + payoffs @ (p * g) / 2)}
    for draws, law in closed.items():
        assert enumerated(payoffs, p, draws) == pytest.approx(law)
        assert after(payoffs, p, draws) == pytest.approx(law)


@seeds
def test_the_optimal_strategy_is_a_fixed_point(seed):
    payoffs, _ = game(seed)
    best = optimal_strategy((4 * payoffs).astype(np.int64)).weights
    for law in (after(payoffs, best, 2), after(payoffs, best, 3), stationary(payoffs, best)):
        assert law == pytest.approx(best, abs=1e-12)


@seeds
def test_the_stationary_law_is_the_limit(seed):
    payoffs, p = game(seed)
    assert stationary(payoffs, p) == pytest.approx(after(payoffs, p, 10**5), abs=1e-9)


def test_the_stationary_law_lives_on_the_top_cycle_of_those_drawn():
    sizes = set()
    for seed in range(100):
        payoffs = np.sign(random_margins(seed, 6, largest=9))
        drawn = np.arange(seed % 3, 6)
        top = drawn[majority.tiers(payoffs[np.ix_(drawn, drawn)])[0]]
        law = stationary(payoffs, np.arange(6) >= drawn[0])
        assert np.flatnonzero(law).tolist() == top.tolist()
        sizes.add(len(top))
    assert sizes >= {1, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("payoffs", "p"),
    [([[0, 2], [-2, 0]], [1, 1]), ([[0, 1], [1, 0]], [1, 1]), ([[0]], [1, 1]), ([[0]], [0])],
)
def test_payoffs_and_laws_that_make_no_sense_are_refused(payoffs, p):
    with pytest.raises(InputError):
        stationary(payoffs, p)
