"""Creating an election, from a list of candidates or from a file."""

import re
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

import rules
from elections import counts, drafting
from elections.drafting import ContestPlan, Plan
from elections.errors import Refused
from elections.models import Election
from rules import limits
from rules.settings import parse_phi

PHI_PRESETS = {
    "0.25": ("Reliable", "A voter gets a close pair right 4 times in 5."),
    "0.5": ("Fairly reliable", "A voter gets a close pair right 2 times in 3."),
    "0.9": ("Nearly guessing", "A voter does little better than a coin on a close pair."),
}
_OWN_NUMBER = "number"
_LIST_MARK = re.compile(r"^([-*•]|\d{1,3}[.)])\s+")
"""A pasted list's bullets or numbers, which on a shuffled ballot would read as ranks."""


class HintedChoice(forms.ChoiceField):
    """Radio buttons, each with a line of explanation. Left out of a request, it is the default."""

    widget = forms.RadioSelect

    def __init__(self, label: str, options: dict[str, tuple[str, str]], initial: str) -> None:
        choices = [(value, name) for value, (name, _) in options.items()]
        super().__init__(label=label, choices=choices, initial=initial, required=False)
        self.options = options

    def clean(self, value: Any) -> Any:
        return super().clean(value) or self.initial


class CountingForm(forms.Form):
    """The choices under “More options” that every contest has."""

    rule = HintedChoice(
        "Which rule decides the winner?",
        {rule.id: (rule.label, rule.summary) for rule in rules.RULES.values()},
        initial=drafting.DEFAULT_RULE,
    )
    phi = HintedChoice(
        "How reliable are the voters (φ)?",
        {
            "auto": ("Learn it from the ballots", "The more voters agree, the surer the result."),
            **{phi: (f"{name} (φ = {phi})", hint) for phi, (name, hint) in PHI_PRESETS.items()},
            _OWN_NUMBER: ("A number of my own", "From near 0, always right, to near 1, guessing."),
        },
        initial="auto",
    )
    phi_number = forms.CharField(
        label="φ", required=False, widget=forms.TextInput({"inputmode": "decimal", "size": 6})
    )
    unranked = HintedChoice(
        "What does leaving a candidate unranked mean?",
        {
            "last": ("They come last", "Unranked candidates tie, below everyone who is ranked."),
            "ignored": ("No opinion", "The ballot counts neither for nor against them."),
        },
        initial="last",
    )

    def clean_phi_number(self) -> float | None:
        choice, typed = self.cleaned_data.get("phi", "auto"), self.cleaned_data["phi_number"]
        if typed and choice != _OWN_NUMBER:
            raise forms.ValidationError("To use this number, choose “A number of my own” above.")
        if choice == _OWN_NUMBER and not typed:
            raise forms.ValidationError("Type a number above 0 and below 1, such as 0.5.")
        try:
            return parse_phi(typed or choice)
        except rules.InputError as error:
            raise forms.ValidationError(str(error)) from None

    def shows_options(self) -> bool:
        """Whether “More options” starts open: nothing unusual or wrong may hide in it."""
        names = [*CountingForm.base_fields, "live_results"]
        fields = [self[name] for name in names if name in self.fields]
        return any(f.errors or f.value() not in (f.field.initial, None, "", False) for f in fields)

    def contest(self, candidates: list[str]) -> ContestPlan:
        data = self.cleaned_data
        return ContestPlan(
            data["title"], candidates, data["rule"], data["phi_number"], data["unranked"]
        )


class ElectionForm(CountingForm):
    title = forms.CharField(
        label="Title",
        help_text="The question or the post, such as “Who should chair the club?”",
        max_length=drafting.MAX_NAME_LENGTH,
        error_messages={"required": "Give the election a title."},
    )
    candidates = forms.CharField(
        help_text="One on each line. You can paste a list.",
        widget=forms.Textarea({"rows": 7, "spellcheck": "false"}),
        error_messages={"required": "Give at least two candidates."},
    )
    description = forms.CharField(
        label="Note to voters (optional)",
        required=False,
        max_length=drafting.MAX_DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )
    live_results = forms.BooleanField(
        label="Show live results while voting is open",
        help_text="Anyone with the link can then watch each ballot change the result, so ballots "
        "are not secret. The ballot says so.",
        required=False,
    )

    field_order = ["title", "candidates", "description"]

    @staticmethod
    def initial_for(election: Election) -> dict[str, Any]:
        """The values that show a draft of one contest as it is."""
        contest = election.contests.get()
        phi = "auto" if contest.phi is None else str(contest.phi)
        usual = phi == "auto" or phi in PHI_PRESETS
        return {
            "title": election.title,
            "description": election.description,
            "live_results": election.live_results,
            "candidates": "\n".join(contest.names),
            "rule": contest.rule,
            "unranked": contest.unranked,
            "phi": phi if usual else _OWN_NUMBER,
            "phi_number": "" if usual else phi,
        }

    def clean_candidates(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["candidates"].splitlines()]
        if all(_LIST_MARK.match(line) for line in lines if line):
            lines = [_LIST_MARK.sub("", line) for line in lines]
        try:
            return drafting.candidate_names(lines)
        except Refused as error:
            raise forms.ValidationError(str(error)) from None

    def plan(self) -> Plan:
        data = self.cleaned_data
        contest = self.contest(data["candidates"])
        return Plan(data["title"], [contest], data["description"], data["live_results"])


class UploadForm(CountingForm):
    file = forms.FileField(
        label="Ballot file",
        help_text="A PrefLib file (.soc, .soi, .toc or .toi) of up to 100 MB.",
        widget=forms.FileInput({"data-max-bytes": limits.MAX_FILE_BYTES}),
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
    )
    title = forms.CharField(
        label="Title (optional)",
        help_text="Leave it empty to use the title in the file.",
        max_length=drafting.MAX_NAME_LENGTH,
        required=False,
    )

    field_order = ["file", "title"]

    def clean_file(self) -> tuple[rules.Reading, str]:
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        try:
            limits.check_file_size(file.size or 0)
            return rules.read_bytes(file.read()), file.name or ""
        except rules.InputError as error:
            raise forms.ValidationError(f"{file.name} could not be read. {error}") from None


class ContinueForm(forms.Form):
    time_limit = forms.IntegerField(min_value=1, max_value=counts.MAX_TIME_LIMIT, required=False)
