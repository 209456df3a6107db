import io

import numpy as np
import pytest

import rules
from rules.experiments import plots, polling
from rules.experiments.asymptotics import disagreements, winners
from rules.experiments.samplers import Sampler, mallows_chances
from rules.tournaments.games import Game
from rules.tournaments.urns import run
from tests.rules.profiles import random_margins, with_margins


def test_mallows_weighs_an_order_by_its_swaps():
    assert Sampler.mallows(3, 0.5).law * 21 == pytest.approx([8, 4, 4, 2, 2, 1])


def test_the_closed_form_for_a_pair_agrees_with_summing_over_orders():
    sampler = Sampler.mallows(6, 0.7)
    summed = np.tensordot(sampler.law, sampler.above, 1) + np.eye(6) / 2
    assert mallows_chances(6, 0.7) == pytest.approx(summed)


@pytest.mark.parametrize("phi", [0.1, 0.9])
def test_counting_profiles_together_agrees_with_the_rules(phi):
    sampler = Sampler.circle(phi)
    counts = sampler.counts(20, 60, np.random.default_rng(0))
    together = winners(sampler, counts)
    for row, own in enumerate(counts):
        outcome = rules.count(sampler.profile(own), phi=phi)
        for rule, result in outcome.results.items():
            found = outcome.tally.names(np.flatnonzero(together[rule][row]).tolist())
            assert set(found) == set(result.winners)


def test_g_and_kemeny_differ_as_the_paper_reports_while_the_exact_rules_converge():
    rows = list(disagreements("Condorcet", [100, 1000], 1500, seed=0))
    few, many = np.array([row.differ for row in rows]).reshape(2, 3, 3) / 1500
    assert many[:, 0] == pytest.approx([0.3, 0.3, 0.1], abs=0.04)
    assert (many[:, 1:] < 0.6 * few[:, 1:]).all()
    assert [row.differ[0] for row in disagreements("Mallows", [100], 2000, seed=0)][:2] == [0, 0]


def test_the_polls_short_sampler_is_near_the_exact_rule():
    margins = random_margins(1, 10, largest=2)
    exact = rules.count(with_margins(margins), ["fb1"], phi=0.5, unranked="ignored").results["fb1"]
    found = polling.chances_of_first(margins, 0.5, np.random.default_rng(0))
    assert found == pytest.approx(list(exact.probability.values()), abs=0.06)


def test_polls_start_near_guessing_and_end_right():
    for curve in polling.curves(10, 0.5, polls=60, most=2048, seed=0):
        assert curve.right[0] < 0.6 < 0.8 < curve.right[-1]


def test_the_comparisons_needed_are_interpolated():
    assert polling.Progression(10, "", (100, 400, 1600), (0.5, 0.85, 0.95)).needed == 800
    assert polling.Progression(10, "", (100, 400), (0.5, 0.85)).needed is None


def test_names_stay_text_in_a_figure():
    game = Game.of_majorities([r"$\oops$", "_b", "<c>"], [[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    figure = plots.urns([run(game, "two-draw", 100)])
    figure.savefig(file := io.StringIO(), format="svg")
    assert "<c>" not in file.getvalue()
    assert len(figure.axes[0].get_legend().texts) == 3
