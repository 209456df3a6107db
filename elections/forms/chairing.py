"""The short forms with which a jury or a pairwise poll is steered."""

from collections.abc import Sequence
from typing import Any

from django import forms

from elections.forms.descriptions import AboutForm
from elections.lifecycle.about import NOTHING
from elections.limits import MAX_LEAST_LOOKS, MAX_NAME_LENGTH
from elections.models import Election, Voter
from rules.ballots.names import as_seen
from rules.formats.text import quoted
from rules.prose.words import one_line


class NewEntryForm(AboutForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, error_messages={"required": "Give a name."})

    field_order = ["name"]

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files, NOTHING, is_judged=True)


class WhichEntryForm(forms.Form):
    """One of up to a thousand names is typed. The page offers the `names` in a list, “names”."""

    entry = forms.CharField(
        help_text="Type part of its name, and choose it.",
        widget=forms.TextInput({"list": "names", "autocomplete": "off"}),
        error_messages={"required": "Type a name."},
    )

    def __init__(self, data: Any, election: Election, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields["entry"].label = election.noun.capitalize()
        self._nouns, self._entries = election.nouns, election.contests.get().candidates

    @property
    def names(self) -> Sequence[str]:
        return list(self._entries.filter(withdrawn=False).values_list("name", flat=True))

    def clean_entry(self) -> str:
        typed = one_line(self.cleaned_data["entry"])
        known = {as_seen(name): name for name in self._entries.values_list("name", flat=True)}
        if as_seen(typed) not in known:
            raise forms.ValidationError(
                f"{quoted(typed)} is not one of the {self._nouns}. Give the whole name."
            )
        return known[as_seen(typed)]


class BarForm(WhichEntryForm):
    judge = forms.ModelChoiceField(
        Voter.objects.none(),
        empty_label="",
        error_messages={"required": "Choose a judge.", "invalid_choice": "Choose a listed judge."},
    )

    field_order = ["judge"]

    def __init__(self, data: Any, election: Election, initial: dict[str, Any]) -> None:
        super().__init__(data, election, initial)
        self.fields["judge"].queryset = election.voters.all()  # type: ignore[attr-defined]


class MinimumForm(forms.Form):
    looks = forms.IntegerField(
        label="At least",
        min_value=1,
        max_value=MAX_LEAST_LOOKS,
        widget=forms.NumberInput({"size": 4}),
    )
