"""What is said of each candidate."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django import forms

from elections.forms.fields import Lines
from elections.lifecycle.plans import ContestPlan
from elections.limits import MAX_STATEMENT_LENGTH


class DescriptionsForm(forms.Form):
    """A few words about each candidate. `spare` has those of earlier names, to give to someone.

    Fields go by names and not by lines, which another tab may have changed.
    """

    def __init__(self, data: Any, contest: ContestPlan, spare: Mapping[str, str]) -> None:
        super().__init__(data)
        self._names, self._spare = contest.candidates, spare
        for name in self._names:
            self.fields[_field("about", name)] = forms.CharField(
                label=name,
                initial=contest.descriptions.get(name),
                required=False,
                max_length=MAX_STATEMENT_LENGTH,
                widget=Lines({"rows": 3}),
            )
        for name, text in spare.items():
            self.fields[_field("give", name)] = forms.ChoiceField(
                label=f"Give the description of “{name}” to",
                help_text=text,
                required=False,
                choices=[("", "Nobody"), *zip(self._names, self._names, strict=True)],
            )

    def clean(self) -> None:
        described = {name for name in self._names if self.cleaned_data.get(_field("about", name))}
        for field in (_field("give", old) for old in self._spare):
            if (name := self.cleaned_data.get(field)) in described:
                self.add_error(field, f"“{name}” has a description already. Empty that box first.")
            described.update(filter(None, [name]))
        strays = (key for key in self.data if key.startswith("about-") and key not in self.fields)
        if lost := [self.data[key] for key in strays if self.data[key].strip()]:
            raise forms.ValidationError(
                "The candidates have changed since this page was opened. Check them and save "
                f"again. You wrote this of someone who is no longer listed: {' / '.join(lost)}"
            )

    def descriptions(self) -> dict[str, str]:
        """Of the candidates whom the page showed."""
        shown = (name for name in self._names if _field("about", name) in self.data)
        typed = {name: self.cleaned_data[_field("about", name)] for name in shown}
        given = {self.cleaned_data[_field("give", old)]: text for old, text in self._spare.items()}
        return typed | given


def _field(kind: str, name: str) -> str:
    return f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
