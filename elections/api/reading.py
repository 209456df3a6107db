"""The options for reading a file, as a request gives them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from elections.api.fields import AnyField
from rules import Ambiguous, InputError
from rules.formats.options import TableOptions
from rules.formats.registry import FORMATS

Options = TypeVar("Options", bound=TableOptions)


@extend_schema_field({"type": "object", "additionalProperties": {"type": "string"}})
class Pairs(s.JSONField):
    """An object of texts, which a form gives as JSON text."""

    def to_internal_value(self, data: Any) -> Any:
        pairs = super().to_internal_value(data)
        if not isinstance(pairs, dict) or not all(isinstance(each, str) for each in pairs.values()):
            raise s.ValidationError("Give an object whose values are all text.")
        for text in (*pairs, *pairs.values()):
            s.CharField(allow_blank=True).run_validation(text)
        return pairs


def fields_of(kind: type[TableOptions]) -> dict[str, AnyField]:
    """A field for each option."""
    fields: dict[str, AnyField] = {}
    for name, option in kind.offered().items():
        own: dict[str, Any] = {"required": False, "help_text": option.help}
        if name == "format" or option.kind == "choice":
            fields[name] = s.ChoiceField(list(option.choices or FORMATS), **own)
        elif option.kind == "number":
            fields[name] = s.IntegerField(min_value=0, **own)
        else:
            fields[name] = Pairs(**own) if option.kind == "pairs" else s.CharField(**own)
    return fields


def options_in(given: Mapping[str, Any], kind: type[Options]) -> Options:
    """The options among a request's fields."""
    return kind(**{name: given[name] for name in kind.offered() if name in given})


@contextmanager
def blamed_on(field: str, prefix: str = "") -> Iterator[None]:
    """Turn bad input into the error of a field, or of the option that would settle a doubt."""
    try:
        yield
    except Ambiguous as doubt:
        raise s.ValidationError({doubt.option: [prefix + doubt.advice()]}) from None
    except InputError as error:
        raise s.ValidationError({field: [f"{prefix}{error}"]}) from None
