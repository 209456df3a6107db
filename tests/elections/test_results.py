import json
import re

import pytest

from elections.counts import queueing
from elections.models import Count
from tests.elections.steps import close, standings, typed_into, vote, words

pytestmark = pytest.mark.any_database

_AXIS = "0% 25% 50% 75% 100%"


def page(client, election, path=""):
    return client.get(f"/v/{election.pk}/results/{path}")


def ask(client, election, phi):
    return client.post(f"/v/{election.pk}/results/1/what-if/", {"phi": phi}, follow=True)


def test_the_answer_comes_first_and_then_the_evidence(client, make):
    election = close(make(["Ash", "Birch"], phi=0.5), "3: Ash", "1: Birch")
    shown = page(client, election)
    text = words(shown)
    assert re.search(
        r"Ash wins\. .*Ash beats Birch 3 to 1 .*Head to head .*Kemeny place .*fB¹ risk .*fB² risk "
        r"Ash 1st 20.0% 20.0% Birch 2nd 80.0% 80.0% Voters’ noise φ = 0.5 φ = 0.5 .*Another φ",
        text,
    )
    assert "<title>Ash beats Birch by 2</title>" in shown.text
    assert "Ash Birch Ash +2 Birch −2" in text
    assert re.findall(r'class="winner">(\w+)', shown.text) == ["Ash"] * 4
    assert "Worth knowing" not in text


@pytest.mark.parametrize(
    ("ballots", "said"),
    [
        ([], "There is no winner. No ballots were cast."),
        (["1:"], "There is no winner. The only ballot is blank."),
        (["3:"], "There is no winner. All 3 ballots are blank."),
        (["2: Ash=Birch=Cedar"], "There is no winner. No ballot prefers one candidate"),
        (["1: Birch Ash"], "Birch wins. Too few ballots to be sure:"),
        (["1: Ash Birch", "1: Birch Ash"], "Ash and Birch tie for first place."),
    ],
)
def test_thin_elections_give_sensible_pages(client, election, ballots, said):
    assert said in words(page(client, close(election, *ballots)))


def test_a_landslide_is_never_shown_as_certain(client, election):
    text = words(page(client, close(election, "150: Ash Birch Cedar")))
    assert "A clear result: Ash is over 99% likely to win" in text
    assert re.search(r"risk under this model is \d\.\de-\d+", text)
    assert not re.search(r"\b(100|0)(\.0)?%", text.replace("0.1%", "").replace(_AXIS, ""))


def test_warnings_name_the_candidates_and_margins(client, make):
    election = close(make("ABCDEF", phi=0.75), "6: A B C D E F", "4: B C D E F A")
    text = words(page(client, election))
    assert "B wins." in text
    assert "Worth knowing A has a majority, yet loses. A is ranked first on 6 of 10 ballots" in text
    assert "yet Most likely best (fB¹) prefers B. A beats B by 2 votes." in text


def test_the_official_rule_decides_the_headline(client, make):
    election = close(make("ABCDEF", phi=0.75, rule="kemeny"), "6: A B C D E F", "4: B C D E F A")
    text = words(page(client, election))
    assert "A wins." in text
    assert re.search(r"fB² risk A 1st 54.8% \S+ B 2nd 48.3% ", text)


def test_a_what_if_is_marked_and_leaves_the_official_result_alone(client, make):
    election = close(make("ABCDEF", phi=0.5), "6: A B C D E F", "4: B C D E F A")

    def downloaded(query=""):
        return json.loads(page(client, election, f"1/downloads/results.json{query}").getvalue())

    official = downloaded()
    text = words(ask(client, election, "0.75"))
    assert "This is a what-if, with φ = 0.75. The official result stands: A wins." in text
    assert "B would win." in text
    assert downloaded("?phi=0.75")["purpose"] == "what-if"
    assert downloaded() == official


def test_a_what_if_names_no_winner_where_the_rule_has_no_phi(client, make):
    election = close(make("ABCDEF", rule="kemeny"), "6: A B C D E F", "4: B C D E F A")
    text = words(ask(client, election, "0.75"))
    assert "It changes only the models’ figures. The official result stands: A wins." in text
    assert re.search(r"A 1st 54.8% \S+ B 2nd 48.3% ", text)
    assert "would win" not in text


def test_a_bad_what_if_is_explained_and_kept(client, election):
    shown = ask(client, close(election, "1: Ash"), "1.5")
    assert "above 0 and below 1" in words(shown)
    assert typed_into(shown, "phi") == "1.5"


def test_following_a_what_if_link_starts_no_work(client, election):
    assert "not stored" in words(page(client, close(election, "1: Ash"), "1/what-if/?phi=0.3"))
    assert not Count.objects.filter(purpose="what-if").exists()


def test_visitors_cannot_pile_up_what_ifs(client, election, monkeypatch, request):
    monkeypatch.setattr(queueing, "WHAT_IFS_KEPT", 3)
    close(election, "1: Ash")
    for n in range(1, 9):
        ask(client, election, n / 10)
    assert Count.objects.filter(purpose="what-if").count() == 4
    held = request.getfixturevalue("messages")
    answers = [ask(client, election, phi).status_code for phi in (0.11, 0.11, 0.12, 0.13)]
    assert (answers, len(held)) == ([200, 200, 200, 400], 2)


def test_a_long_result_shows_the_leaders_and_the_rest_on_request(client, make):
    names = [f"n{i:02}" for i in range(60)]
    election = close(make(names, rule="fb2"), "3: " + " ".join(names))
    shown = re.sub(r"<select.*?</select>", "", page(client, election).text)
    assert set(re.findall(r"\bn\d\d\b", shown)) == set(names[:15])
    assert [name for name, *_ in standings(shown)] == names[:8]
    assert [name for name, *_ in standings(page(client, election, "1/candidates/").text)] == names
    corner = page(client, election, "1/matrix/?rows=3&columns=1").context["matrix"]
    assert [(row.name, row.cells[0].text) for row in corner.rows] == [(n, "−3") for n in names[50:]]


def test_live_results_follow_the_ballots(client, make):
    election = make(live=True)
    assert "Nobody is ahead yet." in words(page(client, election))
    vote(election, "2: Cedar")
    assert "Cedar is ahead so far." in words(page(client, election))
    assert "Ash wins." in words(page(client, close(election, "3: Ash")))


def test_names_stay_text_on_every_page(client, organiser, make):
    nasty = "<script>alert(1)</script>\"'&"
    election = make([nasty, "</title><b>"], live=True)
    pages = [client.get(f"/v/{election.pk}/"), organiser.get(election.get_absolute_url())]
    vote(election, "1: </title><b>")
    pages.append(organiser.get(f"/elections/{election.pk}/projector/"))
    pages += [page(client, election, path) for path in ("", "1/matrix/", "1/candidates/")]
    for shown in pages:
        assert "&lt;script&gt;alert(1)" in shown.text
        assert "<script>alert" not in shown.text
        assert "</title><b>" not in shown.text
