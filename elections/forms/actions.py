"""The short forms of things that an organiser does."""

from collections.abc import Iterable
from typing import Any

from django import forms

from elections.forms.election import ZoneField
from elections.forms.fields import ClockField, HintedChoice
from elections.limits import MAX_REASON_LENGTH
from elections.models import Contest, Election
from rules.prose.words import counted
from rules.settings import MAX_TIME_LIMIT


class DeadlineForm(forms.Form):
    closes_at = ClockField(label="Deadline")
    time_zone = ZoneField()


class CandidateForm(forms.Form):
    """One name from one contest."""

    def __init__(self, data: Any, label: str, names: Iterable[tuple[Contest, str]]) -> None:
        super().__init__(data)
        options = {
            f"{contest.number}:{name}": (name, "" if contest.settings.is_judged else contest.title)
            for contest, name in names
        }
        errors = {"required": "Choose someone.", "invalid_choice": "Choose someone who is listed."}
        self.fields["candidate"] = HintedChoice(
            label, options, required=True, error_messages=errors
        )

    def chosen(self) -> tuple[int, str]:
        number, name = self.cleaned_data["candidate"].split(":", 1)
        return int(number), name


class DisqualificationForm(CandidateForm):
    def __init__(self, data: Any, label: str, names: Iterable[tuple[Contest, str]]) -> None:
        super().__init__(data, label, names)
        self.fields["reason"] = forms.CharField(
            help_text="It appears in the public log, the results and the sheet.",
            max_length=MAX_REASON_LENGTH,
            error_messages={"required": "Give the reason."},
        )


class RestoredForm(forms.Form):
    """The question that a restored election asks before it goes on. Any other has no field."""

    def __init__(self, data: Any, election: Election, if_discarded: str) -> None:
        super().__init__(data)
        if not (election.paused and election.turnout):
            return
        words, ballots = election.words, counted(election.turnout, "restored ballot")
        if election.is_judged:
            ballots = f"restored work of {counted(election.turnout, words.voter)}"
        options = {
            "no": (
                f"No: {words.voting} never closed on the lost server",
                f"Keep the {ballots}. The public log shows that you said so.",
            ),
            "yes": (
                "Yes, or I am not sure",
                f"Discard the {ballots}, since a second result would show how those who "
                f"{words.voted} after the backup {words.voted}. {if_discarded}",
            ),
        }
        if election.may_have_closed:
            options = {"yes": ("Yes: the deadline came before the restore", options["yes"][1])}
        self.fields["results_seen"] = HintedChoice(
            "May anyone, you included, have seen the final results?",
            options,
            required=True,
            error_messages={"required": "Choose an answer."},
        )

    def results_seen(self) -> bool | None:
        return {"yes": True, "no": False}.get(self.cleaned_data.get("results_seen", ""))


class CopyForm(forms.Form):
    """It has a field only if there is a roll to copy."""

    def __init__(self, data: Any, election: Election) -> None:
        super().__init__(data)
        if election.has_roll and not election.erased_at:
            self.fields["with_roll"] = forms.BooleanField(
                label="Copy the roll too",
                help_text=f"{election.words.voters.capitalize()} get new codes.",
                required=False,
                initial=True,
            )


class OrganiserForm(forms.Form):
    email = forms.EmailField(
        label="Add a co-organiser", help_text="The address of their account on this server."
    )


class ContinueForm(forms.Form):
    time_limit = forms.IntegerField(min_value=1, max_value=MAX_TIME_LIMIT, required=False)
