"""What the urn explorer says is true of the run that it draws, and is linked to where it works."""

import re

import numpy as np
import pytest

from elections.display import urns
from tests.elections.steps import close, words

pytestmark = pytest.mark.any_database

CYCLE = ("4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")
TIE = ("2: Ash Birch Cedar", "2: Birch Ash Cedar")
FINDINGS = {
    -1: "two-draw urn ends nearer",
    0: "two urns end equally near",
    1: "three-draw urn ends nearer",
}


def results(client, election):
    return client.get(f"/v/{election.pk}/results/")


def run(client, election, judge="majority", seed=1):
    query = {"seed": seed, "judge": judge, "steps": 1000}
    return client.get(f"/v/{election.pk}/results/1/urns/", query)


def table(page):
    """Each name's optimal share, and its last in the two urns."""
    rows = re.findall(r"(\w+) ([\d.]+)% ([\d.]+)% ([\d.]+)%", words(page))
    return [name for name, *_ in rows], np.array([shares for _, *shares in rows], float).T


@pytest.mark.parametrize(
    ("judge", "optimal"), [("majority", [33.3, 33.3, 33.3]), ("voter", [55.6, 33.3, 11.1])]
)
def test_on_a_cycle_the_sentences_follow_the_table_whichever_urn_does_better(
    client, election, judge, optimal
):
    close(election, *CYCLE)
    findings = set()
    for seed in range(12):
        page = run(client, election, judge, seed)
        text, (names, (aim, *ends)) = words(page), table(page)
        assert aim.tolist() == optimal
        leaders = re.findall(r"most balls for (\w+): ([\d.]+)%", text)
        assert leaders == [(names[end.argmax()], f"{end.max():.1f}") for end in ends]
        gaps = [float(gap) for gap in re.findall(r"up to ([\d.]+) points", text)]
        assert gaps == pytest.approx([abs(end - aim).max() for end in ends], abs=0.11)
        findings.add(finding := FINDINGS[np.sign(gaps[0] - gaps[1])])
        assert f"In this run, the {finding}." in text
        assert ("decides each comparison, or a coin if that voter" in text) == (judge == "voter")
    assert findings >= {FINDINGS[-1], FINDINGS[1]}


@pytest.mark.parametrize("names", [("Ash", "Birch"), ("Ash", "Birch", "Cedar")])
def test_with_a_condorcet_winner_there_is_no_talk_of_circles(client, make, names):
    text = words(run(client, close(make(names), "3: Ash Birch", "1: Birch Ash")))
    assert "Ash beats every rival, and so has all of the optimal lottery." in text
    assert "circle" not in text


def test_on_a_tie_an_urn_is_not_blamed_for_missing_one_of_many_optima(client, election):
    page = run(client, close(election, *TIE))
    text, (names, (_, *ends)) = words(page), table(page)
    assert "Many lotteries are optimal" in text
    assert not re.search("circle|points from", text)
    # Ash wins half the time against Ash or Birch, and always against Cedar.
    beaten = [float(each) for each in re.findall(r"drawn from it ([\d.]+)%", text)]
    assert beaten == pytest.approx([50 + end[names.index("Cedar")] / 2 for end in ends], abs=0.11)


def test_where_all_are_level_there_is_nothing_to_learn(client, make):
    text = words(run(client, close(make(("Ash", "Birch")), "2: Ash", "2: Birch"), "voter"))
    assert "There is nothing to learn here." in text
    assert not re.search("circle|points from|nearer|drawn from it", text)


def test_of_a_hundred_the_page_says_how_many_play_and_are_shown(client, make):
    names = [f"N{n}" for n in range(100)]
    text = words(run(client, close(make(names, rule="borda", beside=()), "3: N99 N98")))
    assert "Only 30 of the 100 take part here." in text
    assert "Only 8 of the 30 in the urn are shown." in text
    assert "N99 beats every rival" in text


@pytest.mark.parametrize(
    ("ballots", "said"),
    [
        (TIE, "Nobody beats Ash or Birch, and they are level head to head."),
        (("2: Ash Cedar", "2: Birch Cedar"), "and no ballot puts one of them above another."),
        (("1: Ash Birch", "1: Birch Cedar"), "but Ash was never compared with Cedar."),
        (("1: Ash Birch Cedar", "1: Cedar Ash"), "Nobody beats Ash, but Ash is level with Cedar."),
    ],
)
def test_a_tie_is_not_called_a_cycle_and_has_no_link_to_the_urns(client, make, ballots, said):
    page = results(client, close(make(unranked="ignored"), *ballots))
    assert said in words(page)
    assert not re.search(r"<b>top cycle|/urns/", page.text)


@pytest.mark.parametrize(("most", "works"), [(3, True), (2, False)])
def test_a_cycle_links_to_the_urns_only_if_they_can_run(client, election, monkeypatch, most, works):
    monkeypatch.setattr(urns, "MAX_PLAYERS", most)
    close(election, *CYCLE)
    assert ("/urns/" in results(client, election).text) == works
    assert ("In this run" in words(run(client, election))) == works


def test_running_the_urns_stays_within_a_what_if(client, election):
    path = f"/v/{close(election, *CYCLE).pk}/results/1/"
    client.post(path + "what-if/", {"phi": "0.5"})
    assert '<input type="hidden" name="phi" value="0.5">' in client.get(path + "urns/?phi=0.5").text
    text = words(client.get(path + "urns/?phi=0.5&seed=1&steps=1000"))
    assert re.search("This is a what-if.*In this run", text)


@pytest.mark.parametrize("path", ["/rules/", "/rules/2/majority/", "/rules/3/consistent/"])
def test_the_teaching_pages_typeset_their_symbols(client, path):
    page = client.get(path).text
    assert ("f<sub>B</sub>" in page, "f_B" in page) == (True, False)
