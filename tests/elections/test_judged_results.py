"""What follows the close of a jury or a pairwise poll, and uploads that `thurstone` decides."""

import csv
import io
import random
import re

import pytest
from django.test import Client

import rules
from elections.counts import seats
from elections.judging import chair, judges, pairs
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from elections.models import Count, Election
from rules.judging import Jury
from tests.elections.steps import (
    ENTRIES,
    audit_of,
    close,
    listed_winners,
    record_of,
    standings,
    vote,
    words,
)
from tests.elections.test_uploads import preview, send

pytestmark = pytest.mark.any_database

RANKINGS = ("Ash Birch Cedar", "Birch Ash Damson Elm", "Ash Cedar Elm", "Birch Damson")
ANSWERS = (
    "Ash Birch, Ash Cedar, Cedar Damson",
    "Ash Damson, Birch=Cedar",
    "Birch Ash, Birch Damson",
)
LOG = "rater,winner,loser\n" + "Jo,A,B\nKim,A,C\nLee,B,C\nLee,A,B\n,C,B\n"


def judge(election, rankings=RANKINGS):
    for code, text in zip(election.codes, rankings, strict=False):
        judges.submit(election, code, [[name] for name in text.split()])
    return election


def answer(election, answers=ANSWERS):
    for code, text in zip(election.codes, answers, strict=False):
        for each in text.split(", "):
            pairs.answer(
                election, code, *each.replace("=", " ").split(), "tie" if "=" in each else "first"
            )
    return election


@pytest.fixture
def make_pairs(make_roll):
    def make_pairs(goal="best", names=ENTRIES, **details):
        return make_roll(4, [ContestPlan("AGM", names, kind="pairs", goal=goal)], **details)

    return make_pairs


def page(election, path=""):
    return Client().get(f"/v/{election.pk}/results/{path}")


def download(script, election, file):
    return script.get(f"/api/v1/elections/{election.pk}/download/", {"file": file}).getvalue()


def result_of(script, election):
    return script.get(f"/api/v1/elections/{election.pk}/results/").json()["contests"][0]


def test_a_jurys_results_give_qualities_and_speak_of_judges_and_entries(make_jury, script, owner):
    election = make_jury(4, (*ENTRIES, "Fir"), seats=2)
    chair.add_entry(election, "Gorse", owner)
    amendments.withdraw(judge(election), 1, "Fir", owner)
    shown, found = page(close(election)), result_of(script, election)
    result = found["results"]["thurstone"]
    assert (found["confidence"]["chances"], found["warnings"]) == (result["probability"], [])
    assert (found["selection"], found["analysis"]["comparisons"]) == (None, {})
    assert sorted(listed_winners(shown.text)[0]) == ["Ash", "Birch"]
    assert shown.text.count('<svg class="interval') == len(standings(shown.text)) == 6
    name, _, _, fact = standings(shown.text)[0]
    assert fact.startswith(f"quality +{result['quality'][name]:.2f} (")
    for said in ("4 judges", "among the best 2.", "Fir was withdrawn. Gorse was added later."):
        assert said in words(shown)
    sheet = Client().get(f"/v/{election.pk}/results/sheet/")
    assert "2 winners sought among 6 entries" in words(sheet)
    assert "90% interval" in words(sheet)
    for word in ("ballot", "candidate", "elected", "φ", "Kemeny", "entrys"):
        assert word not in words(shown)
    refused = Client().post(f"/v/{election.pk}/results/1/what-if/", {"phi": "0.5"})
    assert (refused.status_code, Count.objects.filter(purpose="what-if").count()) == (400, 0)
    assert audit_of(election).differences == ()


def test_a_jurys_pages_and_log_use_its_own_words_and_own_up_to_a_judge_set_aside(make_jury, owner):
    election = judge(make_jury(4))
    assert "hidden from everyone" not in words(page(election))
    chair.add_entry(election, "Voting app", owner)
    chair.set_aside(election, election.voters.first().pk, owner)
    sheet = words(page(close(election), "sheet/"))
    for said in ("Set aside 1 other judge", "a roll of 4 judges", "Sealed the rankings", "Winner"):
        assert said in sheet
    assert "Added “Voting app”" in sheet


def test_a_pair_that_was_only_tied_is_not_said_to_be_uncompared(make_pairs):
    election = close(answer(make_pairs()))
    assert "Nobody put Birch above Cedar" in words(page(election, "1/pair/?a=Birch&b=Cedar"))
    assert "or that was only ever tied" in words(page(election))


