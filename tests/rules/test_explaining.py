import json
from dataclasses import replace

import numpy as np
import pytest

import rules
from rules.analyses.stability import stability
from rules.ballots.marks import NO_OPINION
from rules.bayes.mallows import methods
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget, OutOfTime
from rules.counts.report import Report
from rules.documents import parse
from rules.election import analysis
from rules.models import curve, fit
from tests.rules.profiles import mallows_profile, noisy_profile, typed
from tests.rules.test_large_kemeny import Checks

YOUNG = typed("ABC", "13: A C B", "10: A B C", "13: B C A", "6: B A C", "18: C B A")
NARROW = typed("ABCDEF", "6: A B C D E F", "4: B C D E F A")


def explained(profile, rule="fb1", others=(), **settings):
    outcome = rules.count(profile, [rule, *others], **settings)
    return rules.explain(outcome, rule, time_limit=600).added_to(outcome.document())


def messages(document):
    return {warning["code"]: warning["message"] for warning in document["warnings"]}


def test_stability_that_is_cut_short_says_so():
    outcome = rules.count(YOUNG, ["g"])
    cut, whole = (stability(outcome, "g", budget) for budget in (Checks(8), Budget()))
    assert 0 < cut.reweightings < whole.reweightings
    assert (cut.complete, whole.complete) == (False, True)
    assert rules.explain(outcome, "g", known=cut).unfinished == ("stability",)


def fit_of(profile, unranked="last"):
    outcome = rules.count(profile, ["fb1"], unranked=unranked)
    result = outcome.results["fb1"]
    order = np.array([profile.candidates.index(name) for name in result.ranking])
    return fit.fit(outcome.tally, outcome.settings, order, result.phi, Budget())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("m", "ballots", "phi", "kept"), [(4, 2000, 0.7, 4), (10, 40, 0.5, 10), (6, 300, 0.8, 2)]
)
def test_the_model_fits_ballots_that_are_drawn_from_it(seed, m, ballots, phi, kept):
    assert fit_of(mallows_profile(seed, m, ballots, phi, kept)).fits


def test_simulated_ballots_follow_the_model_among_those_compared():
    levels = np.tile(np.array([[0], [NO_OPINION], [1], [2]], np.int16), 100)
    drawn = fit._simulated(levels, 0.5, 200, np.random.default_rng(0)).reshape(4, -1).T
    assert (drawn[:, 1] == NO_OPINION).all()
    _, times = np.unique(drawn[:, [0, 2, 3]], axis=0, return_counts=True)
    assert times / 20_000 == pytest.approx(np.array([8, 4, 4, 2, 2, 1]) / 21, abs=0.01)


def test_camps_in_a_close_race_are_a_misfit():
    document = explained(typed("ABCD", "52: A B C D", "48: D C B A"))
    assert "Voters fall into camps" in messages(document)["model-misfit"]


def test_a_landslide_is_quiet_even_where_the_model_does_not_fit():
    document = explained(typed("ABCD", "80: A", "20: D C B A"), others=["kemeny", "irv"])
    assert not document["explanation"]["fit"]["fits"]
    assert document["explanation"]["other_reading"]["winners"] == ["D"]
    assert document["warnings"] == []
    sure = rules.confidence(document, "fb1")
    assert (sure.percent, sure.grade, sure.value < 1) == ("over 99%", "clear", True)


@pytest.mark.parametrize("rule", ["fb1", "fb2"])
def test_the_curve_is_the_rule_at_each_phi_and_finds_where_the_winner_changes(rule):
    found = explained(NARROW, rule)["explanation"]["curve"]
    first, second = found["stretches"]
    assert (first["winners"], second["winners"], first["high"]) == (["A"], ["B"], second["low"])

    def at(phi):
        return rules.count(NARROW, [rule], phi=phi).results[rule]

    assert [at(first["high"] + step).winners for step in (-1e-4, 1e-4)] == [("A",), ("B",)]
    rows = [at(phi).probability for phi in found["phi"]]
    assert found["probability"]["B"] == pytest.approx([row["B"] for row in rows])
    regrets = {name: max(max(row.values()) - row[name] for row in rows) for name in "ABCDEF"}
    assert found["least_regret"] == [min(regrets, key=regrets.get)]
    assert found["regret"] == pytest.approx(min(regrets.values()))


def test_a_sampled_curve_is_within_its_error(monkeypatch):
    outcome = rules.count(noisy_profile(0, 9, 5, 3), ["fb1"], seats=2)

    def across_phi(tally, seats):
        return methods.across_phi(Mallows(tally), seats, Budget())

    counted = "fb1", outcome.tally, outcome.settings
    arguments = *counted, np.arange(9), (0.5, 0.7), 9, across_phi, Budget()
    monkeypatch.setattr(curve, "_POINTS", 5)
    exact = curve.curve(*arguments)
    monkeypatch.setattr(methods.Task, "is_exact", lambda task, candidates: False)
    found = curve.curve(*arguments)
    for name in exact.probability.keys() & found.probability.keys() | {"c0"}:
        assert found.probability[name] == pytest.approx(exact.probability[name], abs=found.error)
    assert 0 < found.error < 0.05


def test_a_winner_who_depends_on_phi_is_reported_with_the_range():
    assert messages(explained(YOUNG, phi=0.5))["depends-on-phi"].endswith(
        "Most likely best (f_B¹) would elect B, not C."
    )


