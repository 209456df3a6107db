"""The edge between typed values and JSON. Dictionaries with unchecked values exist only here."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec

from rules.errors import InputError
from rules.prose.sentence import is_sentence

Document = dict[str, Any]
"""A JSON object, as `json.loads` gives it."""

Moment = Annotated[datetime, msgspec.Meta(tz=True)]
"""A time with its zone. JSON holds it to the millisecond."""

Value = TypeVar("Value")


def parse(kind: type[Value], data: object) -> Value:
    """JSON data as a typed value, or an `InputError` that says where it does not fit.

    Keys that the type does not have are passed over. A subclass of `dict` or `tuple` reads itself,
    in a class method `from_json`.
    """
    try:
        return msgspec.convert(data, kind, dec_hook=_from_json)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None


def _from_json(kind: Any, data: object) -> Any:
    return kind.from_json(data)


def plain(value: object, *, sentences: bool = True) -> Any:
    """A typed value as JSON data. For storage, leave out the `sentences` that can be made again.

    A list is passed on as it is, which keeps large tables quick, so it must hold only numbers or
    such lists. JSON has no infinity, so the logarithm of 0 becomes null.
    """
    if isinstance(value, str | int | list):
        return value
    if isinstance(value, tuple):
        return [plain(item, sentences=sentences) for item in value]
    if isinstance(value, datetime):
        precision = "milliseconds" if value.microsecond else "seconds"
        return value.astimezone(UTC).isoformat(timespec=precision).replace("+00:00", "Z")
    if is_dataclass(value):
        holder: Any = value
        return {
            name: plain(getattr(holder, name), sentences=sentences)
            for name, is_text in field_names(holder.__class__).items()
            if sentences or not is_text or holder.word() is None
        }
    if isinstance(value, Mapping):
        return {key: plain(item, sentences=sentences) for key, item in value.items()}
    if isinstance(value, float):
        return None if value == -math.inf else float(value)
    return value


def field_names(kind: Any) -> dict[str, bool]:
    """A dataclass's fields, and whether each is a sentence."""
    return _field_names(kind)


@cache
def _field_names(kind: Any) -> dict[str, bool]:
    return {field.name: is_sentence(kind, field.name) for field in fields(kind)}
