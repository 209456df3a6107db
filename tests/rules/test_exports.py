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
    *('"Al"', '""', '"Yes" or "No"', "/* x", "a /* b */", "Candidate 1"),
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
        back, notes = (
            read(written(ballots, format)),
            " ".join(WRITERS[format].notes(ballots.outline)),
        )
        unranked = ballots.unranked if "cannot say that unranked" in notes else back.unranked
        names = ballots.profile.candidates
        if "Double quotes are written as single ones" in notes:
            names = tuple(name.replace('"', "'") for name in names)
        assert figures(back.profile, unranked or "last") == figures(
            Profile(names, ballots.profile.counts), ballots.unranked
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
    assert WRITERS["preflib"].extension(ballots.outline) == "toi"


def test_preflib_has_every_mandatory_header_in_order():
    ballots = Ballots(typed("ABC", "1: C", "5: A B=C"), "Chair")
    assert written(ballots, "preflib").splitlines() == [
        "# FILE NAME: ballots.toi",
        "# TITLE: Chair",
        "# DESCRIPTION: Unranked candidates tie for last.",
        "# DATA TYPE: toi",
        "# MODIFICATION TYPE: original",
        "# RELATES TO: ",
        "# RELATED FILES: ",
        "# PUBLICATION DATE: ",
        "# MODIFICATION DATE: ",
        "# NUMBER ALTERNATIVES: 3",
        "# NUMBER VOTERS: 6",
        "# NUMBER UNIQUE ORDERS: 2",
        "# ALTERNATIVE NAME 1: A",
        "# ALTERNATIVE NAME 2: B",
        "# ALTERNATIVE NAME 3: C",
        "5: 1,{2,3}",
        "1: 3",
    ]
    assert WRITERS["preflib"].notes(ballots.outline) == []


def test_preflib_has_blank_ballots_in_a_header_and_no_empty_order():
    ballots = Ballots(typed("AB", "2: A B", "3:"))
    text = written(ballots, "preflib")
    assert text.splitlines()[10:] == [
        "# NUMBER VOTERS: 2",
        "# NUMBER UNIQUE ORDERS: 1",
        "# NUMBER BLANK BALLOTS: 3",
        "# ALTERNATIVE NAME 1: A",
        "# ALTERNATIVE NAME 2: B",
        "2: 1,2",
    ]
    assert (read(text).profile, WRITERS["preflib"].extension(ballots.outline)) == (
        ballots.profile,
        "soc",
    )
    assert WRITERS["preflib"].notes(ballots.outline) == [
        "Other tools will not count the 3 blank ballots."
    ]


def test_blt_has_no_quote_inside_a_name_and_keeps_names_distinct():
    ballots = Ballots(Profile(('Al "K"', "Al 'K'", 'Bo "B"'), {}), 'The "Cup"')
    assert written(ballots, "blt").splitlines()[2:] == [
        f'"{text}"' for text in ("Al 'K' (1)", "Al 'K'", "Bo 'B'", "The 'Cup'")
    ]
    assert WRITERS["blt"].notes(ballots.outline) == [
        "Double quotes are written as single ones, in the title, candidate 1 and candidate 3."
    ]


def test_blt_never_has_an_empty_title():
    assert written(Ballots(typed("AB", "1: A")), "blt") == '2 1\n1 1 0\n0\n"A"\n"B"\n"Untitled"\n'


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
