"""A contest's settings are declared once, and what was stored without one has its default."""

from dataclasses import dataclass
from typing import Annotated

from elections.api.contest_settings import setting_fields
from elections.files.example import example_for
from elections.lifecycle import drafts
from rules.documents import parse
from rules.election.settings import ContestSettings, Offer
from tests.elections.steps import audit_of, audited, close, count_of, record_of


@dataclass(frozen=True, kw_only=True)
class Later(ContestSettings):
    shuffled: bool = True
    ranks: Annotated[int | None, Offer("The most that a voter may rank.", least=1)] = None


def test_a_new_setting_takes_one_line(make):
    stored = make(seats=2).contests.get().stored_settings
    assert parse(Later, stored) == Later(seats=2, rule="fb1", shuffled=True, ranks=None)
    offered = setting_fields(Later)
    assert offered.keys() - setting_fields(ContestSettings).keys() == {"shuffled", "ranks"}
    assert offered["shuffled"].run_validation(False) is False
    ranks = offered["ranks"]
    assert (ranks.allow_null, ranks.min_value, ranks.required) == (True, 1, False)


def test_the_rules_beside_are_those_of_the_time_of_saving(make, owner, monkeypatch):
    earlier = make()
    monkeypatch.setattr(drafts, "DEFAULT_RULES", ("borda",))
    monkeypatch.setattr("rules.election.defaults.DEFAULT_RULES", ("borda",))  # For an upload.
    elections = close(earlier, "1: Ash"), close(make(), "1: Ash"), example_for(owner)
    assert [set(count_of(each).document["results"]) for each in elections] == [
        {"kemeny", "fb1", "fb2", "g"},
        {"borda", "fb1"},
        {"borda", "fb1"},
    ]
    assert [audit_of(each).differences for each in elections] == [(), (), ()]


def test_the_api_does_not_take_the_rules_beside(script):
    contest = {"title": "Chair", "candidates": ["A", "B"], "beside": ["g"]}
    answer = script.post("/api/v1/elections/", {"title": "AGM", "contests": [contest]})
    assert (answer.status_code, "There is no such field." in answer.text) == (400, True)


def test_a_setting_that_the_log_lacks_is_held_to_its_default(election):
    record = record_of(close(election, "1: Ash"))
    (opening,) = [line["facts"] for line in record["log"] if line["action"] == "opened"]
    del opening["contests"][0]["beside"], record["contests"][0]["beside"]
    assert audited(record).differences == ()
    record["contests"][0]["beside"] = ["g"]
    assert "“beside” is not what was logged" in " ".join(audited(record).differences)
