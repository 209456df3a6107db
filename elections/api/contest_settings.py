"""The API's fields for a contest's settings, made from their declaration."""

from dataclasses import fields
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from rest_framework import serializers as s

from elections.api.fields import AnyField, PhiField
from rules.election.settings import ContestSettings, Offer

_BY_NAME: dict[str, type[AnyField]] = {"phi": PhiField}
"""Settings that the API spells otherwise than their type does."""
_BY_TYPE: dict[type, type[AnyField]] = {
    bool: s.BooleanField,
    int: s.IntegerField,
    float: s.FloatField,
    str: s.CharField,
}


def setting_fields(declared: type[ContestSettings]) -> dict[str, AnyField]:
    """An optional field for each setting that is offered. What they take goes under `settings`."""
    made = {}
    for setting in fields(declared):
        annotated = get_origin(setting.type) is Annotated
        kind, offer = get_args(setting.type) if annotated else (setting.type, Offer())
        if offer.internal:
            continue
        options = {
            "source": f"settings.{setting.name}",
            "required": False,
            "help_text": offer.help_text,
        }
        if get_origin(kind) in (Union, UnionType):
            (kind,) = set(get_args(kind)) - {NoneType}
            options["allow_null"] = True
        if setting.default == "":
            options["allow_blank"] = True
        own = _BY_NAME.get(setting.name)
        made[setting.name] = own(**options) if own else _field(kind, offer, **options)
    return made


def _field(kind: Any, offer: Offer, **options: Any) -> AnyField:
    if get_origin(kind) is dict:
        return s.DictField(child=_field(get_args(kind)[1], offer), **options)
    if get_origin(kind) is tuple:
        return s.ListField(child=_field(get_args(kind)[0], offer), **options)
    if choices := get_args(kind) if get_origin(kind) is Literal else offer.choices:
        return s.ChoiceField(choices, **options)
    if kind in (int, float):
        options |= {"min_value": offer.least, "max_value": offer.most}
    return _BY_TYPE[kind](**options)
