"""The rule `thurstone` as the rest of the library meets it: files, warnings and explanations."""

import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

import rules
from credence.cli import credence
from rules import Profile, Tally, framework
from rules.analyses.stability import stability
from rules.budget import Budget, OutOfTime
from rules.counts.restrictions import Restrictions
from rules.counts.warnings import Warnings
from rules.election import defaults
from rules.election.outcome import ContestOutcome
from rules.exports import drawings, tables
from rules.exports.ballots import WRITERS, Ballots
from rules.formats import orders
from rules.formats.combining import Combined, Part
from rules.settings import Settings
from tests.rules.profiles import random_profile, typed

AWKWARD = ["tie", "=1+1", "'=1+1", "None", "#N/A", "left", "3", "3.0", 'a, "b"', "Total", "Page 2"]
"""The last of them is never compared."""


def read(text, **options):
    return rules.read_bytes(text.encode(), rules.ReadOptions(**options))


def counted(profile, *others, **settings):
    return rules.count(profile, ["thurstone", *others], **{"unranked": "ignored"} | settings)


def judged(names, judges, each, length, seed=0):
    """Each judge's noisy ballots on a few of the names, of which the earlier are the better."""
    rng = random.Random(seed)

    def ballot():
        seen = sorted(rng.sample(range(len(names) - 1), length), key=lambda c: c + rng.gauss(0, 3))
        places = [(c,) for c in seen]
        return (tuple(sorted(seen[:2])), *places[2:]) if rng.random() < 0.2 else tuple(places)

    raters = [dict.fromkeys((ballot() for _ in range(each)), 1) for _ in range(judges)]
    return Profile.of_raters(names, raters)


@pytest.mark.parametrize(
    ("text", "options", "is_judged"),
    [
        ("winner,loser\nA,B\nB,C", {}, True),
        ("Judge,Entry,Score\nJo,A,7\nJo,B,9\nKim,B,4\nKim,A,8", {}, True),
        ("Entry,Judge 1,Judge 2\nA,2,1\nB,1,2\nC,3,3", {"format": "by-judge"}, True),
        ("Judge,A,B,C\nJo,1,2,3\nKim,2,1,3", {}, True),
        ("Voter,Candidate,Rank\n1,A,1\n1,B,2\n2,B,1\n2,A,2", {}, False),
        (
            "Entry,5,4\nA,2,1\nB,1,2\nC,3,3",
            {"columns": {1: "entry", "2-3": "judge:heading"}},
            False,
        ),
        ("Name,A,B,C\nJo,1,2,3\nKim,2,1,3", {}, False),
        ("3: A > B\n1: B > C", {}, False),
    ],
)
def test_it_is_the_default_for_logs_and_judging_sheets_only(text, options, is_judged):
    reading = read(text, **options)
    assert defaults.rule_for(reading) == ("thurstone" if is_judged else "fb1")
    assert ("thurstone" in defaults.rules_for(reading)) == is_judged
    assert defaults.seconds_for(reading, 60) == 60


def test_the_slow_rules_do_not_hold_up_a_log_of_many_options():
    reading = read("winner,loser\n" + "".join(f"O{n},O{n + 1}\n" for n in range(70)))
    assert defaults.seconds_for(reading, 60) == 3
    assert defaults.beside(reading, "thurstone") == ("fb2", "g")
    assert "kemeny" in defaults.beside(reading, "fb1")


def test_rows_and_files_that_name_no_rater_belong_to_none():
    some = read("rater,winner,loser\nJo,A,B\n,B,C\nNA,B,C\nJo,C,A")
    assert [sum(own.values()) for own in some.profile.raters] == [2]
    both = Combined([Part("a", some), Part("b", read("winner,loser\nC,A"))], {}).reading
    assert (both.profile.ballots, both.raters, both.is_judged) == (5, some.raters, True)
    assert not Combined([Part("a", some), Part("b", read("A > B"))], {}).reading.is_judged


def test_a_raters_column_limits_a_keen_one():
    rows = [f"V{n},A,B" for n in range(6)] + ["Keen,B,A"] * 50
    named = read("\n".join(["rater,winner,loser", *rows])).profile
    assert counted(named).results["thurstone"].winners == ("A",)
    assert counted(replace(named, raters=())).results["thurstone"].winners == ("B",)


