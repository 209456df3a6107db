"""Adding voters, and asking for their codes."""

from typing import Any, cast

from django import forms
from django.conf import settings

from elections.files.previews import PASTED
from elections.forms.fields import BytesField, HintedChoice
from rules.prose.parlance import Parlance


class VotersForm(forms.Form):
    text = forms.CharField(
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
        help_text="A spreadsheet or a .csv file with a column of addresses, of names, or both.",
        required=False,
    )

    def __init__(self, data: Any, files: Any, words: Parlance, text: str = "") -> None:
        super().__init__(data, files, initial={"text": text})
        self.fields["text"].label = f"Paste the {words.voters}"

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", "").strip(), self.cleaned_data.get("file")
        if text and file:
            raise forms.ValidationError("Paste a list or upload one, but not both.")
        if not (text or file or self.errors):
            raise forms.ValidationError("Paste a list, or choose a file.")

    def source(self) -> tuple[str, bytes]:
        """The list's name and content."""
        return self.cleaned_data["file"] or (PASTED, self.cleaned_data["text"].encode())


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
        help_text="They get a second code. Either one works, and they still count once.",
        required=False,
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not settings.PUBLIC_URL:  # A slip needs a link that works on another device.
            shape = cast(HintedChoice, self.fields["shape"])
            shape.options, shape.initial = {"csv": shape.options["csv"]}, "csv"
