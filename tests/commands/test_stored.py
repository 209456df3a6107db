"""What each release stored must open whole. `database.sql` is a dump of a backup."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import pytest
from PIL import Image

from tests.elections.steps import audited
from tests.server import EQUAL_PRIORITY, Server

RELEASES = sorted((Path(__file__).parent.parent / "stored").iterdir())

WAYS = [(release, "restored") for release in RELEASES]
# A restore runs the same migrations, so only the last release is also upgraded in place.
WAYS += [(RELEASES[-1], "in place")]


def named(value):
    return getattr(value, "name", value)


def records(release):
    return [json.loads(file.read_bytes()) for file in sorted(release.glob("record-*.json"))]


def holds(later, earlier):
    """Whether all that was there still is. A later release may add fields."""
    if isinstance(earlier, dict):
        return all(key == "version" or holds(later[key], part) for key, part in earlier.items())
    if isinstance(earlier, list):
        return len(later) == len(earlier) and all(map(holds, later, earlier))
    return later == earlier


@pytest.mark.parametrize("release", RELEASES, ids=named)
def test_its_records_verify(release):
    assert {audited(each).differences for each in records(release)} == {()}


def check_what_0_6_added(server, keys, nominating, growing, whole):
    committee, token = whole["contests"][1], keys["token"]
    assert (whole["organisation"], whole["language"]) == ("Tree Club", "fr")
    assert committee["descriptions"] == {"Ash": "# Plan\n\nKeep dues **low**."}
    assert committee["links"] == {"Ash": "https://example.org/ash"}
    for address in (whole["logo"], committee["pictures"]["Ash"]):
        with urlopen(address) as picture:
            assert Image.open(picture).size == (8, 6)
    (suggestion,) = server.api(f"elections/{nominating['id']}/suggestions/", None, token)[1][
        "suggestions"
    ]
    assert (suggestion["name"], suggestion["proposals"][0]["proposer"]) == ("Birch", "Oak")
    server.api(f"elections/{growing['id']}/close/", {"results_seen": False}, token)
    # The first ballot came before Cedar was added, and the second has no opinion on Birch.
    assert server.results(growing)[0]["wins"] == [[0, 1, 0], [0, 0, 0], [1, 0, 0]]


def check_what_0_7_added(server, keys, comparing, judging, *closed):
    token, bases = keys["token"], [f"elections/{each['id']}/" for each in (judging, comparing)]
    assert [each["state"] for each in closed] == ["closed", "closed"]
    for base in bases:
        server.api(base + "resume/", {"results_seen": False}, token)
    nothing_new = {"code": keys["judges_code"], "notes": {}}
    desk = server.api(bases[0] + "judgement/", nothing_new, method="PUT")[1]
    assert (desk["ranking"], desk["notes"]) == (["Ash", "Birch", "Fir"], {"Ash": "Sound roots"})
    assert (desk["skipped"], desk["conflicts"]) == (["Damson"], ["Elm"])
    judges = server.api(bases[0] + "standings/", None, token)[1]["judges"]
    assert [(each["looks"], each["barred"], each["aside"]) for each in judges[1:3]] == [
        (4, ["Elm"], False),
        (3, [], True),
    ]
    assert server.api(bases[1] + "next/", {"secret": keys["pairs_secret"]})[1]["answered"] == 4
    for base, election, ballots in zip(bases, (judging, comparing), (2, 7), strict=True):
        server.api(base + "close/", {}, token)
        assert server.results(election)[0]["ballots"] == ballots


@pytest.mark.parametrize(("release", "way"), WAYS, ids=named)
def test_its_database_opens_whole(release, way, tmp_path):
    keys = json.loads((release / "keys.json").read_text())
    server = Server(tmp_path, CREDENCE_SECRET_KEY=keys["secret_key"], **EQUAL_PRIORITY)
    (tmp_path / "data").mkdir()
    file = tmp_path / ("backup" if way == "restored" else "data/credence.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.executescript((release / "database.sql").read_text())
    if way == "restored":
        server.lay_empty_database()
        server.run("restore", file)
    with server:
        listed = server.api("elections/", None, keys["token"])[1]
        if "judges_code" in keys:
            check_what_0_7_added(server, keys, *(listed.pop(0) for _ in range(4)))
        if "whole" in keys:
            check_what_0_6_added(server, keys, *(listed.pop(0) for _ in range(3)))
        if "poll" in keys:
            poll = listed.pop(0)
            assert server.results(poll)[0]["confidence"]["chances"] == pytest.approx(
                keys["chances"]
            )
        assert [(e["title"], e["state"], e["turnout"]) for e in listed] == [
            ("Draft", "draft", 0),
            ("Open", "open", 1),
            ("Uploaded", "closed", 4),
            ("Closed", "closed", 5),
        ]
        for stored in records(release):
            election = stored["election"]["id"]
            assert holds(server.api(f"elections/{election}/record/")[1], stored)
            for contest in server.api(f"elections/{election}/results/")[1]["contests"]:
                chances = {} if contest["motion"] else contest["confidence"]["chances"]
                assert contest["motion"] or chances.keys() == set(contest["candidates"])
                if election != keys.get("whole"):
                    assert sum(chances.values()) == pytest.approx(contest["settings"]["seats"])
            with urlopen(f"{server.url}/v/{election}/results/") as page:
                assert "The checks behind this page" in page.read().decode()

        base = f"elections/{keys['open']}/"
        server.api(base + "resume/", {"results_seen": False}, keys["token"])
        again = {"rankings": [[["Birch"]]], "code": keys["used_code"], "secret": keys["secret"]}
        fresh = {"rankings": [[["Birch"]]], "code": keys["unused_code"]}
        assert [server.api(base + "ballots/", cast)[0] for cast in (again, fresh)] == [200, 201]
        server.api(base + "close/", {}, keys["token"])
        assert server.results({"id": keys["open"]})[0]["firsts"] == [0, 2]
        if "deleted" in keys:
            assert (
                server.api(f"elections/{keys['deleted']}/log/")[1]["log"][-1]["action"] == "deleted"
            )