def test_raters_come_back_from_their_text():
    raters = [*judged("ABCDE", 3, 4, 2).raters, {(): 1}, {((0,), (), (2,)): 3}]
    text = orders.write_raters(raters)
    assert text == orders.write_raters([{}, *raters[::-1]])
    assert sorted(orders.read_raters(text, 5), key=orders.write_counts) == sorted(
        raters, key=orders.write_counts
    )


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize(("each", "length"), [(8, 2), (1, 5)], ids=["pairs", "jury"])
@pytest.mark.parametrize("unrated", [0, 2])
def test_an_export_is_read_back_with_no_options_to_the_same_result(each, length, seats, unrated):
    profile = judged(AWKWARD, 9, each, length)
    nobodys = Counter({next(iter(profile.counts)): unrated, (): unrated})
    profile = replace(profile, counts=dict(Counter(profile.counts) + nobodys))
    text = "".join(WRITERS["csv"].write(Ballots(profile, "", seats, "ignored", is_rated=True)))
    assert '"=' not in text
    back = read(text)
    assert (back.is_judged, back.seats or 1, back.unranked) == (True, seats, "ignored")
    assert (back.repairs, len(back.raters), back.profile.ballots) == ((), 9, profile.ballots)
    before, after = (counted(p, seats=seats).results["thurstone"] for p in (profile, back.profile))
    assert after.ranking == before.ranking
    assert after.probability == pytest.approx(before.probability, abs=1e-9)


def test_an_export_survives_what_spreadsheets_do_to_spaces_digits_and_headings():
    log = read("Voter,Preferred option,Other option,Tie\n1,A a,B,0\n\uff11,B,A\xa0a,1")
    assert (log.profile.candidates, len(log.raters)) == (("A a", "B"), 1)
    assert read("JUDGE,RANK OF [A],RANK OF [B],RANK OF [C],SEATS\n1,1,2,3,2").seats == 2


def test_other_formats_say_that_they_lose_the_raters():
    outline = Ballots(judged("ABCD", 2, 2, 2), unranked="ignored", is_rated=True).outline
    assert WRITERS["csv"].notes(outline) == []
    assert "which ballots are one judge's" in WRITERS["abif"].notes(outline)[0]


def test_its_confidence_is_its_own_probability_with_no_explanation():
    outcome = counted(judged("ABCDEFG", 8, 1, 4), seats=2)
    result, found = outcome.results["thurstone"], rules.confidence(outcome.document(), "thurstone")
    assert (found.chances, found.stability) == (result.probability, result.same_winners)
    assert (found.value, found.likelier) == (result.probability[result.winners[1]], ())
    explained = rules.explain(outcome, "thurstone")
    assert rules.confidence(explained.added_to(outcome.document()), "thurstone") == found
    assert explained.truth.seat_probability == result.probability
    assert (explained.withdrawals, explained.other_reading, explained.curve) == ((), None, None)


def test_on_ranked_ballots_it_is_warned_of_and_analysed_as_any_rule():
    outcome = counted(typed("ABC", "3: A B C", "2: B C A"), unranked="last")
    assert [w.code for w in outcome.warnings] == ["majority-winner-loses", "condorcet-winner-loses"]
    assert [w.code for w in rules.explain(outcome, "thurstone").warnings] == ["spoiler"]


def test_what_turns_on_who_met_whom_is_not_held_against_it():
    profile = typed("ABCD", "30: C D", "1: A B", "1: B C", "1: C A", "9: B D", "4: A D")
    assert counted(profile).warnings == ()
    outcome = counted(profile, "borda")
    assert "cycle" in [w.code for w in outcome.warnings]
    assert ContestOutcome.of_file(outcome.report(), Warnings(), "thurstone").cautions == []


def test_a_winner_whom_nobody_saw_is_still_a_caution():
    outcome = counted(typed("ABCD", "3: A B", "3: A C"), seats=2)
    (caution,) = ContestOutcome.of_file(outcome.report(), Warnings(), "thurstone").cautions
    assert (caution.code, caution.candidates) == ("never-compared", ("D",))


def test_under_restrictions_the_chances_are_of_who_could_be_seated():
    outcome = counted(typed("ABCN", "20: A B C N", "20: A B N C"), seats=2, unranked="last")
    limits = Restrictions("thurstone", 2, "N", {"A": "Acme", "B": "Acme"}, {"Acme": 1})
    restricted = replace(outcome, restrictions=limits, selected=("A", "N"))
    found = stability(restricted, "thurstone", Budget())
    assert {"B": 0} | found.elected == pytest.approx({"A": 1, "B": 0, "C": 0.5, "N": 0.5}, abs=0.03)
    assert found.share == pytest.approx(0.5, abs=0.03)


