"""Counting files of ballots: choosing them, settling what they mean, and checking the preview."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from django import forms

from elections.files import uploads
from elections.files.previews import PASTED
from elections.forms.contest import CountingForm
from elections.forms.fields import (
    BytesField,
    HintedChoice,
    SeveralFiles,
    WithFolds,
    as_field_error,
    field_of,
)
from elections.limits import MAX_NAME_LENGTH
from rules import InputError, limits
from rules.election.settings import DEFAULT_RULE, JUDGING_RULE
from rules.formats.combining import Combined, Part
from rules.formats.options import OPTIONS, Ambiguous, ReadOptions
from rules.formats.registry import FORMATS


class _FilesField(BytesField):
    widget = SeveralFiles({"data-total-bytes": limits.MAX_FILE_BYTES})

    def clean(self, data: Any, initial: Any = None) -> Any:
        with as_field_error():
            uploads.check_sizes([file.size for file in data or []])
        return [BytesField.clean(self, file) for file in data or []]


class UploadForm(WithFolds):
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
        choices=[("", "Recognise it"), *FORMATS.items()],
        required=False,
    )

    always_shown = ("file", "text")
    folded = {"More settings": {"format": "format"}}

    def clean(self) -> None:
        if not self.errors and not self.sources():
            self.add_error("file", "Choose a file, or paste some ballots.")

    def sources(self) -> list[tuple[str, bytes]]:
        text = self.cleaned_data["text"]
        pasted = [(PASTED, text.encode())] if text.strip() else []
        return [*self.cleaned_data["file"], *pasted]

    def read_options(self) -> ReadOptions:
        return ReadOptions(self.cleaned_data["format"])


class PreviewForm(CountingForm):
    """How to count what was read: the files' own settings, under the organiser's `edits`."""

    title = forms.CharField(
        help_text="If you leave it empty, the file's name is used.",
        max_length=MAX_NAME_LENGTH,
        required=False,
    )

    always_shown = ("title", "seats", "unranked")

    def __init__(self, edits: Mapping[str, str], parts: Sequence[Part]) -> None:
        self._parts, as_read = parts, Combined(parts, {})
        self.found = as_read.found
        own: dict[str, object] = {"title": as_read.title[:MAX_NAME_LENGTH], "phi": "auto"}
        super().__init__(own)
        for name, setting in (("seats", as_read.seats), ("unranked", as_read.unranked)):
            field = self.fields[name]
            try:
                own[name] = field.initial = setting()
            except Ambiguous as doubt:
                field.initial, field.required = None, True
                field.error_messages = {**field.error_messages, "required": f"{doubt} Choose one."}
            except InputError:
                continue  # `clean` reports it, unless a change to the candidates mends it.
        own.update(edits)
        self._offer_rules(JUDGING_RULE if as_read.is_judged else DEFAULT_RULE)
        self._changes = [
            (name, field_of("count-as", name), field_of("drop", name)) for name in self.found
        ]
        for name, count_as, drop in self._changes:
            box = forms.TextInput({"list": "candidates", "aria-label": f"Count {name} as"})
            tick = forms.CheckboxInput({"aria-label": f"Drop {name}"})
            self.fields[count_as] = forms.CharField(
                required=False, widget=box, max_length=MAX_NAME_LENGTH
            )
            self.fields[drop] = forms.BooleanField(required=False, widget=tick)
        self.combined: Combined | None = None

    def _offer_rules(self, default: str) -> None:
        """The files' own comes first. Its button sends no rule, so it follows how they are read."""
        field = cast(HintedChoice, self.fields["rule"])
        if default == DEFAULT_RULE:
            self.preselect_the_default_rule()
            return
        own = default if self["rule"].value() == default else ""
        others = {rule: said for rule, said in field.options.items() if rule != default}
        field.options = {own: field.options[default], **others}
        field.rare = others.keys() - {DEFAULT_RULE, "kemeny"}

    def clean_seats(self) -> int:
        seats: int = self.cleaned_data["seats"] or self.fields["seats"].initial
        return seats

    def clean(self) -> None:
        data = self.cleaned_data
        changes = {
            name: "" if data[drop] else data[count_as]
            for name, count_as, drop in self._changes
            if data[drop] or data.get(count_as)
        }
        with as_field_error():
            combined = Combined(self._parts, changes)
            combined.check()
            self.combined = combined

    def changes(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        """Each candidate, with the fields that merge and drop them."""
        return [(name, self[count_as], self[drop]) for name, count_as, drop in self._changes]

    def shows_changes(self) -> bool:
        return not self.combined or any(
            box.value() or tick.value() for _, box, tick in self.changes()
        )


class UsRulesForm(forms.Form):
    """Where a ballot ends. These hold for every file of an upload."""

    overvote = HintedChoice(
        "Several names at one rank",
        {
            "": ("They tie", "A cell that only says “overvote” is passed over."),
            "skip": ("Pass over that rank", "As in Minneapolis."),
            "end": ("End the ballot there", "As in Maine."),
        },
    )
    skipped = HintedChoice(
        OPTIONS["skipped"].label,
        {"": ("Later ranks close up", ""), "end": ("End the ballot there", "As in Maine.")},
    )

    def chosen(self) -> dict[str, str]:
        """Those that are set, as options for reading."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}
