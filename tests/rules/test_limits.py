"""The limits of time and memory, by counting looks at the budget and by a clock that is set."""

import math
import random
import threading
import tracemalloc
from collections import Counter
from itertools import count, permutations

import numpy as np
import pytest

import rules
from rules import InputError, Profile, Tally
from rules.ballots import majority
from rules.ballots.no_opinion import among, parts
from rules.bayes.condorcet import Condorcet
from rules.budget import Budget, OutOfTime
from rules.counts import consistency, memory, progress
from rules.framework.beliefs import UNIFORM, Noise
from rules.methods.fb2 import fb2
from rules.settings import Settings
from rules.solvers.kemeny import local_search, relaxation
from rules.solvers.mallows import symmetry
from rules.solvers.numerics.products import times
from rules.solvers.numerics.quadrature import integrate
from rules.stv import stv
from tests.rules.budgets import Rationed
from tests.rules.profiles import (
    names,
    noisy_profile,
    random_margins,
    random_ranking,
    rotations,
    typed,
    with_edges,
)


@pytest.fixture
def tick(monkeypatch):
    """Sets the clock to move on by some seconds each time that it is read."""

    def set_clock(seconds):
        readings = count(0, seconds)
        for module in ("rules.budget", "rules.counts.run"):
            monkeypatch.setattr(f"{module}.clock", lambda: next(readings))

    return set_clock


def test_a_paced_loop_has_every_item_and_stops_soon_after_time_runs_out():
    assert list(Budget().paced(range(1_234))) == list(range(1_234))
    seen = []
    with pytest.raises(OutOfTime):
        seen.extend(Rationed(1).paced(count()))
    assert len(seen) == 1_000


@pytest.mark.parametrize("rule", rules.RULES)
def test_a_rule_that_is_cut_short_at_any_point_rules_out_no_winner(rule, tick):
    profile = noisy_profile(3, 7, 6, noise=9)
    tally, decide = Tally.of(profile), rules.RULES[rule].decide
    whole = decide(tally, Settings(), Budget())
    for limit in (0.5, 2.5, 5.5, 12.5, 40.5):
        tick(1)
        cut = decide(tally, Settings(), Budget(limit))
        assert set(cut.winners) >= set(whole.winners)
        assert not cut.settled or set(cut.winners) == set(whole.winners)


def test_learning_phi_for_fb2_stops_at_the_limit_and_claims_nothing(tick):
    tally = Tally.of(typed("ABC", "5: A B C", "4: B C A", "3: C A B"))
    tick(1)
    result = fb2(tally, Settings(), Budget(0.5))
    assert (result.method, result.error, result.final) == ("unfinished", 1, False)
    assert not list(result.differences(fb2(tally, Settings(), Budget()), tally, 1))


def test_the_residues_of_fb2_stop_with_the_count():
    with pytest.raises(OutOfTime):
        Condorcet(Tally.of(rotations(5)), Rationed(0)).residues([0, 1], 2, 101)


def test_a_transfer_count_stops_while_it_sorts_papers_and_still_knows_its_quota():
    counts = {tuple((c,) for c in order): 1 for order in permutations(range(7))}
    tally = Tally.of(Profile(names(7), counts | {(): 5, (tuple(range(7)),): 5}))
    result = stv(tally, Settings(seats=2), Rationed(0))
    assert (result.lots, result.rounds, len(result.winners)) == ("out-of-time", (), 7)
    assert result.quota == 5_040 // 3 + 1


def test_long_steps_look_at_the_budget_as_they_go(monkeypatch):
    monkeypatch.setattr(relaxation, "_STEPS_PER_CALL", 1)
    monkeypatch.setattr(local_search, "_MOVES_PER_STEP", 80**2)
    margins, order = random_margins(0, 80), np.arange(80)
    ring = Tally.of(with_edges(80, {(c, (c + 1) % 80): 1 for c in range(80)}), "ignored").margins
    steps = {
        20: relaxation.Relaxation(margins).tighten,
        3: lambda budget: local_search.improved(margins, order, 0, 0, budget),
        80: lambda budget: majority.dominance(margins, order.tolist(), budget),
        40: lambda budget: symmetry.are_symmetric(ring, [0, 1], budget),
        2: lambda budget: times(margins, order.astype(object), budget),
    }
    for looks, step in steps.items():
        step(budget := Rationed())
        assert budget.looks >= looks


def test_a_round_of_cuts_that_is_cut_short_still_gives_a_true_bound(monkeypatch):
    monkeypatch.setattr(relaxation, "_STEPS_PER_CALL", 1)
    margins = random_margins(1, 7)
    least = min(local_search.cost_of(margins, np.array(o)) for o in permutations(range(7)))
    relaxed = relaxation.Relaxation(margins)
    for looks in range(22):
        relaxed.tighten(Rationed(looks))
        assert relaxed.least <= least


