import logging
from contextlib import contextmanager

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from rest_framework.test import APIClient

from credence import secret_key
from credence.logs import Discreet
from elections import queue
from tests.elections.steps import filled, form_of, stored, words


@contextmanager
def database_away():
    def refuse(*_):
        raise OperationalError("database or disk is full")

    with connection.execute_wrapper(refuse):
        yield


def test_health_and_the_dashboard_know_when_a_worker_is_dead(client, organiser, later, monkeypatch):
    later(seconds=0)
    assert client.get("/health/").json()["ok"]
    assert "No worker" not in words(organiser.get("/"))
    publish = queue.publish
    monkeypatch.setattr(queue, "publish", lambda *a, queue: queue == "long" or publish(*a))
    later(seconds=31)
    answer = client.get("/health/")
    workers = {"quick": True, "long": False, "spare": True}
    assert (answer.status_code, answer.json()["workers"]) == (503, workers)
    assert client.get("/health/?web").status_code == 200
    assert "No worker seems to be running" in words(organiser.get("/"))


def test_health_knows_when_the_database_is_away(client):
    with database_away():
        answer = client.get("/health/?web")
    assert (answer.status_code, answer.json()["database"]) == (503, False)


def test_in_an_outage_the_voter_is_told_and_can_send_the_same_ballot_again(client, election):
    path = f"/v/{election.pk}/"
    fields = form_of(client.get(path)) | filled(2, 1) | {"step": "send"}
    with database_away():
        page = client.post(path, fields)
        answer = APIClient().post(f"/api/v1/elections/{election.pk}/ballots/", {"rankings": [[]]})
    assert (page.status_code, answer.status_code, stored()) == (503, 503, [])
    assert "Your ballot could not be confirmed" in words(page)
    assert "could not be confirmed" in answer.json()["detail"]
    for _ in range(2):
        client.post(path, form_of(page) | {"step": "send"})
    assert stored() == [[[[1], [0]]]]


def test_the_log_follows_an_election_and_holds_no_sign_in_link(draft, owner, organiser, caplog):
    caplog.set_level(logging.INFO, "elections")
    organiser.post(f"/elections/{draft.pk}/open/")
    assert f"Election {draft.pk}: opened." in caplog.text
    record = logging.makeLogRecord({"msg": "Internal Server Error: /welcome/MQ/abc-123/"})
    assert Discreet().format(record) == "Internal Server Error: /welcome/…"


def test_the_log_of_an_unknown_address_names_the_setting_to_change(client, caplog):
    assert client.get("/", headers={"host": "elsewhere.test"}).status_code == 400
    line = Discreet().format(caplog.records[0])
    assert line.endswith("put it in CREDENCE_URL.")


def test_a_process_with_another_secret_key_does_not_start(settings):
    secret_key.check()
    settings.SECRET_KEY = "x" * 50
    with pytest.raises(ImproperlyConfigured, match="another secret key"):
        secret_key.check()
