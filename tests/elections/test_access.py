import re

import pytest
from django.contrib import admin
from django.test import Client
from rest_framework.test import APIClient

from elections import urls
from elections.api.urls import router
from elections.models import Ballot, BallotBox, Code, Count, Organiser, Tracker, Voter
from elections.organisers import accounts, team
from elections.views.chairing import urls as chairing
from tests.elections.steps import close, count_of, everything, vote, words

NO_TOKEN = ("ballot/", "ballots/", "trackers/x/", "results/", "record/", "log/", "download/")
NO_TOKEN += ("suggest/", "add-option/", "/lost-link/", "next/", "judgement/")


def paths(prefix, patterns, election):
    count = Count.objects.filter(contest__election=election).first()
    voter = election.voters.last()
    ids = {"number": 1, "count_id": count.pk if count else 1, "voter_id": voter.pk if voter else 1}
    ids["contest_id"], ids["suggestion_id"] = election.contests.first().pk, 1
    ids["candidate_id"] = election.contests.first().candidates.first().pk
    routes = (
        re.sub(r"<int:(\w+)>", lambda part: str(ids[part[1]]), str(p.pattern)) for p in patterns
    )
    return [f"/{prefix}/{election.pk}/{route}" for route in routes]


def api_requests(election):
    """Every method of every address under an election."""
    ids = {"pk": election.pk, "voter_id": election.voters.last().pk, "tracker": "x"}
    ids["suggestion_id"] = 1
    for url in router.urls:
        path = re.sub(r"\(\?P<(\w+)>[^)]*\)", lambda part: str(ids[part[1]]), str(url.pattern))
        if election.pk in path:
            for method in url.callback.actions.keys() - {"head"}:
                yield method, "/api/v1/" + path.strip("^$")


@pytest.fixture(params=["draft", "open", "closed"])
def private(request, make_roll):
    """A roll's election in each state, whose results are held."""
    election = make_roll(opened=request.param != "draft", results_for="held")
    if request.param != "draft":
        vote(election, "1: Birch")
    return close(election) if request.param == "closed" else election


def test_an_outsider_reaches_none_of_an_elections_own_pages(client, outsider, organiser, private):
    client.force_login(outsider)
    preview = organiser.post(f"/elections/{private.pk}/voters/add/", {"text": "Elm"}).url
    client.cookies.update({n: c for n, c in organiser.cookies.items() if n.startswith("preview")})
    before = everything()
    for path in paths("elections", urls.own_election, private):
        path = preview if path.endswith("<uuid:key>/") else path
        is_for_a_chair = path in paths("elections", chairing.own_election, private)
        assert is_for_a_chair or organiser.get(path).status_code in (200, 302, 405), path
        assert client.post(path).status_code == client.get(path).status_code == 404, path
        assert Client().post(path).url.startswith("/sign-in/"), path
    assert "AGM" not in words(client.get("/"))
    assert everything() == before


def test_only_its_organisers_reach_a_jurys_standings(client, outsider, organiser, make_jury):
    jury = make_jury()
    client.force_login(outsider)
    organiser.get(jury.get_absolute_url())
    before = everything()
    for path in paths("elections", chairing.own_election, jury):
        assert organiser.get(path).status_code in (200, 302, 405), path
        assert client.post(path).status_code == client.get(path).status_code == 404, path
        assert Client().get(path).url.startswith("/sign-in/"), path
    assert everything() == before


def test_an_outsider_sees_no_more_of_the_public_pages_than_a_stranger(client, outsider, private):
    client.force_login(outsider)
    for path in paths("v", urls.public_election, private):
        page = client.get(path, follow=True)
        assert page.status_code == Client().get(path, follow=True).status_code, path
        assert not re.search("Voter 1|voter1@|owner@", page.text), path
        lists_everyone = path == f"/v/{private.pk}/candidates/" and private.state != "draft"
        assert ("Birch" in page.text) == lists_everyone, path


def test_an_outsiders_token_reaches_nothing(outsider, private):
    script = APIClient(HTTP_AUTHORIZATION=f"Token {accounts.api_token(outsider)}")
    assert script.get("/api/v1/elections/").json() == []
    before, requests = everything(), list(api_requests(private))
    assert len(requests) > 25
    for method, path in requests:
        theirs, strangers = (getattr(each, method)(path) for each in (script, APIClient()))
        if path.endswith(NO_TOKEN):
            assert (theirs.status_code, theirs.text) == (strangers.status_code, strangers.text)
        else:
            assert (theirs.status_code, strangers.status_code) == (404, 401), path
    assert everything() == before


def test_a_co_organiser_can_do_all_but_delete_or_change_the_team(
    client, organiser, teammate, outsider, owner, make_roll
):
    election = make_roll(opened=False)
    base = f"/elections/{election.pk}/"
    organiser.post(base + "organisers/", {"email": "Teammate@example.org"})
    client.force_login(teammate)
    assert "AGM" in words(client.get("/"))
    for path, fields in (("delete/", {}), ("organisers/", {"email": outsider.email})):
        assert "Only the election's owner" in words(client.post(base + path, fields))
    client.post(base + "open/")
    public = words(Client().get(f"/v/{election.pk}/log/"))
    assert "Organiser 2 Opened voting to a roll of 3 voters" in public
    assert "teammate@" in words(organiser.get(f"/v/{election.pk}/log/"))
    team.remove(election, teammate.email, owner)
    assert client.get(base).status_code == 404


def test_a_co_organiser_needs_an_account(organiser, draft):
    page = organiser.post(f"/elections/{draft.pk}/organisers/", {"email": "nobody@example.org"})
    assert "nobody@example.org has no account" in words(page)


def test_nobody_sees_a_result_before_the_close(client, organiser, script, election):
    vote(election, "3: Birch")
    for path in paths("v", urls.public_election, election):
        if "results" in path or "record" in path:
            for browser in (client, organiser):
                for answer in (browser.get(path), browser.post(path, {"phi": "0.5"})):
                    assert (answer.status_code, "Birch" in answer.text) == (403, False), path
    for what in ("results", "record"):
        assert script.get(f"/api/v1/elections/{election.pk}/{what}/").status_code == 403
    assert "Birch" not in organiser.get(f"/elections/{election.pk}/projector/").text
    assert not Count.objects.exists()


def test_fetching_any_page_changes_nothing(organiser, script, private):
    before = everything()
    for prefix, patterns in (("elections", urls.own_election), ("v", urls.public_election)):
        for path in paths(prefix, patterns, private):
            assert organiser.get(path).status_code < 500, path
    for _, path in api_requests(private):
        assert script.get(path).status_code < 500, path
    assert everything() == before


def test_the_admin_neither_shows_nor_changes_ballots(client, make):
    client.force_login(Organiser.objects.create_superuser("operator@example.org"))
    live = make(live=True)
    tracker = vote(live, "1: Birch")[0].tracker
    assert not {Ballot, BallotBox, Code, Tracker, Voter} & set(admin.site._registry)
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
    private = re.compile(f"{tracker}|{live.seed}|Birch")
    assert not [path for path, text in seen.items() if private.search(text)]


def test_an_organiser_is_no_operator(organiser):
    assert organiser.get("/admin/").url.startswith("/admin/login/")
