"""An election as the API takes it and shows it."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers as s

from elections import links, times
from elections.api.contest_settings import AnyField, setting_fields
from elections.api.fields import Strict, TimeField
from elections.errors import Refused
from elections.lifecycle import plans, readiness
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import (
    MAX_CANDIDATES,
    MAX_CONTESTS,
    MAX_DESCRIPTION_LENGTH,
    MAX_NAME_LENGTH,
    MAX_STATEMENT_LENGTH,
)
from elections.models import Election
from rules.documents import parse
from rules.election.settings import ContestSettings
from rules.prose.words import one_line


class ContestSerializer(Strict):
    id = s.IntegerField(
        required=False,
        help_text="In a change to a draft, the contest that this one is. Without it, contests "
        "are matched by title and then by position.",
    )
    title = s.CharField(max_length=MAX_NAME_LENGTH)
    candidates = s.ListField(
        source="names",
        child=s.CharField(max_length=MAX_NAME_LENGTH),
        help_text=f"From 2 to {MAX_CANDIDATES} different names.",
    )
    descriptions = s.DictField(
        child=s.CharField(max_length=MAX_STATEMENT_LENGTH, allow_blank=True),
        required=False,
        help_text="By candidate's name. If it is left out of a change, candidates keep theirs.",
    )
    withdrawn = s.ListField(source="frozen.withdrawn", child=s.CharField(), read_only=True)

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | setting_fields(ContestSettings)

    def validate_candidates(self, names: list[str]) -> list[str]:
        try:
            return plans.candidate_names(names)
        except Refused as error:
            raise s.ValidationError(str(error)) from None

    def validate(self, given: dict[str, Any]) -> ContestPlan:
        # A change to a draft may leave any field out, and a contest is still given whole.
        if "title" not in given or "names" not in given:
            raise s.ValidationError("A contest needs a title and candidates.")
        names = given.pop("names")
        described = {}
        if "descriptions" in given:
            typed = {one_line(name): text for name, text in given.pop("descriptions").items()}
            for name in typed.keys() - set(names):
                raise s.ValidationError({"descriptions": [f"“{name}” is not a candidate."]})
            described = dict.fromkeys(names, "") | typed
        settings = parse(ContestSettings, given.pop("settings", {}))
        return ContestPlan(candidates=names, descriptions=described, **given, **vars(settings))


class BallotPaper(Strict):
    id = s.CharField(read_only=True)
    title = s.CharField(max_length=MAX_NAME_LENGTH)
    description = s.CharField(max_length=MAX_DESCRIPTION_LENGTH, allow_blank=True, required=False)
    access = s.ChoiceField(
        Election.Access.values,
        required=False,
        help_text="`open`, the default, or `roll`. `upload` is only ever read.",
    )
    live_results = s.BooleanField(required=False)
    closes_at = TimeField(required=False, allow_null=True)
    contests: "s.ListSerializer[Any]" = s.ListSerializer(
        child=ContestSerializer(), min_length=1, max_length=MAX_CONTESTS
    )
    state = s.ChoiceField(Election.State.values, read_only=True)
    paused = s.BooleanField(read_only=True, help_text="It was restored, and is not yet resumed.")
    commitment = s.CharField(read_only=True, allow_null=True, help_text="To the lot's seed.")


class ElectionSerializer(BallotPaper):
    opens_at = TimeField(required=False, allow_null=True)
    time_zone = s.CharField(required=False, help_text="For times with no offset, and for mail.")
    results_for = s.ChoiceField(Election.Audience.values, required=False)
    quorum = s.IntegerField(required=False, allow_null=True, min_value=1, max_value=10**8)
    quorum_in_percent = s.BooleanField(required=False, help_text="Of the roll.")
    reminders = s.BooleanField(required=False)
    turnout = s.IntegerField(read_only=True)
    voters = s.IntegerField(source="roll_size", read_only=True, allow_null=True)
    blockers = s.SerializerMethodField(help_text="What still stops a draft from opening.")
    organisers = s.SerializerMethodField(help_text="The owner first.")
    ballot_url = s.SerializerMethodField()
    results_url = s.SerializerMethodField()

    def get_blockers(self, election: Election) -> list[str]:
        return [blocker.text for blocker in readiness.blockers(election)]

    def get_organisers(self, election: Election) -> list[str]:
        return [each.email for each in (election.owner, *election.co_organisers.all())]

    def get_ballot_url(self, election: Election) -> str:
        return links.ballot_link(self.context["request"], election).url

    def get_results_url(self, election: Election) -> str:
        return links.results_link(self.context["request"], election).url

    def validate_access(self, access: str) -> str:
        if access == Election.Access.UPLOAD:
            raise s.ValidationError("Files are uploaded on the dashboard.")
        return access

    def validate_time_zone(self, zone: str) -> str:
        if zone not in times.zones():
            raise s.ValidationError("Give a time zone's name, such as Europe/London.")
        return zone


class Revised(ElectionSerializer):
    notes = s.ListField(
        child=s.CharField(),
        read_only=True,
        help_text="Which descriptions went to a corrected name, or were removed with a name.",
    )


def planned(changes: dict[str, Any], plan: Plan) -> Plan:
    """A plan with what an `ElectionSerializer` was given."""
    plan = replace(plan, **changes)
    return replace(
        plan,
        opens_at=plan.opens_at and times.instant(plan.opens_at, plan.time_zone, "opens_at"),
        closes_at=plan.closes_at and times.instant(plan.closes_at, plan.time_zone, "closes_at"),
    )
