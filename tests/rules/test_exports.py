import csv
import io
import random
from collections import Counter
from xml.etree import ElementTree

import pytest

import rules
from rules import InputError, Profile, Tally
from rules.ballots.no_opinion import among
from rules.counts.warnings import Warnings
from rules.election.outcome import ContestOutcome
from rules.exports.ballots import WRITERS, Ballots
from rules.exports.results import RESULT_FILES
from tests.rules.files import PAIRS, read
from tests.rules.profiles import random_ranking, typed

AWKWARD = [
    *(
        "Lee, Jr.",
        'Kim "K"',
        '"',
        "a > b",
        "=1+1",
        "-2",
        "@x",
        "+x",
        "'=y",
        "a;b",
        "a|b",
        "a || b>c",
    ),
    *(
        "#1",
        "x # y",
        "[z]",
        "a] # [b",
        "a] [b",
        "{t}",
        "A/5",
        "A * 2",
        "1",
        "0",
        "2nd",
        "3: x",
        "\\",
    ),
    *("ann", "Ann", "Zoë", "李", "Count", "ID", "Total", "Rank 1", "No opinion", "undervote", "C1"),
    *("```", "<b>&", "“q”", "x,", "V: 12", "Option 1->: x", "ALTERNATIVE NAME 9: x", "winner"),
]


def awkward(seed):
    rng = random.Random(seed)
    names = tuple(rng.sample(AWKWARD, rng.randint(1, 7)))
    counts = Counter(random_ranking(rng, len(names)) for _ in range(rng.randint(0, 12)))
    seats = rng.randint(1, max(1, len(names) - 1))
    return Ballots(
        Profile(names, counts), rng.choice(AWKWARD), seats, rng.choice(["last", "ignored"])
    )


def written(ballots, format):
    return "".join(WRITERS[format].write(ballots))


def figures(profile, unranked):
    tally = Tally.of(profile, unranked)
    arrays = tally.wins, tally.firsts, (tally.groups - tally.compared)[2:]
    return tally.candidates, tally.ballots, tally.blanks, [each.tolist() for each in arrays]


@pytest.mark.parametrize("format", WRITERS)
def test_export_then_import_keeps_the_tally_or_says_what_to_set(format):
    for ballots in map(awkward, range(250)):
        back, notes = read(written(ballots, format)), " ".join(WRITERS[format].notes(ballots))
        unranked = ballots.unranked if "cannot say that unranked" in notes else back.unranked
        assert figures(back.profile, unranked or "last") == figures(
            ballots.profile, ballots.unranked
        )
        assert (back.seats or 1) == ballots.seats or f"{ballots.seats} seats" in notes
        assert back.repairs == ()


@pytest.mark.parametrize("format", WRITERS)
def test_the_order_of_casting_leaves_no_trace(format):
    lines = ["1: B A", "1: A=B", "2: C", "1:"]
    forwards, backwards = (Ballots(typed("ABC", *each)) for each in (lines, lines[::-1]))
    assert written(forwards, format) == written(backwards, format)


def test_the_files_are_as_other_tools_expect():
    ballots = Ballots(typed("ABC", "1: C", "5: A B=C"), "Chair")
    assert written(ballots, "blt") == '3 1\n5 1 2=3 0\n1 3 0\n0\n"A"\n"B"\n"C"\n"Chair"\n'
    assert written(ballots, "abif").endswith("=C3:[C]\n5:C1>C2=C3\n1:C3\n")
    assert written(ballots, "preflib").endswith("# ALTERNATIVE NAME 3: C\n5: 1,{2,3}\n1: 3\n")
    assert WRITERS["preflib"].extension(ballots) == "toi"


def test_no_opinion_is_kept_by_csv_and_refused_by_formats_that_would_change_it():
    profile = Profile(("A", "B", "C"), {among(((0,),), [1], 3): 4, ((2,),): 1})
    assert read(written(Ballots(profile), "csv")).profile == profile
    for format in ("preflib", "blt", "abif"):
        with pytest.raises(InputError, match=r"would change 4 ballots\. Use CSV"):
            written(Ballots(profile), format)


@pytest.mark.parametrize("format", ["preflib", "abif", "csv"])
def test_a_pairwise_log_keeps_its_tally(format):
    log = read(PAIRS)
    back = read(written(Ballots(log.profile, unranked=log.unranked), format))
    assert figures(back.profile, back.unranked or "last") == figures(log.profile, "last")


@pytest.fixture(scope="module")
def outcome():
    profile = Profile.from_rankings(["=1+1", "<b>&"], [["=1+1"], ["<b>&"]], [3, 1])
    report = rules.count(profile, ["fb1", "kemeny"], phi=0.5).report("@file")
    return ContestOutcome.of_file(report, Warnings())


def test_results_as_csv_hold_no_formula(outcome):
    rows = list(csv.reader(io.StringIO(RESULT_FILES["results.csv"].write(outcome))))
    assert rows[1][:5] == ["fb1", "1", "'=1+1", "yes", "True"]
    assert float(rows[1][5]) == pytest.approx(0.8)
    assert rows[4][:6] == ["kemeny", "2", "<b>&", "no", "True", ""]


def test_figures_are_well_formed_and_keep_names_as_text(outcome):
    graph, bars = (
        set(ElementTree.fromstring(RESULT_FILES[name].write(outcome)).itertext())
        for name in ("graph.svg", "probabilities.svg")
    )
    assert {"=1+1 beats <b>& by 2", "<b>&", "2"} <= graph
    assert {"=1+1 ★", "80.0%", "<b>&", "20.0%"} <= bars