def test_only_a_firm_budget_stops_it():
    tally, decide = Tally.of(typed("ABC", "3: A B C")), rules.RULES["thurstone"].decide
    assert decide(tally, Settings(), Budget(0)).settled
    with pytest.raises(OutOfTime):
        decide(tally, Settings(), Budget(0).firm())


@pytest.mark.parametrize("seed", range(6))
def test_the_frameworks_decision_is_the_rules(seed):
    profile, unranked = random_profile(seed, candidates=(4, 8)), ["last", "ignored"][seed % 2]
    belief = framework.thurstone(Tally.of(profile, unranked))
    for seats in (1, 3):
        result = counted(profile, seats=seats, unranked=unranked).results["thurstone"]
        decision = framework.top(seats).decide(belief)
        assert (set(decision.choices), decision.risk) == (set(result.winners), result.risk)
        sampled = belief.places[:, :seats].sum(axis=1)
        assert sampled == pytest.approx(belief.among_best(seats), abs=2 * belief.error)
    above = belief.truths().pairs(np.arange(len(profile.candidates)))
    assert above == pytest.approx(belief.pairs, abs=2 * belief.error)


def test_every_loss_treats_equal_candidates_equally():
    belief = framework.thurstone(Tally.of(typed("ABC", "2: A B C", "2: B A C")))
    for loss in (framework.BEST, framework.RANK):
        assert set(loss.decide(belief).choices) == {"A", "B"}


def test_tables_drawings_and_notebooks_give_each_quality_with_its_interval():
    outcome = counted(typed(["<A>", "B", "C"], "5: <A> B C", "1: C B"), "g")
    result = outcome.results["thurstone"]
    shown = ContestOutcome.of_file(outcome.report(), Warnings(), "thurstone")
    header, first, *_, last = tables.in_full(shown)
    assert header[-4:] == ["chance", "quality", "low", "high"]
    figures = result.probability, result.quality, result.low, result.high
    assert (first[-4:], last[-4:]) == ([each["<A>"] for each in figures], [None] * 4)
    assert outcome.rows()[0]["high"] == result.high["<A>"]
    drawn = "".join(ElementTree.fromstring(drawings.qualities(shown)).itertext())
    for text in (drawn, outcome._repr_html_()):
        assert result.interval("C") in text


def test_judging_is_imported_only_when_it_is_asked_for():
    script = "import rules, sys; assert 'rules.judging' not in sys.modules; rules.judging.Jury"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_command_leads_with_it_for_a_log_unless_rules_are_named(tmp_path):
    (log := tmp_path / "log.csv").write_text("winner,loser\nA,B\nA,C\nB,C\n")

    def count(*options):
        return CliRunner().invoke(credence, ["count", str(log), *options]).stdout

    document = json.loads(count("--json", "--explain", "--save", str(tmp_path)))
    assert list(document["results"]) == ["thurstone", "kemeny", "fb1", "fb2", "g"]
    assert document["explanation"]["rule"] == "thurstone"
    assert (tmp_path / "log-qualities.svg").exists()
    assert "90% interval" in count()
    assert list(json.loads(count("--json", "--rule", "g"))["results"]) == ["g"]


@pytest.mark.parametrize("seed", range(30))
def test_however_small_an_export_is_no_question_is_asked_of_it(seed):
    rng = random.Random(seed)
    names = rng.sample(
        [*AWKWARD, "1", "2", "0", "Voter", "Tie", "Seats", "-"][1:], rng.randint(4, 8)
    )
    length = rng.choice([2, 2, 3])
    profile = judged(
        names, rng.randint(1, 5), rng.randint(1, 3) if length == 2 else 1, length, seed
    )
    ballots = Ballots(profile, "", rng.randint(1, 3), "ignored", is_rated=True)
    back = read("".join(WRITERS["csv"].write(ballots)))
    assert (sorted(back.profile.candidates), back.seats or 1) == (sorted(names), ballots.seats)
    again = back.renamed({name: name for name in names}, names).profile
    assert (Tally.of(again, "ignored").wins == Tally.of(profile, "ignored").wins).all()
    assert (len(back.raters), back.is_judged, back.repairs) == (len(profile.raters), True, ())
