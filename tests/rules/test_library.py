import json
import subprocess
import sys

import pytest

import rules
from rules import InputError, Profile
from tests.rules.profiles import names, noisy_profile, random_margins, typed, with_margins


def test_importing_it_loads_no_django():
    code = "import rules, sys; print([m for m in ('django', 'celery') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["A", "A"], []), "“A” is listed as a candidate more than once"),
        (([], []), "no candidates"),
        ((["A", "B"], [["A", "Z"]]), "“Z” is not a candidate"),
        ((["A", "B"], [["A", ["B", "A"]]]), "“A” is ranked more than once"),
        ((["A", "B"], ["AB"]), "a list of names"),
        ((["A", "B"], [["A"]], [-1]), "whole number"),
        ((["A", "B"], [["A"]], [1.5]), "whole number"),
        ((["A", "B"], [["A"]], [1, 2]), "1 rankings but 2 counts"),
        ((["A", "B"], [["A"]], [10**8 + 1]), "limit of 100,000,000"),
        ((names(1001), []), "limit is 1,000"),
    ],
)
def test_a_bad_profile_is_refused_with_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        Profile.from_rankings(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"phi": phi}, "above 0 and below 1") for phi in (0, 1, -0.5, 2, float("nan"))),
        ({"unranked": "first"}, "“last” or “ignored”"),
        ({"time_limit": 0}, "time limit"),
        ({"rules": ["plurality"]}, "“plurality” is not a rule"),
    ],
)
def test_a_bad_setting_is_refused_with_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        rules.count(typed("AB", "1: A"), **options)


def test_the_document_is_plain_json_in_the_declared_order():
    document = rules.count(typed("BA", "3: A B", "1: B", "1:"), ["kemeny", "g"]).document("here")
    assert json.loads(json.dumps(document)) == document
    assert document == {
        "format": 1,
        "version": rules.__version__,
        "source": "here",
        "settings": {"phi": "auto", "unranked": "last", "seats": 1, "time_limit": 60},
        "candidates": ["B", "A"],
        "ballots": 5,
        "blanks": 1,
        "firsts": [1, 3],
        "wins": [[0, 1], [3, 0]],
        "margins": [[0, -2], [2, 0]],
        "results": {
            "kemeny": {
                "winners": ["A"],
                "settled": True,
                "tied": [],
                "ranking": ["A", "B"],
                "distance": 1,
                "proven": True,
                "lower_bound": 1,
            },
            "g": {
                "winners": ["A"],
                "settled": True,
                "tied": [],
                "ranking": ["A", "B"],
                "score": {"B": 2, "A": 0},
            },
        },
        "warnings": [],
    }


@pytest.mark.parametrize("phi", [None, 0.5])
def test_a_sole_candidate_wins_with_certainty(phi):
    document = rules.count(typed("A", "2: A"), phi=phi).document()
    json.dumps(document, allow_nan=False)
    assert [result["winners"] for result in document["results"].values()] == [["A"]] * 4
    assert document["results"]["fb1"]["log_risk"] == {"A": None}


def test_a_hundred_million_ballots_keep_their_precision():
    profile = typed("ABC", "50000001: A B C", "49999999: B A C")
    for rule in ("fb1", "fb2"):
        result = rules.count(profile, [rule]).results[rule]
        assert result.probability["A"] == pytest.approx(1 / (1 + result.phi**2), abs=1e-6)


def test_a_count_out_of_time_names_everyone_who_may_win():
    profile = with_margins(random_margins(3, 20))
    full = rules.count(profile, phi=0.9, unranked="ignored").results
    cut = rules.count(profile, phi=0.9, unranked="ignored", time_limit=1e-9)
    for rule in ("kemeny", "fb1"):
        assert not cut.results[rule].settled
        assert set(full[rule].winners) < set(cut.results[rule].winners)
    assert cut.results["g"] == full["g"]
    assert [w.rule for w in cut.warnings if w.code == "unsettled"] == ["kemeny", "fb1"]


def test_a_watcher_sees_the_quick_rules_first_and_can_stop_the_count():
    def watch(progress):
        raise KeyboardInterrupt(sorted(progress.so_far.results))

    with pytest.raises(KeyboardInterrupt, match=r"\['g'\]"):
        rules.count(noisy_profile(0, 26, 5, 30), ["fb1", "g"], watch=watch)
