"""Fields that several forms use."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from elections.errors import Refused
from rules import InputError, limits


@contextmanager
def as_field_error(prefix: str = "") -> Iterator[None]:
    """Turn a refusal into the error of the field that is being cleaned."""
    try:
        yield
    except (Refused, InputError) as error:
        raise forms.ValidationError(f"{prefix}{error}") from None


def field_of(kind: str, name: str) -> str:
    """A field's name that follows a candidate, wherever they come to stand in the list."""
    return f"{kind}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


class HintedChoice(forms.ChoiceField):
    """Radio buttons, each with a line of explanation. Left out of a request, it is the default.

    The `rare` ones are a click away. `abreast` sets the rest side by side where there is room.
    """

    widget = forms.RadioSelect

    def __init__(
        self,
        label: str,
        options: Mapping[str, tuple[str, str]],
        initial: str = "",
        rare: Collection[str] = (),
        abreast: bool = False,
        **more: Any,
    ) -> None:
        choices = [(value, name) for value, (name, _) in options.items()]
        more.setdefault("required", False)
        super().__init__(label=label, choices=choices, initial=initial, **more)
        self.options, self.rare, self.abreast = options, rare, abreast

    def clean(self, value: Any) -> Any:
        return super().clean(value) or self.initial


class ClockField(forms.Field):
    """A local date and time. The time zone comes from another field."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        try:
            return datetime.fromisoformat(value.strip()) if value else None
        except ValueError:
            raise forms.ValidationError("Give a date and a time, as in 2030-05-31 18:00.") from None


class Lines(forms.Textarea):
    """A browser counts a line break as one character, and sends it as two."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        text = super().value_from_datadict(data, files, name)
        return text and text.replace("\r\n", "\n")


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class BytesField(forms.FileField):
    """A file within the size limit, as its name and its content."""

    widget = forms.FileInput({"data-max-bytes": limits.MAX_FILE_BYTES})
    default_error_messages = {"required": "Choose a file.", "empty": "The file is empty."}

    def clean(self, data: Any, initial: Any = None) -> tuple[str, bytes] | None:
        file: UploadedFile[bytes] | None = super().clean(data, initial)
        if not file:
            return None
        with as_field_error():
            limits.check_file_size(file.size or 0)
        return file.name or "", file.read()


@dataclass(frozen=True)
class Fold:
    """Fields that are one click away. `topics` says what they are about."""

    title: str
    topics: str
    fields: list[forms.BoundField]

    @property
    def starts_open(self) -> bool:
        """Nothing unusual or wrong may hide in it."""
        return any(
            field.errors or str(field.value() or "") not in ("", str(field.field.initial))
            for field in self.fields
        )


class WithFolds(forms.Form):
    """A form that shows its usual fields, and keeps the rest in folds."""

    always_shown: tuple[str, ...] = ()
    folded: Mapping[str, Mapping[str, str]] = {}
    """By each fold's title, its fields' names, each with any word that the shut fold shows."""

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.always_shown if name in self.fields]

    def folds(self) -> Iterator[Fold]:
        for title, topics in self.folded.items():
            names = [n for n in topics if n in self.fields and n not in self.always_shown]
            said = ", ".join(filter(None, (topics[name] for name in names)))
            yield Fold(title, said, [self[name] for name in names])
