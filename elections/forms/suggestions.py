"""Making a suggestion, deciding on one, and looking over what voters have added."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext

from elections.forms.fields import Lines
from elections.lifecycle import additions, suggestions, typed_names
from elections.lifecycle.likely import Likely
from elections.limits import MAX_NAME_LENGTH, MAX_STATEMENT_LENGTH
from elections.models import Contest, Election, Suggestion

_NAME_BOX = {"maxlength": typed_names.MAX_LENGTH, "autocomplete": "off"}


class SuggestForm(forms.Form):
    """What is typed is checked by `suggestions.suggest`, which the API shares."""

    def __init__(self, data: Any, election: Election, contests: Sequence[Contest]) -> None:
        # The language switch sends the form too, but only to have it back as it stands.
        is_switch = data and data.get("step") == "change"
        super().__init__(None if is_switch else data, initial=data.dict() if is_switch else None)
        is_poll, choices = election.is_poll, [(str(each.pk), each.title) for each in contests]
        # A stale page may be for a contest that has stopped collecting, while another goes on.
        must_choose = len(choices) > 1 or (
            choices and data and data.get("contest") != choices[0][0]
        )
        self.fields["contest"] = forms.IntegerField(
            label=gettext("For which question?") if is_poll else gettext("For which contest?"),
            initial=choices[0][0] if len(choices) == 1 else None,
            error_messages=dict.fromkeys(("required", "invalid"), gettext("Choose one of these.")),
            widget=forms.RadioSelect(choices=choices) if must_choose else forms.HiddenInput,
        )
        self.fields["name"] = forms.CharField(
            label=gettext("Your suggestion") if is_poll else gettext("Whom do you nominate?"),
            required=False,
            widget=forms.TextInput(_NAME_BOX | {"required": True}),
        )
        self.fields["words"] = forms.CharField(
            label=gettext("A few words about it (optional)")
            if is_poll
            else gettext("A few words about them (optional)"),
            help_text=gettext("Voters may see these on the ballot."),
            required=False,
            widget=Lines({"rows": 4, "maxlength": suggestions.MAX_WORDS_LENGTH}),
        )
        self.fields["proposer"] = forms.CharField(
            label=gettext("Your name (optional)"),
            help_text=gettext("Only the organisers see it."),
            required=False,
            widget=forms.TextInput(_NAME_BOX | {"autocomplete": "name"}),
        )

    def typed(self) -> suggestions.Typed:
        """The token is masked anew each time that the form is shown, so only a resend has it."""
        given, key = self.cleaned_data, self.data.get("csrfmiddlewaretoken", "")
        return suggestions.Typed(given["name"], given["words"], given["proposer"], key)


class AcceptForm(forms.Form):
    name = forms.CharField(label="Name on the ballot", max_length=MAX_NAME_LENGTH)
    statement = forms.CharField(
        help_text="Voters can read it. It is in Markdown.",
        required=False,
        max_length=MAX_STATEMENT_LENGTH,
        widget=Lines({"rows": 5}),
    )

    def __init__(self, data: Any, suggestion: Suggestion) -> None:
        initial = {"name": suggestion.name, "statement": suggestion.statement()}
        super().__init__(data, initial=initial)


class MergeForm(forms.Form):
    """The likely match comes first. The name is checked by the merge, under the draft's lock."""

    def __init__(self, data: Any, suggestion: Suggestion) -> None:
        super().__init__(data)
        names = [candidate.name for candidate in suggestion.contest.nominees]
        likely = Likely(names).match(suggestion.name)
        first = (likely, likely) if likely else ("", "Choose…")
        others = [(name, name) for name in names if name != likely]
        self.fields["candidate"] = forms.CharField(
            label="Merge into", widget=forms.Select(choices=[first, *others])
        )


class _Ids(forms.RegexField):
    """Primary keys, with spaces between them."""

    def __init__(self) -> None:
        super().__init__(r"^[0-9]{1,18}( [0-9]{1,18}){0,999}$", strip=True)

    def clean(self, value: Any) -> list[int]:
        return list(map(int, super().clean(value).split()))


class DecisionForm(forms.Form):
    """A button on the list of suggestions. `seen` is the last proposal that the list showed."""

    action = forms.CharField()
    ids = _Ids()
    seen = forms.IntegerField()
    candidate = forms.CharField(required=False)


class AddedForm(forms.Form):
    """Which of the voters' options to take off the ballot, and whether to allow more."""

    def __init__(self, data: Any, contest: Contest) -> None:
        super().__init__(data)
        added = [each for each in contest.candidates.all() if each.added]
        # One that another organiser has just taken off is no mistake.
        offered = [each.name for each in added if self.is_bound or not each.withdrawn]
        if offered:
            self.fields["unwanted"] = forms.MultipleChoiceField(
                label="Take off the ballot",
                choices=[(name, name) for name in offered],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        if not additions.is_stopped(contest):
            self.fields["stop"] = forms.BooleanField(
                label="Stop voters from adding more", required=False
            )
