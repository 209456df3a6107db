"""The API's own kinds of field, and its strictness."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from elections.errors import Refused
from rules import InputError
from rules.settings import parse_phi

AnyField = serializers.Field[Any, Any, Any, Any]


@contextmanager
def as_field_error(field: str = "") -> Iterator[None]:
    """Turn a refusal into the error of a field: by default, the one that is being checked."""
    try:
        yield
    except (Refused, InputError) as error:
        raise serializers.ValidationError({field: [str(error)]} if field else str(error)) from None


class Strict(serializers.Serializer[Any]):
    """Refuses a field that it does not know: a misspelt rule must not become the default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            raise serializers.ValidationError({key: ["There is no such field."] for key in unknown})
        return super().to_internal_value(data)


@extend_schema_field(
    {
        "oneOf": [
            {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            {"type": "string", "enum": ["auto"]},
        ]
    }
)
class PhiField(AnyField):
    def get_attribute(self, instance: Any) -> Any:
        phi = super().get_attribute(instance)
        return "auto" if phi is None else phi

    def to_representation(self, value: Any) -> Any:
        return value

    def to_internal_value(self, data: Any) -> float | None:
        with as_field_error():
            return parse_phi(str(data))


class TimeField(serializers.DateTimeField):
    """A time with no offset is left so, to be read on the election's clocks."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class Tidied(serializers.CharField):
    """A text that is checked by the same function as on its page."""

    def __init__(self, tidy: Callable[[str], str], **options: Any) -> None:
        super().__init__(allow_blank=True, **options)
        self._tidy = tidy

    def run_validation(self, data: Any = serializers.empty) -> str:
        with as_field_error():
            return self._tidy(super().run_validation(data))
