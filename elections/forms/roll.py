"""Adding voters, and asking for their codes."""

from typing import Any

from django import forms

from elections.forms.fields import BytesField, HintedChoice, as_field_error
from elections.roll import entries, lists


class VotersForm(forms.Form):
    text = forms.CharField(
        label="Paste the voters",
        help_text="Addresses as you have them: one on each line, or with commas between, with or "
        "without names. A name with no address gets a printed code.",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 8, "spellcheck": "false", "placeholder": "Name <address@example.org>"}
        ),
    )
    file = BytesField(
        label="Or upload a list",
        help_text="A .csv or .xlsx file with a column of addresses, of names, or both.",
        required=False,
    )

    def __init__(self, data: Any, files: Any, on_roll: set[str]) -> None:
        super().__init__(data, files)
        self._on_roll = on_roll
        self.sifted = entries.Sifted()

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if self.errors:
            return
        if text.strip() and file:
            raise forms.ValidationError("Paste voters or upload a list, one at a time.")
        with as_field_error(f"{file[0]} could not be read. " if file else ""):
            listed = lists.uploaded(file[1]) if file else lists.pasted(text)
            self.sifted = entries.sift(listed, self._on_roll)
        if not (self.sifted.sound or self.sifted.problems):
            raise forms.ValidationError(
                f"{file[0]} lists nobody." if file else "Paste some voters, or choose a file."
            )


class CodesForm(forms.Form):
    shape = HintedChoice(
        "As",
        {
            "slips": ("Slips to print", "Each has a name, a QR code and a code to type."),
            "csv": ("A spreadsheet (CSV)", "For a mail merge or labels."),
        },
        required=True,
        error_messages={"required": "Choose slips or a spreadsheet."},
    )
    again = forms.BooleanField(
        label="Include those whose codes I was shown before",
        help_text="They get a second code. Either one works, and they still vote once.",
        required=False,
    )
