"""Counting a file of ballots."""

from django import forms

import rules
from elections import plans
from elections.forms.contest import CountingForm
from elections.forms.fields import BytesField, as_field_error


class UploadForm(CountingForm):
    file = BytesField(
        label="Ballot file", help_text="A PrefLib file (.soc, .soi, .toc or .toi) of up to 100 MB."
    )
    title = forms.CharField(
        label="Title (optional)",
        help_text="Leave it empty to use the title in the file.",
        max_length=plans.MAX_NAME_LENGTH,
        required=False,
    )

    always_shown = ("file", "title")

    def clean_file(self) -> tuple[rules.Reading, str]:
        name, data = self.cleaned_data["file"]
        with as_field_error(f"{name} could not be read. "):
            return rules.read_bytes(data), name
