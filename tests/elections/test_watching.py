"""Many people watch one results page, and download from it, at little cost."""

import re
import time

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from elections.counts import outcomes, seats
from elections.lifecycle import transitions
from elections.models import BallotBox
from elections.serving import sharing
from rules.formats import orders
from tests.elections.forms import Form
from tests.elections.steps import close, vote, words

pytestmark = pytest.mark.usefixtures("no_analysis")


@pytest.fixture
def loads(monkeypatch):
    """Grows by one whenever results are worked out."""
    made, load = [], outcomes.load
    monkeypatch.setattr(outcomes, "load", lambda *asked: made.append(1) or load(*asked))
    return made


@pytest.mark.parametrize("address", ["/v/{}/results/", "/api/v1/elections/{}/results/"])
def test_an_unchanged_page_costs_one_query_and_a_changed_one_is_new(make, address):
    election = make(live=True)
    vote(election, "1: Ash")
    path = address.format(election.pk)
    first = Client().get(path)
    with CaptureQueriesContext(connection) as queries:
        same = Client().get(path)
        held = Client().get(path, HTTP_IF_NONE_MATCH=f"W/{first['ETag']}")
    assert (len(queries), same.content, held.status_code) == (2, first.content, 304)
    vote(election, "1: Birch")
    assert Client().get(path, HTTP_IF_NONE_MATCH=first["ETag"]).content not in (b"", first.content)


def test_live_results_rest_between_renderings_but_the_close_shows_at_once(make, loads, monkeypatch):
    election = make(live=True)
    path, now = f"/v/{election.pk}/results/", time.monotonic()
    monkeypatch.setattr(sharing, "_REST_PER_WORK", 0)
    monkeypatch.setattr(sharing, "_OLDEST_RESTS", 3_600)
    monkeypatch.setattr(sharing.time, "monotonic", lambda: now)
    for _ in range(10):
        vote(election, "1: Ash")
        Client().get(path)
    assert len(loads) == 1 + sharing._BURST
    now += 1
    assert "Ballots 10," in words(Client().get(path))
    close(election, "1: Ash")
    assert "Ballots 11," in words(Client().get(path))


def test_nobody_gets_a_copy_that_was_made_for_another_reader(
    organiser, script, make_roll, outsider
):
    election, voter, signed_in = make_roll(results_for="voters"), Client(), Client()
    signed_in.force_login(outsider)
    close(election, "1: Birch")
    path, api = f"/v/{election.pk}/results/", f"/api/v1/elections/{election.pk}/results/"
    voter.post(path, {"key": election.codes[0]})
    for _ in range(2):
        pages = [browser.get(path).text for browser in (organiser, voter, signed_in, Client())]
        assert ["Birch wins" in page for page in pages] == [True, True, False, False]
        assert [">Manage<" in page for page in pages] == [True, False, False, False]
        assert [browser.get(api).status_code for browser in (script, Client())] == [200, 403]


def test_a_copy_follows_a_release_a_decline_and_a_deletion(client, make_roll, owner):
    election = close(make_roll(results_for="held"), "2: Birch Ash")
    path = f"/v/{election.pk}/results/"
    assert client.get(path).status_code == 403
    seats.release(election, owner)
    assert "Birch wins" in words(client.get(path))
    seats.decline(election, 1, "Birch", owner)
    assert "declined" in words(client.get(path))
    transitions.delete(election, owner)
    assert client.get(path).status_code == 410


def test_each_viewer_of_a_copy_has_a_token_of_their_own(election, loads):
    close(election, "2: Ash", "1: Birch")
    path = f"/v/{election.pk}/results/"
    forms = [Form.on(Client(enforce_csrf_checks=True), path, "Reliable") for _ in range(2)]
    assert len(loads) == 1
    assert [form.send().status_code for form in forms] == [302, 302]


def test_the_downloads_page_reads_no_ballots(client, election, monkeypatch):
    close(election, "2: Ash=Birch", "3:")
    path = f"/v/{election.pk}/results/1/downloads/"
    expected = words(client.get(path))
    assert "the 3 blank ballots" in expected
    BallotBox.objects.update(stored_traits=None)  # As earlier releases stored it.
    assert words(client.get(path)) == expected
    monkeypatch.delattr(orders, "each_count")
    with CaptureQueriesContext(connection) as queries:
        assert words(client.get(path)) == expected
    assert not re.search(r'ballotbox"\."(counts|raters)', str(list(queries)))