def test_many_sharp_integrals_take_memory_for_little_more_than_their_panels():
    peaks = np.geomspace(0.01, 1, 1_000)[:, None]
    tracemalloc.start()
    found = integrate(lambda t: (0 * t, -1e5 * np.log(t / peaks) ** 2), Budget())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    expected = np.log(peaks * math.sqrt(math.pi / 1e5)) - peaks
    assert found.logs + found.shift == pytest.approx(expected.ravel(), abs=1e-4)
    assert peak < 7 * len(peaks) * len(found.thetas) / 16 * 8  # Seven tables of all by all.


def test_phi_is_learned_from_a_likelihood_however_small():
    noise = Noise.of(None, lambda t: -1e13 - 1e4 * (t - 1) ** 2, UNIFORM, Budget())
    assert noise.mean == pytest.approx(math.exp(-1), abs=0.01)


@pytest.mark.parametrize("unranked", ["last", "ignored"])
def test_long_and_short_ballots_are_tallied_alike(unranked):
    rng, m, counts = random.Random(0), 50, Counter()
    for _ in range(60):
        ranking = random_ranking(rng, m)
        rest = set(range(m)).difference(*ranking)
        if rng.random() < 0.4:
            ranking = among(ranking, rng.sample(sorted(rest), len(rest) // 2), m)
        counts[ranking] += rng.choice([1, 1_500_000])
    wins = np.zeros((m, m), int)
    for ballot, times_cast in counts.items():
        places, rest = parts(ballot)
        if unranked == "last":
            places = (*places, set(range(m)).difference(*places) if rest is None else rest)
        for at, place in enumerate(places):
            wins[np.ix_(list(place), [c for lower in places[at + 1 :] for c in lower])] += (
                times_cast
            )
    assert (Tally.of(Profile(names(m), counts), unranked).wins == wins).all()


def test_a_tally_far_beyond_the_limit_is_refused(monkeypatch, tick):
    monkeypatch.setattr("rules.ballots.tally._BATCH_CELLS", 30)
    tick(1)
    with pytest.raises(InputError, match=r"too many different rankings \(30\)"):
        rules.count(rotations(30), ["g"], time_limit=1)


def test_the_tally_uses_up_the_time_of_the_rules(monkeypatch, tick):
    given = []
    monkeypatch.setattr("rules.counts.run.Budget", lambda s: given.append(s) or Budget(s))
    tick(1)
    rules.count(rotations(3), ["g"], time_limit=60)
    assert given[-1] == 58


def test_a_count_can_be_cancelled_during_its_tally(monkeypatch):
    watching, stages = threading.Event(), []
    flattened = rules.ballots.tally.flattened

    def without_end(profile):
        while profile.counts:
            yield next(flattened(profile))
            watching.wait()

    def cancel(seen):
        stages.append((seen.at.code, dict(seen.so_far.results)))
        watching.set()
        raise KeyboardInterrupt

    Tally.of(rotations(3))  # So that nothing is being compiled.
    monkeypatch.setattr(progress, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr("rules.ballots.tally.flattened", without_end)
    with pytest.raises(KeyboardInterrupt):
        rules.count(rotations(3), watch=cancel)
    assert stages == [("tallying", {})]


def test_parts_are_not_taken_up_after_the_limit(tick):
    part = typed("AB", "1: A B")
    whole = rules.count(typed("AB", "9: A B"), ["g"], time_limit=3)
    tick(1)
    assert [warning.code for warning in consistency.check([part] * 9, whole)] == [
        "consistency-unknown"
    ]


@pytest.mark.parametrize(("start", "allowed"), [(0.2, 1.85), (10, 11.45)])
def test_memory_is_guarded_with_room_for_a_process_that_is_large_already(
    monkeypatch, start, allowed
):
    readings = (int(size * 2**30) for size in (start, allowed, allowed + 0.1))
    monkeypatch.setattr(memory, "resident_bytes", lambda: next(readings))
    guard = memory.MemoryGuard()
    guard.check()
    guard.check()
    with pytest.raises(InputError, match="more memory than the limit of 2 GiB"):
        guard.check()


def test_a_count_that_outgrows_the_memory_is_stopped_and_refused(monkeypatch):
    readings = count(memory.resident_bytes(), 2**30)
    monkeypatch.setattr(memory, "resident_bytes", lambda: next(readings))
    monkeypatch.setattr(progress, "WATCH_SECONDS", 0.01)
    with pytest.raises(InputError, match="more memory"):
        rules.count(rotations(60), ["stv"], seats=7, time_limit=600)
