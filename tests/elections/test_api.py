import hashlib

import jsonschema
import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

import rules
from elections.lifecycle import transitions
from elections.models import Ballot, Election
from tests.elections.steps import close

CONTEST = {"title": "Chair", "candidates": ["A", "B", "C"]}
ELECTION = {"title": "AGM", "access": "open", "contests": [CONTEST]}
SECRET = "0123456789abcdef0123456789abcdef"


def cast(election, body):
    return APIClient().post(f"/api/v1/elections/{election.pk}/ballots/", body)


def test_a_script_runs_an_election_of_two_contests(script):
    venue = {"title": "Venue", "candidates": ["Hall", "Pub"], "rule": "g", "phi": 0.5}
    created = script.post("/api/v1/elections/", ELECTION | {"contests": [CONTEST, venue]})
    election = Election.objects.get()
    base = f"/api/v1/elections/{election.pk}/"
    first, second = election.contests.values("id")
    plain = {"unranked": "last", "seats": 1, "excludes": [], "descriptions": {}, "withdrawn": []}
    plain |= {"kind": "ranked", "goal": "best"}
    plain |= {"threshold": "", "threshold_of": "voting", "text": ""}
    plain |= {"cap": None, "caps": {}, "affiliations": {}, "added": []}
    plain |= dict.fromkeys(("none_of_the_above", "no_opinion", "voters_can_add"), False)
    plain |= {"takes_suggestions": False, "links": {}, "pictures": {}}
    assert (created.status_code, created.json()) == (
        201,
        {
            "id": election.pk,
            "title": "AGM",
            "description": "",
            "access": "open",
            "live_results": False,
            "contests": [
                CONTEST | {"rule": "fb1", "phi": "auto"} | plain | first,
                venue | plain | second,
            ],
            "state": "draft",
            "turnout": 0,
            **dict.fromkeys(("opens_at", "closes_at", "quorum", "voters", "commitment")),
            "time_zone": "UTC",
            "results_for": "public",
            "quorum_in_percent": False,
            "reminders": True,
            "paused": False,
            "candidates_published": False,
            "organisation": "",
            "logo": None,
            "candidates_url": f"http://testserver/v/{election.pk}/candidates/",
            "invitation_message": "",
            "language": "en",
            "blockers": [],
            "warnings": [],
            "organisers": ["owner@example.org"],
            "ballot_url": f"http://testserver/v/{election.pk}/",
            "results_url": f"http://testserver/v/{election.pk}/results/",
        },
    )
    assert script.post(base + "open/").json()["state"] == "open"
    ballots = [[[["A"], ["B", "C"]], [["Pub"]]], [[["B"], ["A"]], []]]
    assert [cast(election, {"rankings": b}).status_code for b in ballots] == [201, 201]
    assert script.get(base).json()["turnout"] == 2
    assert script.post(base + "close/").status_code == 200
    chair, venue = APIClient().get(base + "results/").json()["contests"]
    direct = rules.count(rules.Profile.from_rankings("ABC", [b[0] for b in ballots]))
    assert direct.document(f"election {election.pk}").items() <= chair.items()
    assert (chair["title"], chair["rule"], chair["elected"]) == ("Chair", "fb1", ["A"])
    assert (venue["wins"], venue["blanks"], venue["settings"]["phi"]) == ([[0, 0], [1, 0]], 1, 0.5)


def test_the_same_cast_again_succeeds_and_changes_nothing(election):
    body = {"rankings": [[["Ash", "Birch"]]], "secret": SECRET}
    tracker = hashlib.sha256(f"{election.pk}:{SECRET}".encode()).hexdigest()
    first, again = cast(election, body), cast(election, body | {"rankings": [[["Birch", "Ash"]]]})
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json() == {"tracker": tracker, "secret": SECRET}
    assert cast(election, body | {"rankings": [[["Cedar"]]]}).status_code == 409
    assert cast(close(election), body).status_code == 200
    assert election.turnout == 1


