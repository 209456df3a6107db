import re
from pathlib import Path

import pytest
from django.contrib import admin
from django.db import connection
from django.test import Client
from rest_framework.test import APIClient

from elections import accounts, urls
from elections.models import Ballot, BallotBox, Count, Election, Organiser, Tracker
from tests.elections.steps import close, count_of, vote, words


def paths(prefix, patterns, election):
    count = Count.objects.filter(contest__election=election).first()
    routes = (str(p.pattern).replace("<int:count_id>", str(count and count.pk)) for p in patterns)
    return [f"/{prefix}/{election.pk}/" + route.replace("<int:number>", "1") for route in routes]


def test_an_outsider_reaches_none_of_an_elections_own_pages(client, outsider, organiser, make):
    election = make(live=True)
    client.force_login(outsider)
    for path in paths("elections", urls.own_election, election):
        assert organiser.get(path).status_code != 404, path
        assert client.post(path).status_code == 404, path
        assert client.get(path).status_code in (404, 405), path
        assert Client().post(path).url.startswith("/sign-in/"), path
    assert "Chair" not in words(client.get("/"))
    assert Election.objects.get().state == "open"


def test_an_outsiders_token_reaches_nothing(outsider, election):
    script = APIClient(HTTP_AUTHORIZATION=f"Token {accounts.api_token(outsider)}")
    base = f"/api/v1/elections/{election.pk}/"
    assert script.get("/api/v1/elections/").json() == []
    answers = [script.get(base), script.post(base + "open/"), script.post(base + "close/")]
    assert [answer.status_code for answer in answers] == [404] * 3
    assert APIClient().post(base + "close/").status_code == 401


def test_nobody_sees_a_result_before_the_close(client, organiser, script, election):
    vote(election, "3: Birch")
    for path in paths("v", urls.public_election[1:], election):
        for browser in (client, organiser):
            for answer in (browser.get(path), browser.post(path, {"phi": "0.5"})):
                assert (answer.status_code, "Birch" in answer.text) == (403, False), path
    assert script.get(f"/api/v1/elections/{election.pk}/results/").status_code == 403
    assert "Birch" not in organiser.get(f"/elections/{election.pk}/projector/").text
    assert not Count.objects.exists()


@pytest.mark.parametrize("state", ["draft", "open", "closed"])
def test_fetching_any_page_changes_nothing(organiser, make, state):
    election = make(opened=state != "draft", live=True)
    if state == "closed":
        close(election, "1: Ash")
    before = list(connection.connection.iterdump())
    for prefix, patterns in (("elections", urls.own_election), ("v", urls.public_election)):
        for path in paths(prefix, patterns, election):
            assert organiser.get(path).status_code < 500, path
    assert list(connection.connection.iterdump()) == before


def test_the_admin_neither_shows_nor_changes_ballots(client, make):
    client.force_login(Organiser.objects.create_superuser("operator@example.org"))
    live = make(live=True)
    tracker = vote(live, "1: Birch")[0].tracker
    assert not {Ballot, BallotBox, Tracker} & set(admin.site._registry)
    seen, waiting = {}, ["/admin/"]
    while waiting:
        path = waiting.pop()
        if path not in seen:
            seen[path] = client.get(path).text
            waiting += re.findall(r'href="(/admin/[^"?]*)', seen[path])
    changes = [f"election/{live.pk}", f"count/{count_of(live, 'live').pk}"]
    for change in changes:
        assert f"/admin/elections/{change}/change/" in seen
        for action in ("change", "delete"):
            assert client.post(f"/admin/elections/{change}/{action}/").status_code == 403
    assert not [path for path, text in seen.items() if tracker in text or "Birch" in text]


def test_an_organiser_is_no_operator(organiser):
    assert organiser.get("/admin/").url.startswith("/admin/login/")


def test_closing_leaves_no_trace_of_the_order_of_casting(make):
    def on_disk():
        database = Path(connection.settings_dict["NAME"])
        return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))

    election = make()
    receipts = vote(election, *["1: Cedar Ash", "1: Ash=Birch"] * 150)
    assert b"[[[2], [0]]]" in on_disk()
    close(election)
    assert b"[[[2], [0]]]" not in on_disk()
    assert BallotBox.objects.get().counts == "150: {1,2}\n150: 3,1"
    with connection.cursor() as cursor:
        rows = cursor.execute("SELECT tracker FROM elections_tracker ORDER BY rowid").fetchall()
    assert [tracker for (tracker,) in rows] == sorted(receipt.tracker for receipt in receipts)
    assert not [receipt for receipt in receipts if receipt.secret.encode() in on_disk()]
