"""Setting up a jury or a pairwise poll."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms

from elections.forms.contest import typed_names
from elections.forms.election import DetailsForm
from elections.forms.fields import HintedChoice, as_field_error
from elections.forms.kinds import Kind, KindForm
from elections.lifecycle.plans import ContestPlan, Plan
from elections.roll import entries
from elections.roll.entries import Entry
from elections.roll.lists import ListOptions, VoterList
from rules import Ambiguous
from rules.election.settings import settings_among
from rules.formats.text import excerpt

_MOST_PROBLEMS = 5


class _EntryFields(KindForm):
    candidates = forms.CharField(
        help_text="One on each line.",
        required=False,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
    )
    goal = HintedChoice(
        "What do you want to learn?",
        {
            "best": ("Find the best few", "Voters mostly compare the leaders."),
            "order": ("Put them all in order", "This takes more answers."),
        },
        initial="best",
        abreast=True,
    )
    seats = forms.IntegerField(
        label="Winners",
        initial=1,
        min_value=1,
        max_value=200,
        required=False,
        widget=forms.NumberInput({"size": 4}),
    )

    def clean_candidates(self) -> list[str]:
        return typed_names(self.cleaned_data["candidates"], self.kind)

    def contest(self, old: ContestPlan) -> ContestPlan:
        """The contest with this form's values."""
        data = self.cleaned_data
        settings = settings_among(data | {"seats": data["seats"] or 1})
        return replace(old, candidates=data["candidates"], **settings)


class EntriesForm(_EntryFields):
    """What a draft compares, and how many win."""

    def __init__(self, data: Any, kind: Kind, old: ContestPlan) -> None:
        super().__init__(data, kind, vars(old) | {"candidates": "\n".join(old.candidates)})

    def applied_to(self, contest: ContestPlan, plan: Plan) -> ContestPlan:
        return self.contest(contest)


class NewJudgedForm(_EntryFields, DetailsForm):
    """A jury with its judges, or a pairwise poll, on one page."""

    judges = forms.CharField(
        help_text="Names or addresses, one on each line. You can add more later.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
    )

    always_shown = ("title", "candidates", "goal", "seats", "judges", "access")
    folded: Mapping[str, Mapping[str, str]] = {
        "More settings": {
            "closes_at": "deadline",
            "time_zone": "",
            **DetailsForm.folded["More settings"],
        }
    }

    def __init__(self, data: Any, kind: Kind) -> None:
        super().__init__(data, kind)
        self.fields["candidates"].help_text += " Or leave it empty, and import a table next."
        self.fields["time_zone"].initial = self["time_zone"].value()  # It opens no fold.

    def clean_judges(self) -> list[Entry]:
        if not (typed := self.cleaned_data["judges"]).strip():
            return []
        with as_field_error():
            try:
                sifted = entries.sift(VoterList(typed.encode(), ListOptions()).read(), [])
            except Ambiguous:
                raise forms.ValidationError(
                    "This list could be read in several ways. Put each judge on one line, as in "
                    "“Name <address@example.org>”, or leave it empty and add the judges next."
                ) from None
        if sifted.problems:
            shown = sifted.problems[:_MOST_PROBLEMS]
            raise forms.ValidationError(
                [f"Line {entry.row}, “{excerpt(str(entry))}”: {why}" for entry, why in shown]
            )
        return sifted.sound

    def plan(self) -> Plan:
        return self.applied_to(Plan("", [self.contest(ContestPlan("", (), kind=self.kind.ranks))]))
