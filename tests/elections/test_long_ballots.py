"""What makes casting and the ballot page quick changes nothing that a voter gets."""

import gzip
import re
from typing import NamedTuple

import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.utils.safestring import SafeString
from rest_framework.test import APIClient

from elections.lifecycle import amendments, drafts, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Ballot, Election
from tests.elections.steps import close, filled, form_of, stored, words


class Row(NamedTuple):
    name: str
    note: str
    is_new: bool


def test_a_stencil_gives_what_a_loop_does():
    body = "<p>{ {{ r.name }}{% if r.note %}: {{ r.note }} {{ r.name }}{% endif %} }"
    body += "{% if r.is_new %}{{ word }}{% endif %}</p>"
    texts = ["", "0", "{0} {", "<i>'\"&", "%s \\1", "\x000\x00", SafeString("<b>")]
    rows = [Row(name, note, new) for name in texts for note in texts for new in (False, True)]
    stencilled, looped = (
        Template(f"{{% {tag} r in rows %}}{body}{{% end{tag} %}}").render(
            Context({"rows": rows, "word": "{new}"})
        )
        for tag in ("stencil", "for")
    )
    assert stencilled == looped


@pytest.fixture
def long(owner):
    names = [f"Name {number}" for number in range(150)]
    contests = [ContestPlan(f"Post {number}", names, rule="borda") for number in range(3)]
    return transitions.open_voting(drafts.create(owner, Plan("AGM", contests)))


def test_a_long_ballot_is_read_once_and_compressed(long, client, owner):
    path = f"/v/{long.pk}/"
    page = client.get(path)
    assert (page.text.count('type="number"'), 'class="vast"' in page.text) == (450, True)
    with CaptureQueriesContext(connection) as queries:
        packed = client.get(path, headers={"Accept-Encoding": "gzip"})
    assert not [query for query in queries if "elections_candidate" in query["sql"]]
    order = re.compile(rb'name="rank-[^"]+"').findall
    assert order(gzip.decompress(packed.content)) == order(page.content)
    amendments.withdraw(long, 2, "Name 7", owner)
    assert set(order(page.content)) - set(order(client.get(path).content)) == {b'name="rank-2-7"'}


def test_every_wrong_box_is_marked_and_the_first_are_listed(long, client):
    page = client.post(f"/v/{long.pk}/", filled(*["<x>"] * 120, 151, 150))
    assert (page.status_code, page.text.count('aria-invalid="true"')) == (400, 121)
    assert page.text.count('value="&lt;x&gt;"') == 120
    listed = re.findall(r'<li><a href="#(id_rank[^"]+)"', page.text)
    assert listed == re.findall(r'id="(id_rank[^"]+)"[^>]+aria-invalid', page.text)[:50]


@pytest.mark.parametrize("typed", [" 2 ", "02", "2.0", "+2", "٢"])
def test_a_place_may_be_written_in_any_way_that_a_number_can(election, client, typed):
    path = f"/v/{election.pk}/"
    review = client.post(path, form_of(client.get(path)) | filled(typed, 1), follow=True)
    assert form_of(review)["rank-1-0"] == "2"


@pytest.mark.parametrize("typed", ["0", "-1", "4", "1.5", "1e0", "²", "9" * 5_000])
def test_anything_else_is_refused(election, client, typed):
    page = client.post(f"/v/{election.pk}/", filled(typed))
    assert "Ash: Give a whole number from 1 to 3" in words(page)


def cast(election_id, name, **headers):
    path = f"/api/v1/elections/{election_id}/ballots/"
    return APIClient().post(path, {"rankings": [[[name]]]}, headers=headers)


def test_the_api_follows_an_election_from_its_draft_to_its_deletion(make, owner):
    election = make(opened=False)
    assert cast(election.pk, "Ash").status_code == 409
    transitions.open_voting(election)
    assert cast(election.pk, " Ash ").status_code == 201
    assert cast(election.pk, "Ash", Accept="text/html").status_code == 406
    assert [cast(election.pk, name).status_code for name in (" ", "A\0", None, [])] == [400] * 4
    transitions.delete(close(election), owner)
    assert [cast(election.pk, name).status_code for name in ("Ash", "Elm", None)] == [404] * 3


@pytest.mark.parametrize(("name", "index"), [("Beech", 0), ("Ash", 1)])
def test_the_api_marks_by_the_latest_opening(election, name, index):
    assert cast(election.pk, "Ash").status_code == 201
    # As if a backup of the draft were restored under a running server, and changed.
    Election.objects.update(state="draft")
    Ballot.objects.all().delete()
    for at, new in enumerate(["Beech", "Ash"]):
        election.contests.get().candidates.filter(index=at).update(name=new)
    transitions.open_voting(election)
    assert cast(election.pk, name).status_code == 201
    assert stored() == [[[[index]]]]
