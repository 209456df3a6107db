import re

import pytest

from rules.analyses import counterexamples
from rules.election.lot import Lot
from tests.elections.steps import audit_of, close, count_of, record_of, words

pytestmark = [pytest.mark.any_database, pytest.mark.full_analysis]

CYCLE = ("4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")
FOUR = ("Ash", "Birch", "Cedar", "Damson")


def page(client, election, path=""):
    return words(client.get(f"/v/{election.pk}/results/{path}"))


def test_the_pictures_have_their_figures_in_words(client, election):
    text = page(client, close(election, "3: Ash Birch Cedar", "2: Birch Cedar Ash"))
    assert re.search(r"The choice changes: Ash for φ up to 0\.\d+; Birch for φ from", text)
    assert re.search(r"φ (Ash|Birch) (Ash|Birch) Cedar 0.01 ", text)
    rows = re.search(r"1st 2nd 3rd Average (.*?) What if voters", text)[1]
    for row in re.findall(r"(\d+)% (\d+)% (\d+)%", rows, re.S) or [()]:
        assert 99 <= sum(map(int, row)) <= 101


def test_any_two_candidates_can_be_compared(client, election):
    close(election, "3: Ash Birch", "1: Birch", "2: Cedar")
    assert (
        "Ash beats Birch by 2 votes. Prefer Birch 1 (16.7%) "
        "Prefer Ash 3 (50.0%) Tied, or no opinion 2 (33.3%)"
    ) in page(client, election, "1/pair/?a=Birch&b=Ash")
    assert client.get(f"/v/{election.pk}/results/1/pair/?a=Oak").status_code == 404


def test_instant_runoff_shows_its_rounds_as_the_official_rule_or_beside_it(client, make):
    rounds = "Round 1 Round 2 Ash 4 6 Birch 3 3 Cedar 2 – Held by nobody 0 0 Cedar is excluded."
    assert rounds in page(client, close(make(rule="irv"), *CYCLE))
    compared = close(make(), *CYCLE)
    assert "Instant runoff (IRV) Ash" in page(client, compared)
    assert rounds in page(client, compared, "1/by-rule/?rule=irv")


def test_a_cycle_shows_the_top_cycle_and_the_lotteries(client, make):
    text = page(client, close(make(FOUR), *CYCLE))
    assert "Ash, Cedar and Birch each beat every option outside that group" in text
    assert "Maximal lottery Ash 33% 56% Cedar 33% 33% Birch 33% 11%" in text


def test_an_official_lottery_is_drawn_from_the_seed_and_verifies(client, make):
    election = close(make(rule="maximal-lottery"), *CYCLE)
    (winner,) = count_of(election).elected
    record = record_of(election)
    weights = count_of(election).document["results"]["maximal-lottery"]["lottery"]
    assert Lot.of(election.seed, 1, record["trackers"]).draw_weighted(weights) == winner
    assert audit_of(election).elected == (("Chair", (winner,)),)
    assert f"{winner} wins the draw." in page(client, election)
    assert "The odds were Ash 55.6%, Cedar 33.3% and Birch 11.1%." in page(client, election)


def test_each_no_in_the_table_of_properties_leads_to_a_counterexample(client):
    table = client.get("/rules/")
    links = re.findall(r'href="(/rules/\d+/[\w-]+/)"', table.text)
    cells = [cell for row in counterexamples.TABLE for cell in row.cells.values()]
    assert len(links) == sum(cell.answer == "no" for cell in cells) > 10
    assert all("were counted just now" in words(client.get(link)) for link in links)
    assert "Credence's extension" in words(table)
    assert "ranked first on 3 of 5 ballots" in words(client.get("/rules/2/majority/"))
    assert client.get("/rules/1/neutral/").status_code == 404


@pytest.mark.parametrize("query", ["steps=10000000&seed=1", "cycle=x&seed=1", "seed=-1"])
def test_the_urn_explorer_refuses_other_work_than_it_offers(client, query):
    answer = client.get(f"/urns/?{query}")
    assert ("There is a problem" in answer.text, "runs" in answer.context) == (True, False)