def test_an_uploaded_log_whose_leaders_never_met_has_no_empty_graph(organiser):
    form = preview(organiser, "winner,loser\n" + "".join(f"A{n},B{n}\n" for n in range(12)))
    assert "12 comparisons for 24 candidates" in words(form)
    assert "No opinion on the rest" not in words(form)
    shown = words(send(organiser, form, confirm=""))
    assert ("The models’ figures" in shown, "Head to head" in shown) == (True, False)


def test_a_pairwise_polls_export_has_each_answer_and_gives_the_same_result(make_pairs, script):
    election = close(answer(make_pairs()))
    assert "3 voters · 7 answers" in words(page(election))
    data = download(script, election, "ballots.csv")
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert header == ["Voter", "Preferred option", "Other option", "Tie"]
    assert [row[0] for row in rows] == [*"1112233", "nobody"]
    assert [row[1:] for row in rows if row[3] != "0"] == [["Birch", "Cedar", "1"], ["Elm", "", ""]]
    again = script.post("/api/v1/count/", {"text": data.decode()}).json()["results"]
    assert next(iter(again)) == "thurstone"
    official = result_of(script, election)["results"]["thurstone"]
    assert again["thurstone"]["probability"] == pytest.approx(official["probability"], abs=1e-9)
    assert b"<circle" in download(script, election, "qualities.svg")


def test_where_the_whole_order_was_sought_the_page_lists_everyone_by_quality(make_pairs):
    names = [*ENTRIES, *(f"Shrub {letter}" for letter in "ABCDEFGH")]
    shown = page(close(answer(make_pairs("order", names))))
    listed = standings(shown.text)
    assert f"{listed[0][0]} comes first." in words(shown)
    assert (len(listed), listed[-1][0]) == (len(names), "Damson")
    assert re.search(r"About \d\d% of all pairs are probably in the right order", words(shown))


@pytest.mark.parametrize(("size", "answers"), [(3, 6), (8, 40), (20, 300)])
def test_the_share_of_pairs_in_order_is_what_the_chair_was_told(size, answers):
    rng = random.Random(size)
    jury = Jury([f"Entry {number}" for number in range(size)], goal="order")
    for voter in range(answers):
        pair = sorted(rng.sample(range(size), 2), key=lambda c: c + rng.gauss(0, size / 3))
        jury.compare(voter % 10, *(f"Entry {number}" for number in pair))
    result = rules.count(jury.profile, ["thurstone"], unranked="ignored").results["thurstone"]
    assert result.pairs_in_order == pytest.approx(jury.advice().expected, abs=0.02)


def test_the_final_chances_are_those_of_the_last_live_standings(make_jury, script, owner):
    election = judge(make_jury(4, seats=2))
    amendments.withdraw(election, 1, "Cedar", owner)
    live = script.get(f"/api/v1/elections/{election.pk}/standings/").json()["standings"]
    final = result_of(script, close(election))["confidence"]["chances"]
    assert final == pytest.approx({row["name"]: row["chance"] for row in live}, abs=0.002)


def test_equal_entries_tie_and_the_lot_decides(make_jury):
    election = close(judge(make_jury(2), ["Ash Birch Cedar", "Birch Ash Cedar"]))
    for said in ("Ash and Birch tie for first place. The lot elects", "likely to be the best."):
        assert said in words(page(election))
    for path in ("1/candidates/", "1/pair/", "1/matrix/", "1/by-rule/", "sheet/"):
        assert "Ash" in words(page(election, path))
    assert audit_of(election).differences == ()


def test_a_tie_for_the_last_seat_gives_the_models_chance_and_not_that_with_more_voters(
    make_jury, organiser
):
    rankings = ["Ash Birch Cedar Damson Elm", "Ash Cedar Birch Damson Elm"]
    election = close(judge(make_jury(2, seats=2), rankings))
    for shown in (page(election), organiser.get(f"{election.get_absolute_url()}projector/")):
        said = words(shown)
        assert ("among the best 2" in said, "more voters" in said) == (True, False)


