import pytest
from rest_framework.test import APIClient

from elections.ballots import casting

CHAIR = {"title": "Chair", "candidates": ["Ash", "Birch"]}
COMMITTEE = {"title": "Committee", "candidates": ["Ash", "Birch", "Cedar", "Damson", "Elm"]}
VOTERS = {"voters": [{"name": "One", "email": "one@example.org"}, {"name": "Two"}]}


@pytest.fixture
def api(script):
    """Requests under a roll's draft, with the owner's token unless `public`."""
    made = script.post(
        "/api/v1/elections/", {"title": "AGM", "access": "roll", "contests": [CHAIR]}
    )

    def api(method, path, body=None, public=False):
        caller = APIClient() if public else script
        answer = getattr(caller, method)(f"/api/v1/elections/{made.json()['id']}/{path}", body)
        return answer.status_code, answer.json() if answer.content else None

    return api


@pytest.fixture
def ready(api):
    api("patch", "", {"contests": [CHAIR | {"rule": "g"}]})


def test_a_whole_election_from_a_script(api, teammate):
    assert api("get", "")[1]["blockers"] == [
        "Choose the rule that decides “Chair”.",
        "Add the voters.",
    ]
    assert api("post", "open/")[0] == 409
    committee = COMMITTEE | {
        "rule": "borda",
        "seats": 2,
        "excludes": [1],
        "descriptions": {"Elm": "Old"},
    }
    changes = {
        "contests": [CHAIR | {"rule": "kemeny"}, committee],
        "results_for": "held",
        "time_zone": "Europe/Paris",
        "closes_at": "2099-07-01T18:00",
    }
    assert api("patch", "", changes)[1]["closes_at"] == "2099-07-01T16:00:00Z"
    status, added = api("post", "voters/", VOTERS)
    assert (status, [voter["name"] for voter in added["voters"]]) == (201, ["One", "Two"])
    assert api("post", "add-organiser/", {"email": teammate.email})[1]["organisers"][1:] == [
        teammate.email
    ]
    assert api("post", "open/")[1]["state"] == "open"
    assert api("post", "extend/", {"closes_at": "2099-07-02T00:00Z"})[0] == 200
    api("post", "withdraw/", {"contest": 2, "candidate": "Cedar"})
    paper = api("get", "ballot/", public=True)[1]["contests"][1]
    assert (paper["withdrawn"], paper["descriptions"]) == (["Cedar"], {"Elm": "Old"})

    cast = {"rankings": [[["Birch"]], []], "code": added["voters"][0]["code"], "secret": "s" * 22}
    answers = [
        api("post", "ballots/", cast | more, True) for more in ({}, {}, {"secret": "t" * 22})
    ]
    assert [status for status, _ in answers] == [201, 200, 409]
    rankings = [[["Ash"]], [["Ash"], ["Cedar"], ["Elm"], ["Birch"], ["Damson"]]]
    assert api("put", "ballots/", {"secret": "s" * 22, "rankings": rankings}, True) == answers[1]
    assert [v["name"] for v in api("get", "voters/?show=waiting")[1]["voters"]] == ["Two"]

    api("post", "close/")
    assert api("get", "results/", public=True)[0] == 403
    api("post", "decline/", {"contest": 2, "candidate": "Elm"})
    api("post", "release/")
    contests = api("get", "results/", public=True)[1]["contests"]
    assert [contest["elected"] for contest in contests] == [["Ash"], ["Birch", "Damson"]]
    assert api("get", f"trackers/{answers[0][1]['tracker']}/", public=True) == (
        200,
        {"listed": True},
    )
    assert api("post", "copy/", {})[1]["voters"] == 2
    api("post", "erase-voters/")
    assert [line["action"] for line in api("get", "log/", public=True)[1]["log"]] == [
        *("created", "added-voters", "shown-codes", "added-organiser", "opened", "extended"),
        *("withdrew", "closed", "sealed", "declined", "recounted", "released", "published"),
        "erased",
    ]
    assert [api("delete", "")[0], api("get", "")[0]] == [204, 404]


def test_a_voter_who_is_mailed_gets_no_code_here(api, ready, smtp, later):
    mailed, unmailed = api("post", "voters/", VOTERS)[1]["voters"]
    assert ("code" in mailed, "code" in unmailed) == (False, True)
    assert api("post", "test-mail/")[1]["test"]["state"] == "sent"
    api("post", "open/")
    later(seconds=2)
    figures = {"kind": "invitation", "sent": 1, "queued": 0, "failed": 0}
    assert api("get", "mail/")[1]["mail"] == [figures]
    assert "code" not in api("post", f"voters/{mailed['id']}/replace-code/", {})[1]
    assert api("post", "codes/", {})[1] == {"voters": []}
    assert [v["name"] for v in api("post", "codes/", {"again": True})[1]["voters"]] == ["Two"]
    assert [api("delete", f"voters/{unmailed['id']}/")[0] for _ in range(2)] == [204, 404]


def test_voters_are_added_all_or_none(api):
    bad = {"voters": [*VOTERS["voters"], {"email": "ONE@example.org"}, {"email": "x"}]}
    assert api("post", "voters/", bad) == (
        400,
        {
            "voters": [
                "Row 3, “ONE@example.org”: This address is also in row 1.",
                "Row 4, “x”: This is not an email address.",
            ]
        },
    )
    assert api("get", "")[1]["voters"] == 0


def test_a_missing_or_unknown_key_names_its_field(api, ready):
    api("post", "voters/", VOTERS)
    api("post", "open/")
    for method, body, field in (
        ("post", {}, "code"),
        ("post", {"code": "0000-0000-0000"}, "code"),
        ("put", {"secret": casting.new_secret()}, "secret"),
    ):
        status, answer = api(method, "ballots/", {"rankings": [[]]} | body, True)
        assert (status, list(answer)) == (400, [field])
