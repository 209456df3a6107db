import csv
from xml.etree import ElementTree

import pytest

from elections.counts import seats
from elections.db import pending
from elections.errors import Conflict, Refused
from elections.files import uploads
from elections.lifecycle.plans import ContestPlan
from elections.models import Election
from rules import read_bytes
from tests.elections.steps import close

pytestmark = pytest.mark.any_database


def download(client, election, name):
    answer = client.get(f"/v/{election.pk}/results/1/downloads/{name}")
    return answer.getvalue().decode("utf-8-sig")


def elected(client, election):
    rows = csv.DictReader(download(client, election, "results.csv").splitlines())
    return {row["candidate"] for row in rows if row["elected"] == "yes"}


def test_downloads_elect_nobody_where_the_quorum_was_missed(client, make_roll):
    election = close(make_roll(quorum=3), "2: Ash")
    figure = download(client, election, "probabilities.svg")
    assert (elected(client, election), "★" in figure, "quorum" in figure) == (set(), False, True)


def test_downloads_follow_a_decline(client, make_roll, owner):
    election = close(make_roll(), "2: Ash Birch")
    seats.decline(election, 1, "Ash", owner)
    assert elected(client, election) == {"Birch"}
    assert "Birch ★" in download(client, election, "probabilities.svg")


def test_a_what_ifs_files_are_named_as_such(client, election):
    base = f"/v/{close(election, '2: Ash').pk}/results/1/"
    client.post(base + "what-if/", {"phi": "0.5"})
    answer = client.get(base + "downloads/results.csv?phi=0.5")
    assert "-what-if-0.5-results.csv" in answer["Content-Disposition"]
    assert client.get(base + "downloads/results.csv?phi=%00").status_code == 404


def test_any_name_gives_a_well_formed_figure(client, make):
    election = close(make(["A\uffff<", "B"]), "2: B")
    assert (
        "B beats A< by 2"
        in ElementTree.fromstring(download(client, election, "graph.svg")).itertext()
    )


def test_a_preview_that_is_confirmed_twice_makes_one_election(owner):
    key, plan = pending.Ticket.keep([], b"", owner).key, ContestPlan("", [])
    uploads.create(owner, read_bytes(b"A > B"), "file", plan, preview=key)
    with pytest.raises(Conflict, match="has been used"):
        uploads.create(owner, read_bytes(b"A > B"), "file", plan, preview=key)
    with pytest.raises(Refused, match="longer than 600"):
        uploads.create(owner, read_bytes(b"A > " + b"B" * 601), "file", plan)
    assert Election.objects.count() == 1
