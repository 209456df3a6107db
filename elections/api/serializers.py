"""An election as the API takes it and shows it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.conf import settings as site
from django.db.models import prefetch_related_objects
from django.urls import reverse
from rest_framework import serializers as s

from elections import links, times
from elections.api.contest_settings import setting_fields
from elections.api.fields import AnyField, Strict, Tidied, TimeField, as_field_error
from elections.lifecycle import about, plans, readiness
from elections.lifecycle.advice import advice
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import (
    MAX_CANDIDATES,
    MAX_CONTESTS,
    MAX_DESCRIPTION_LENGTH,
    MAX_ENTRIES,
    MAX_NAME_LENGTH,
    MAX_STATEMENT_LENGTH,
)
from elections.models import Contest, Election
from rules.documents import parse
from rules.election.motion import tidy_threshold
from rules.election.settings import ContestSettings
from rules.prose.words import one_line


def _address(path: str, context: Mapping[str, Any]) -> str:
    return links.absolute(context["request"], path).url if "request" in context else path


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
        required=False,
        help_text=f"Up to {MAX_CANDIDATES} different names, or {MAX_ENTRIES:,} in a jury or pairs. "
        "When it is read, it also has None of the above, or a motion's For and Against.",
    )
    text = s.CharField(
        max_length=MAX_STATEMENT_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Markdown that voters read under the title, such as a motion's wording.",
    )
    takes_suggestions = s.BooleanField(required=False, help_text="While it is a draft.")
    affiliations = s.DictField(
        child=Tidied(about.affiliation),
        required=False,
        help_text="By candidate's name, as `descriptions` are.",
    )
    descriptions = s.DictField(
        child=Tidied(about.statement),
        required=False,
        help_text=f"Statements of up to {MAX_STATEMENT_LENGTH:,} characters in Markdown, by "
        "candidate's name. If it is left out of a change, candidates keep theirs.",
    )
    links = s.DictField(
        child=Tidied(about.link),
        required=False,
        help_text="An http or https address by candidate's name, as `descriptions` are.",
    )
    pictures = s.SerializerMethodField(help_text="Their addresses, by candidate's name.")
    added = s.ListField(source="frozen.added", child=s.CharField(), read_only=True)
    withdrawn = s.ListField(source="frozen.withdrawn", child=s.CharField(), read_only=True)

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | setting_fields(ContestSettings)

    def get_pictures(self, contest: Contest) -> dict[str, str]:
        pictured = (each for each in contest.standing if each.picture_id)
        return {each.name: _address(each.picture_url, self.context) for each in pictured}

    def validate_threshold(self, typed: str) -> str:
        with as_field_error():
            return tidy_threshold(typed)

    def validate(self, given: dict[str, Any]) -> ContestPlan:
        # A change to a draft may leave any field out, and a contest is still given whole.
        settings = parse(ContestSettings, given.pop("settings", {}))
        if "title" not in given:
            raise s.ValidationError("A contest needs a title and candidates.")
        if not ("names" in given or settings.is_motion):
            raise s.ValidationError({"candidates": ["This field is required."]})
        with as_field_error("candidates"):
            named = plans.candidate_names(given.pop("names", ()), is_judged=settings.is_judged)
        # An answer can be sent back as it is, with the names that Credence added to it.
        supplied = ContestPlan("", (), **vars(settings)).names
        names = [name for name in named if name not in supplied]
        more_to_come = given.get("takes_suggestions") or settings.is_judged
        if len(names) + len(supplied) < 2 and not more_to_come:
            few = "Give at least two candidates, or one and none_of_the_above."
            raise s.ValidationError({"candidates": [few]})
        for field in {"descriptions", "affiliations", "links"} & given.keys():
            typed = {one_line(name): text for name, text in given[field].items()}
            for name in typed.keys() - set(names):
                raise s.ValidationError({field: [f"“{name}” is not a candidate."]})
            given[field] = dict.fromkeys(names, "") | typed
        return ContestPlan(candidates=names, **given, **vars(settings))


class BallotPaper(Strict):
    id = s.CharField(read_only=True)
    title = s.CharField(max_length=MAX_NAME_LENGTH)
    description = s.CharField(max_length=MAX_DESCRIPTION_LENGTH, allow_blank=True, required=False)
    organisation = s.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True, required=False)
    logo = s.SerializerMethodField(help_text="Its address.")
    access = s.ChoiceField(
        Election.Access.values,
        required=False,
        help_text="`open`, the default, or `roll`, which a jury has. `upload` is only ever read.",
    )
    live_results = s.BooleanField(required=False)
    closes_at = TimeField(required=False, allow_null=True)
    contests: "s.ListSerializer[Any]" = s.ListSerializer(
        child=ContestSerializer(), min_length=1, max_length=MAX_CONTESTS
    )
    state = s.ChoiceField(Election.State.values, read_only=True)
    paused = s.BooleanField(read_only=True, help_text="It was restored, and is not yet resumed.")
    commitment = s.CharField(read_only=True, allow_null=True, help_text="To the lot's seed.")

    def to_representation(self, election: Election) -> dict[str, Any]:
        prefetch_related_objects([election], "contests__candidates")
        return super().to_representation(election)

    def get_logo(self, election: Election) -> str | None:
        return _address(election.logo_url, self.context) if election.logo_id else None


class ElectionSerializer(BallotPaper):
    opens_at = TimeField(required=False, allow_null=True)
    time_zone = s.CharField(required=False, help_text="For times with no offset, and for mail.")
    results_for = s.ChoiceField(Election.Audience.values, required=False)
    quorum = s.IntegerField(required=False, allow_null=True, min_value=1, max_value=10**8)
    quorum_in_percent = s.BooleanField(required=False, help_text="Of the roll.")
    reminders = s.BooleanField(required=False)
    candidates_published = s.BooleanField(
        required=False, help_text="Anyone with the link may read about them before the opening."
    )
    invitation_message = s.CharField(
        max_length=MAX_DESCRIPTION_LENGTH, allow_blank=True, required=False
    )
    language = s.ChoiceField(site.LANGUAGES, required=False, help_text="Of the mail to voters.")
    warnings = s.SerializerMethodField(help_text="What looks like a mistake in a draft.")
    turnout = s.IntegerField(read_only=True)
    voters = s.IntegerField(source="roll_size", read_only=True, allow_null=True)
    blockers = s.SerializerMethodField(help_text="What still stops a draft from opening.")
    organisers = s.SerializerMethodField(help_text="The owner first.")
    ballot_url = s.SerializerMethodField()
    results_url = s.SerializerMethodField()
    candidates_url = s.SerializerMethodField()

    def get_blockers(self, election: Election) -> list[str]:
        return [blocker.text for blocker in readiness.blockers(election)]

    def get_warnings(self, election: Election) -> list[str]:
        contests = election.contests.all() if election.state == Election.State.DRAFT else ()
        return [f"In “{contest}”: {doubt}" for contest in contests for doubt in advice(contest)]

    def get_organisers(self, election: Election) -> list[str]:
        return [each.email for each in (election.owner, *election.co_organisers.all())]

    def get_ballot_url(self, election: Election) -> str:
        return links.ballot_link(self.context["request"], election).url

    def get_results_url(self, election: Election) -> str:
        return links.results_link(self.context["request"], election).url

    def get_candidates_url(self, election: Election) -> str:
        return _address(reverse("meet-candidates", args=[election.pk]), self.context)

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
    if plan.judged_as == "jury" and "access" not in changes:
        plan = replace(plan, access=Election.Access.ROLL)
    return replace(
        plan,
        opens_at=plan.opens_at and times.instant(plan.opens_at, plan.time_zone, "opens_at"),
        closes_at=plan.closes_at and times.instant(plan.closes_at, plan.time_zone, "closes_at"),
    )
