import json

import pytest

import rules
from elections.counts import queueing, seats
from elections.files import exports, uploads
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from rules.exports.results import RESULT_FILES
from tests.elections.steps import close, vote, words
from tests.rules.files import ballots, read

pytestmark = pytest.mark.any_database

OFFERED = [
    n for n in exports.ALL_NAMES if n not in RESULT_FILES or RESULT_FILES[n].is_offered("fb1")
]


def page(election, name=""):
    return f"/v/{election.pk}/results/1/downloads/{name}"


def api(election, name):
    return f"/api/v1/elections/{election.pk}/download/?file={name}"


def test_the_page_and_the_api_give_the_same_files(client, election):
    close(election, "1: Cedar", "3: Birch Ash=Cedar")
    assert page(election) in client.get(f"/v/{election.pk}/results/").text
    listing = client.get(page(election)).text
    for name in OFFERED:
        content = client.get(page(election, name)).getvalue()
        assert f'href="{name}"' in listing
        assert content == client.get(api(election, name)).getvalue()
        assert b"Birch" in content
        if name.startswith("ballots"):
            assert ballots(rules.read_bytes(content)) == {"Birch > Ash = Cedar": 3, "Cedar": 1}
    document = client.get(page(election, "results.json"))
    (contest,) = client.get(f"/api/v1/elections/{election.pk}/results/").json()["contests"]
    assert json.loads(document.getvalue()) == contest
    assert (contest["elected"], 0 < contest["analysis"]["confidence"]["value"] < 1) == (
        ["Birch"],
        True,
    )


def test_live_results_give_no_ballots_before_the_close(client, make):
    live = make(live=True)
    vote(live, "1: Birch")
    for name in OFFERED:
        for path in (page(live, name), api(live, name)):
            answer = client.get(path)
            assert (answer.status_code, "Birch" in answer.text) == (409, False)


def test_held_results_give_files_to_organisers_only(client, organiser, script, owner, make_roll):
    held = close(make_roll(results_for="held"), "1: Birch")
    paths = page(held, "ballots.abif"), api(held, "ballots.abif")
    assert [client.get(path).status_code for path in paths] == [403, 403]
    assert organiser.get(paths[0]).status_code == script.get(paths[1]).status_code == 200
    seats.release(held, owner)
    assert [client.get(path).status_code for path in paths] == [200, 200]


def test_a_withdrawn_candidate_is_in_no_export(client, owner, election):
    vote(election, "1: Ash Birch")
    amendments.withdraw(election, 1, "Ash", owner)
    content = client.get(page(close(election), "ballots.blt")).getvalue()
    assert content == b'2 1\n1 1 0\n0\n"Birch"\n"Cedar"\n"Chair"\n'


def test_a_what_ifs_figures_say_what_they_are(client, election):
    queueing.what_if(close(election, "3: Birch").contests.get(), 0.5)
    assert 'href="probabilities.svg?phi=0.5"' in client.get(page(election, "?phi=0.5")).text
    assert b"A what-if" in client.get(page(election, "probabilities.svg?phi=0.5")).getvalue()
    assert client.get(page(election, "probabilities.svg?phi=0.6")).status_code == 404


def test_what_a_format_cannot_hold_is_said(client, owner):
    reading = read("A,B,C\n1,No opinion,\n")
    election = uploads.create(owner, reading, "file", ContestPlan("Board", [], seats=2))
    text = words(client.get(page(election)))
    assert 'BLT cannot tell "No opinion" from unranked, which would change 1 ballot.' in text
    assert "The file cannot say that there are 2 seats." in text
    assert client.get(api(election, "ballots.blt")).status_code == 409
    assert "2 seats" in client.get(api(election, "ballots.csv"))["Credence-Notes"]