def test_a_winner_who_depends_on_the_reading_of_unranked_is_reported():
    assert messages(explained(typed("ABC", "5: A", "4: B A C"), "kemeny")) == {
        "depends-on-unranked": "If unranked candidates were left out of every comparison, "
        "Closest ranking (Kemeny) would elect B, not A."
    }


def test_a_spoiler_is_named_with_the_margins():
    document = explained(typed("ABC", "8: A B C", "7: C B A", "5: B A C"), "irv")
    warning = next(w for w in document["warnings"] if w["code"] == "spoiler")
    assert warning["message"] == (
        "If C, who lost, had not stood, Instant runoff (IRV) would elect B, not A."
    )
    assert {"over": "B", "under": "A", "margin": 4} in warning["margins"]
    assert [w["code"] for w in document["warnings"]][:2] == ["condorcet-winner-loses", "spoiler"]


def test_the_document_is_plain_json_and_the_same_each_time_in_any_order_of_ballots():
    document = explained(YOUNG, others=["kemeny", "stv"])
    backwards = replace(YOUNG, counts=dict(reversed(YOUNG.counts.items())))
    assert json.loads(json.dumps(document, allow_nan=False)) == document
    assert explained(backwards, others=["kemeny", "stv"]) == document
    assert all(0 < result["stability"] < 1 for result in document["results"].values())
    assert parse(Report, document).results == rules.count(YOUNG, ["fb1", "kemeny", "stv"]).results


def test_with_no_time_it_says_what_is_missing_and_can_be_replaced():
    outcome = rules.count(YOUNG, ["fb1"], phi=0.5)
    full = rules.explain(outcome, "fb1").added_to(outcome.document())
    cut = rules.explain(outcome, "fb1", time_limit=1e-9).added_to(full)
    parts = ["stability", "truth", "fit", "curve", "other_reading", "withdrawals"]
    assert (cut["explanation"]["unfinished"], full["explanation"]["unfinished"]) == (parts, [])
    assert cut["warnings"] == outcome.document()["warnings"] != full["warnings"]
    assert (cut["results"]["fb1"]["stability"], rules.confidence(cut, "fb1")) == (None, None)


def test_an_analysis_does_not_wait_for_a_slow_transfer_count(monkeypatch):
    monkeypatch.setattr(analysis, "_LOTS_SECONDS", 0)
    monkeypatch.setattr(analysis, "_SECONDS_PER_PLACE", 0)
    early = []
    late = analysis.analyse(rules.count(YOUNG, ["g"]), "g", 600, meanwhile=early.append)
    [first] = early
    assert (first.explanation, list(first.comparisons)) == (late.explanation, [*late.comparisons])
    assert (first.comparisons["irv"].settled, late.comparisons["irv"].settled) == (False, True)


def test_a_slow_rule_does_not_take_a_quick_ones_stability_away(monkeypatch):
    cycle = rules.Profile.from_rankings("ABC", [list("ABC"), list("BCA"), list("CAB")], [4, 3, 3])
    outcome = rules.count(cycle, ["borda", "maximal-lottery", "g"])

    def never_ends(*_):
        raise OutOfTime

    monkeypatch.setattr("rules.analyses.stability._Counting._of_one", never_ends)
    found = rules.explain(outcome, "borda")
    assert {rule: each.complete for rule, each in found.stability.items()} == {
        "borda": True,
        "g": True,
    }
    assert found.unfinished == ("stability",)


def test_a_watcher_can_stop_it(monkeypatch):
    def watch(progress):
        raise KeyboardInterrupt(progress.stage)

    monkeypatch.setattr("rules.counts.progress.WATCH_SECONDS", 0.01)
    with pytest.raises(KeyboardInterrupt):
        rules.explain(rules.count(noisy_profile(0, 60, 5, 30), ["g"]), "g", watch=watch)


@pytest.mark.parametrize("line", ["0: A", "3:", "2: A=B=C"])
def test_ballots_without_preferences_favour_nobody(line):
    document = explained(typed("ABC", line), others=["irv"])
    assert list(messages(document)) == ["no-preferences"]
    assert rules.confidence(document, "fb1").percent == "33%"


@pytest.mark.parametrize("profile", [YOUNG, NARROW, typed("ABCD", "1: A B C D")])
@pytest.mark.parametrize(("rule", "seats"), [("fb1", 1), ("kemeny", 1), ("fb1", 2)])
def test_the_confidence_is_in_the_document_with_the_models_figure(profile, rule, seats):
    document = explained(profile, rule, seats=seats)
    result, sure = document["results"][rule], rules.confidence(document, rule)
    chances = rules.count(profile, ["fb1"], seats=seats).results["fb1"].probability
    assert sure.probability == pytest.approx(min(chances[name] for name in result["winners"]))
    assert sure.stability == result["stability"]
    assert parse(rules.Confidence, document["confidence"]) == sure


def test_the_model_plays_no_part_in_the_confidence():
    document = explained(typed("ABC", "800: A B C", "700: C B A", "500: B A C"), "irv")
    sure = rules.confidence(document, "irv")
    assert (sure.grade, sure.percent, sure.probability < 0.01) == ("clear", "over 99%", True)


def test_a_proportional_count_of_few_ballots_is_not_sure():
    sure = rules.confidence(explained(typed("ABC", "2: A B C"), "stv", seats=2), "stv")
    assert (sure.probability, sure.value < 0.8) == (None, True)