def test_a_ranked_poll_under_it_has_live_results_and_what_ifs(make, client):
    election = make(live=True, rule="thurstone")
    vote(election, "3: Ash Birch", "1: Cedar")
    assert "Ash is ahead so far. Ash is " in words(page(election))
    path = f"/v/{close(election).pk}/results/1/what-if/"
    assert "changes only the models" in words(client.post(path, {"phi": "0.5"}, follow=True))


def test_the_quorum_counts_voters_and_not_answers(make_pairs):
    election = close(answer(make_pairs(quorum=4)))
    assert "There is no winner. The quorum was missed. Took part: 3. Needed: 4." in words(
        page(election)
    )
    assert audit_of(election).differences == ()


@pytest.mark.parametrize("rankings", [(), ("Ash", "Birch")])
def test_a_jury_that_compared_nothing_has_no_winner(make_jury, rankings):
    election = close(judge(make_jury(), rankings))
    assert "There is no winner. Nothing was judged better" in words(page(election))
    assert audit_of(election).differences == ()


def test_open_results_lead_to_the_standings_and_no_live_count_runs(make, make_jury, organiser):
    poll = make(ENTRIES, live=True, kind="pairs")
    pairs.answer(poll, "A" * 26, "Ash", "Birch")
    assert page(poll).url == f"/v/{poll.pk}/standings/"
    assert not Count.objects.exists()
    jury = make_jury()
    assert (page(jury).status_code, "ballot" in words(page(jury))) == (403, False)
    assert organiser.get(f"/v/{jury.pk}/results/").url == jury.get_absolute_url()


def test_a_recount_still_learns_from_comparisons_with_those_who_are_out(make_pairs, owner):
    """Nobody compared Birch with Cedar. Only how each did against Ash tells them apart."""
    answers = ["Birch Ash, Ash Cedar", *["Ash Birch, Ash Cedar"] * 3]
    election = close(answer(make_pairs(names=ENTRIES[:3]), answers))
    seats.decline(election, 1, "Ash", owner)
    assert record_of(election)["recounts"][0]["result"]["seating"] == {
        "elected": ["Birch"],
        "drawn": [],
    }
    assert audit_of(election).differences == ()


@pytest.mark.parametrize(("chosen", "rule"), [({}, "thurstone"), ({"rule": "fb1"}, "fb1")])
def test_an_uploaded_log_has_its_own_rule_and_only_that_publishes_raters(organiser, chosen, rule):
    form = preview(organiser, LOG)
    ticked = re.search(r'name="rule"[^>]* checked.*?</label>', form.text, re.S)[0]
    assert "Highest quality" in ticked
    shown = send(organiser, form, confirm="", **chosen)
    election = Election.objects.get()
    (contest,) = record_of(election)["contests"]
    assert (contest["rule"], len(contest.get("raters", []))) == (rule, 0 if chosen else 3)
    assert ('<svg class="interval' in shown.text) == (not chosen)
    assert audit_of(election).differences == ()


def test_the_api_counts_an_uploaded_log_as_the_library_does(script):
    made = script.post("/api/v1/import/", {"text": LOG}).json()
    found = result_of(script, Election.objects.get(pk=made["id"]))
    profile = rules.read_bytes(LOG.encode()).profile
    own = rules.count(profile, ["thurstone"], unranked="ignored").results["thurstone"]
    assert found["results"][found["rule"]]["quality"] == pytest.approx(own.quality)
    named = script.post("/api/v1/count/", {"text": LOG, "rules": ["g"]}).json()
    assert list(named["results"]) == ["g"]


def test_a_ranked_election_may_choose_it_with_none_of_the_above_and_a_cap(make_roll, script):
    plan = ContestPlan(
        "Board",
        ENTRIES[:4],
        rule="thurstone",
        seats=2,
        none_of_the_above=True,
        cap=1,
        affiliations={"Ash": "Acme", "Birch": "Acme"},
    )
    election = close(make_roll(9, [plan]), "6: Ash Birch Cedar", "3: Birch Cedar Ash")
    found = result_of(script, election)
    assert (found["elected"], found["analysis"]["explanation"]["unfinished"]) == (
        ["Ash", "Cedar"],
        [],
    )
    chances = found["confidence"]["chances"]
    assert chances["Ash"] + chances["Birch"] == pytest.approx(1, abs=0.01)
    assert chances["Cedar"] > 0.9
    assert "Chance of deserving a seat" in words(page(election))
    assert "raters" not in record_of(election)["contests"][0]
    assert audit_of(election).differences == ()
