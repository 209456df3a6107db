"""Counting files of ballots: choosing them, settling what they mean, and checking the preview."""

from collections.abc import Sequence
from typing import Any

from django import forms

from elections.files import uploads
from elections.files.previews import Question
from elections.forms.contest import CountingForm
from elections.forms.fields import BytesField, HintedChoice, WithOptions, as_field_error
from elections.limits import MAX_NAME_LENGTH
from rules import limits
from rules.formats.combining import Combined, Part
from rules.formats.reading import Ambiguous, ReadOptions
from rules.formats.registry import FORMATS
from rules.prose.words import listed


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(BytesField):
    widget = _SeveralFiles({"data-total-bytes": limits.MAX_FILE_BYTES})

    def clean(self, data: Any, initial: Any = None) -> Any:
        with as_field_error():
            uploads.check_sizes([file.size for file in data or []])
        return [BytesField.clean(self, file) for file in data or []]


class UploadForm(WithOptions):
    file = _FilesField(
        label="Ballot files",
        help_text="Choose or drop a spreadsheet, a form's export, or a PrefLib, BLT, ABIF, .cvotes "
        "or Debian file, of up to 100 MB. Several files make one contest.",
        required=False,
    )
    text = forms.CharField(
        label="Or paste the ballots",
        help_text="Cells from a spreadsheet with their header, or lines like “3: Ann > Bo = Cy”.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "maxlength": 250_000}),
    )
    format = forms.ChoiceField(
        choices=[("", "Recognise it"), *((id_, each.name) for id_, each in FORMATS.items())],
        required=False,
    )
    question = forms.CharField(
        help_text="Where a table has several ranking questions, the number or the title of one. "
        "If you leave it empty, you are asked.",
        required=False,
    )

    always_shown = ("file", "text")

    def clean(self) -> None:
        if not self.errors and not self.sources():
            self.add_error("file", "Choose a file, or paste some ballots.")

    def sources(self) -> list[tuple[str, bytes]]:
        text = self.cleaned_data["text"]
        pasted = [(uploads.PASTED, text.encode())] if text.strip() else []
        return [*self.cleaned_data["file"], *pasted]

    def read_options(self) -> ReadOptions:
        return ReadOptions(
            self.cleaned_data["format"] or None, self.cleaned_data["question"] or None
        )


class MeaningForm(forms.Form):
    """A question for each way in which the files are ambiguous."""

    def __init__(self, data: Any, questions: Sequence[Question]) -> None:
        super().__init__(data)
        for question in questions:
            self.fields[question.name] = HintedChoice(
                f"How should {listed(question.sources)} be read?",
                {str(n): (meaning, "") for n, meaning in enumerate(question.meanings)},
                help_text=question.doubt,
                required=True,
                error_messages={"required": "Choose how to read it."},
            )

    def answers(self) -> dict[str, int]:
        return {name: int(value) for name, value in self.cleaned_data.items()}


class PreviewForm(CountingForm):
    """How to count what was read. It starts from the files' own settings."""

    title = forms.CharField(
        help_text="If you leave it empty, the file's name is used.",
        max_length=MAX_NAME_LENGTH,
        required=False,
    )
    best = HintedChoice(
        "Which number is best?",
        {
            "lowest": ("The lowest", "1 is a first choice, as on most ballots."),
            "highest": ("The highest", "The numbers are scores, or the file runs backwards."),
        },
        initial="lowest",
    )

    always_shown = ("title", "seats")

    def __init__(self, data: Any, parts: Sequence[Part]) -> None:
        self._parts = parts
        self.as_read = Combined(parts, {})
        super().__init__(data, initial={"title": self.as_read.reading.title[:MAX_NAME_LENGTH]})
        if not any(part.reading.has_remark("lowest-is-best") for part in parts):
            del self.fields["best"]
        for name, own in (("seats", self.as_read.seats), ("unranked", self.as_read.unranked)):
            field = self.fields[name]
            try:
                field.initial = own()
            except Ambiguous as doubt:
                field.initial, field.required, field.help_text = None, True, f"{doubt} Choose one."
        self._changes = [
            (name, f"count-as-{n}", f"drop-{n}") for n, name in enumerate(self.as_read.found)
        ]
        for name, count_as, drop in self._changes:
            box = forms.TextInput({"list": "candidates", "aria-label": f"Count {name} as"})
            tick = forms.CheckboxInput({"aria-label": f"Drop {name}"})
            self.fields[count_as] = forms.CharField(
                required=False, widget=box, max_length=MAX_NAME_LENGTH
            )
            self.fields[drop] = forms.BooleanField(required=False, widget=tick)
        self.combined = self.as_read

    def clean_seats(self) -> int:
        seats: int = self.cleaned_data["seats"] or self.fields["seats"].initial
        return seats

    def clean(self) -> None:
        data, parts = self.cleaned_data, self._parts
        changes = {
            name: "" if data[drop] else data[count_as]
            for name, count_as, drop in self._changes
            if data[drop] or data.get(count_as)
        }
        if data.get("best") == "highest":
            parts = [uploads.highest_first(part) for part in parts]
        if changes or parts is not self._parts:
            with as_field_error():
                combined = Combined(parts, changes)
                combined.check()
                self.combined = combined

    def switches(self) -> list[forms.BoundField]:
        """The choices that change what a ballot says."""
        return [self[name] for name in ("best", "unranked") if name in self.fields]

    def changes(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        """Each candidate, with the fields that merge and drop them."""
        return [(name, self[count_as], self[drop]) for name, count_as, drop in self._changes]

    def shows_changes(self) -> bool:
        return any(box.value() or tick.value() for _, box, tick in self.changes())

    def options(self) -> list[forms.BoundField]:
        return [self["rule"], self["phi"]]

    def shows_options(self) -> bool:
        return bool(self["rule"].value() or self["phi"].value() not in ("auto", None))