def test_a_vote_after_the_close_is_refused(election):
    answer = cast(close(election), {"rankings": [[["Ash"]]]})
    assert (answer.status_code, answer.json()) == (
        409,
        {"detail": "Voting has closed, so this ballot was not counted."},
    )


@pytest.mark.parametrize(
    ("body", "field", "message"),
    [
        ({"rankings": [[["Oak"]]]}, "rankings", "“Oak” is not a candidate"),
        ({"rankings": [[["Ash"], ["Ash"]]]}, "rankings", "“Ash” is ranked more than once"),
        ({"rankings": []}, "rankings", "1 ranking, not 0"),
        ({"rankings": [["Ash"]]}, "rankings", "Expected a list"),
        ({}, "rankings", "required"),
        ({"rankings": [[]], "secret": "1234"}, "secret", "22 to 128"),
        ({"rankings": [[]], "secrets": SECRET}, "secrets", "no such field"),
        ([], "non_field_errors", "Expected a dictionary"),
    ],
)
def test_a_bad_ballot_is_refused_by_field(election, body, field, message):
    answer = cast(election, body)
    assert (answer.status_code, list(answer.json())) == (400, [field])
    assert message in str(answer.json())
    assert not Ballot.objects.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"phi": phi}, "'phi': ['φ must be a number") for phi in (0, 1, 1.5, "x", True, [])),
        ({"candidates": ["A", "a"]}, "'candidates': ['“a” is listed twice"),
        ({"candidates": ["A"]}, "'candidates': ['Give at least two"),
        ({"rule": "plurality"}, "'rule': ['\"plurality\" is not a valid choice"),
        ({"rules": "kemeny"}, "'rules': ['There is no such field"),
    ],
)
def test_a_bad_contest_is_refused_by_field(script, change, message):
    answer = script.post("/api/v1/elections/", ELECTION | {"contests": [CONTEST | change]})
    assert answer.status_code == 400
    assert message in str(answer.json()["contests"])
    assert not Election.objects.exists()


@pytest.mark.parametrize("contests", [0, 51])
def test_an_election_has_one_to_fifty_contests(script, contests):
    answer = script.post("/api/v1/elections/", ELECTION | {"contests": [CONTEST] * contests})
    assert (answer.status_code, list(answer.json())) == (400, ["contests"])


def test_every_error_is_json(client, election):
    path = f"/api/v1/elections/{election.pk}/ballots/"
    answers = [
        client.post(path, "{", content_type="application/json"),
        client.post(path, f'["{"x" * 3_000_000}"]', content_type="application/json"),
        client.post(path, {"rankings": "form"}),
        client.post(path.rstrip("/")),
        client.get("/api/v1/elections/nothing/results/"),
    ]
    assert [(a.status_code, list(a.json())) for a in answers] == [
        (code, ["detail"]) for code in (400, 413, 415, 404, 404)
    ]


@pytest.mark.any_database
def test_the_schema_is_valid_and_describes_every_field_of_the_results(client, election, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    schema = client.get("/api/v1/schema/?format=json").json()
    for shape in schema["components"]["schemas"].values():
        shape["additionalProperties"] = False
    close(election, "2: Ash Birch Cedar", "2: Birch Cedar", "1: Cedar Ash", "2: Cedar Ash")
    answer = client.get(f"/api/v1/elections/{election.pk}/results/").json()
    jsonschema.validate(answer, schema | {"$ref": "#/components/schemas/Results"})


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_a_name_can_be_cast_as_it_was_given(script):
    given = ["Zoe\u0308", "A  B"]
    script.post("/api/v1/elections/", ELECTION | {"contests": [CONTEST | {"candidates": given}]})
    election = transitions.open_voting(Election.objects.get())
    assert cast(election, {"rankings": [[given]]}).json().keys() == {"tracker", "secret"}


@pytest.mark.parametrize("body", ['{"\\ud800": 1}', "[" * 5000])
def test_hostile_json_gets_a_json_refusal(client, election, body):
    answer = client.post(f"/api/v1/elections/{election.pk}/ballots/", body, "application/json")
    assert (answer.status_code, len(answer.json())) == (400, 1)
