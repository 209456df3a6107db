"""An election's details: who votes, when, and who sees the results."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, cast
from zoneinfo import ZoneInfo

from django import forms

from elections import times
from elections.forms.contest import CandidatesForm, TitledForm
from elections.forms.fields import ClockField, HintedChoice, Lines
from elections.forms.kinds import Kind
from elections.lifecycle.plans import Plan
from elections.limits import MAX_DESCRIPTION_LENGTH
from elections.models import Election

Access, Audience = Election.Access, Election.Audience
_LIVE = "live"


class ZoneField(forms.ChoiceField):
    """Until a zone is chosen or sent, a script on the page fills in the browser's."""

    def __init__(self) -> None:
        super().__init__(label="Time zone", required=False, choices=self._zones)

    @staticmethod
    def _zones() -> list[tuple[str, str]]:
        zones = dict.fromkeys(["UTC", *times.zones()])
        return [(zone, zone.replace("_", " ")) for zone in zones]

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self.widget.attrs["data-unchosen"] = not (form.is_bound or form.initial.get(field_name))
        return super().get_bound_field(form, field_name)


class DetailsForm(TitledForm):
    description = forms.CharField(
        required=False, max_length=MAX_DESCRIPTION_LENGTH, widget=Lines({"rows": 2})
    )
    access = HintedChoice(
        "Who can vote?",
        {
            Access.OPEN: ("Anyone with the link", "A poll: one ballot from each browser."),
            Access.ROLL: ("Only voters on a roll", "An election: each gets a code."),
        },
        initial=Access.OPEN,
        abreast=True,
    )
    results = HintedChoice(
        "Who sees the results?",
        {
            Audience.PUBLIC: ("Anyone with the link, after the close", ""),
            Audience.VOTERS: ("Voters only, after the close", "They show their code or receipt."),
            Audience.HELD: ("Anyone with the link, once I release them", "You see them first."),
            _LIVE: (
                "Anyone with the link, live",
                "Each ballot changes the result as it comes, so ballots are not secret.",
            ),
        },
        initial=Audience.PUBLIC,
    )
    quorum = forms.CharField(
        label="Quorum (optional)",
        help_text="The least number of ballots. With fewer, nobody wins.",
        required=False,
        widget=forms.TextInput({"size": 6}),
    )
    opens_at = ClockField(help_text="It then opens by itself, if it is ready.", required=False)
    closes_at = ClockField(label="Deadline (optional)", required=False)
    time_zone = ZoneField()
    no_reminders = forms.BooleanField(label="Send no automatic reminder", required=False)

    always_shown: tuple[str, ...] = ("title", "description", "closes_at", "time_zone", "access")
    folded: Mapping[str, Mapping[str, str]] = {
        "More settings": {
            "description": "note",
            "results": "results",
            "quorum": "quorum",
            "opens_at": "",
            "no_reminders": "",
        }
    }

    def __init__(self, data: Any, kind: Kind, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, kind, initial)
        words, results = kind.words, cast(HintedChoice, self.fields["results"])
        self.fields["description"].label = f"Note to {words.voters} (optional)"
        self.fields["opens_at"].label = f"Open {words.voting} at (optional)"
        if reminders := self.fields.get("no_reminders"):
            reminders.help_text = f"Otherwise, those who have not {words.voted} get one by mail."
        if kind.is_judged:
            self._without_ballots(results)
        if kind.access == Access.ROLL:
            if "quorum" in self.fields:
                self.fields["quorum"].help_text += " It can be a share of the roll, such as 25%."
            results.options = {key: said for key, said in results.options.items() if key != _LIVE}

    def _without_ballots(self, results: HintedChoice) -> None:
        results.help_text = "You see the standings all along."
        results.options = {
            **results.options,
            Audience.VOTERS: (f"{self.kind.words.voters.capitalize()} only, after the close", ""),
            _LIVE: (results.options[_LIVE][0], "What voters see may sway them."),
        }
        if "quorum" in self.fields:
            self.fields["quorum"].help_text = "If fewer people take part, nothing wins."
        if access := cast(HintedChoice | None, self.fields.get("access")):
            hints = {Access.OPEN: "Each browser is one voter.", Access.ROLL: "Each gets a code."}
            access.options = {key: (access.options[key][0], hint) for key, hint in hints.items()}

    @staticmethod
    def initial_for(plan: Plan) -> dict[str, Any]:
        """The values that show a draft as it is."""
        zone = ZoneInfo(plan.time_zone)
        clocks = {
            name: moment.astimezone(zone).replace(tzinfo=None)
            for name in ("opens_at", "closes_at")
            if (moment := plan.details[name])
        }
        return plan.details | {
            **clocks,
            "results": _LIVE if plan.live_results else plan.results_for,
            "quorum": f"{plan.quorum}%" if plan.quorum_in_percent else plan.quorum,
            "no_reminders": not plan.reminders,
        }

    def clean_quorum(self) -> tuple[int | None, bool]:
        typed = self.cleaned_data["quorum"].replace(" ", "")
        match = re.fullmatch(r"([0-9]{1,8}|[0-9]{1,2}(?:,[0-9]{3}){1,2})(%?)", typed)
        if typed and not match:
            raise forms.ValidationError("Give a whole number, such as 40, or a share, such as 25%.")
        return (int(match[1].replace(",", "")) or None, bool(match[2])) if match else (None, False)

    def applied_to(self, plan: Plan) -> Plan:
        """The plan with this form's values.

        If the only contest has the same title as the election, it is renamed along with it.
        """
        data = self.cleaned_data
        zone, live = data["time_zone"] or "UTC", data["results"] == _LIVE
        quorum, in_percent = data.get("quorum", (plan.quorum, plan.quorum_in_percent))
        if [contest.title for contest in plan.contests] == [plan.title]:
            plan = plan.with_contest(1, replace(plan.contests[0], title=data["title"]))
        return replace(
            plan,
            title=data["title"],
            description=data["description"],
            access=data.get("access", self.kind.access),
            live_results=live,
            results_for=Audience.PUBLIC if live else data["results"],
            quorum=quorum,
            quorum_in_percent=in_percent,
            time_zone=zone,
            opens_at=self._instant("opens_at", zone, plan),
            closes_at=self._instant("closes_at", zone, plan),
            reminders=not data.get("no_reminders", not plan.reminders),
        )

    def _instant(self, name: str, zone: str, plan: Plan) -> datetime | None:
        """A time that was left alone stays exactly as it was, though the form shows no seconds."""
        typed, shown = self.cleaned_data[name], self.initial_for(plan).get(name)
        if zone == plan.time_zone and shown and typed == shown.replace(second=0, microsecond=0):
            return cast(datetime, plan.details[name])
        return times.instant(typed, zone, name) if typed else None


class NewElectionForm(CandidatesForm, DetailsForm):
    """An election with its first contest, on one page."""

    access = None  # type: ignore[assignment]  # The kind has settled it.

    always_shown = ("title", "candidates", "seats", "closes_at", "time_zone")
    folded = {**CandidatesForm.folded, **DetailsForm.folded}

    def plan(self) -> Plan:
        return self.applied_to(Plan("", [self.contest(self.cleaned_data["candidates"])]))
