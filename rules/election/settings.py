"""How a contest is counted. Storage, the API, the log and the record all follow this one list."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any

from rules.registry import RULES
from rules.settings import Unranked

DEFAULT_RULE = "fb1"


@dataclass(frozen=True)
class Offer:
    """How a setting is offered to an organiser. An `internal` one is not offered at all.

    The limits are for what is typed. What is stored may pass them, as an uploaded file's seats do.
    """

    help_text: str | None = None
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] = ()
    internal: bool = False


@dataclass(frozen=True, kw_only=True)
class ContestSettings:
    """A row or a record that lacks a setting reads with its default, so a default never changes."""

    seats: Annotated[int, Offer(least=1, most=200)] = 1
    excludes: Annotated[
        tuple[int, ...],
        Offer("The numbers, from 1, of earlier contests whose winners cannot win this one."),
    ] = ()
    rule: Annotated[
        str,
        Offer(
            f"`{DEFAULT_RULE}` by default. With a roll, choose it before opening.",
            choices=tuple(RULES),
        ),
    ] = ""
    """Empty until one is chosen."""
    phi: Annotated[float | None, Offer("`auto`, the default, learns it.")] = None
    unranked: Unranked = "last"
    beside: Annotated[tuple[str, ...], Offer(internal=True)] = ("kemeny", "fb1", "fb2", "g")
    """The rules counted beside the official one. The default is what release 0.1.0 counted."""


def settings_among(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are named for a setting.

    >>> settings_among({"title": "Chair", "seats": 2})
    {'seats': 2}
    """
    return {each.name: values[each.name] for each in fields(ContestSettings) if each.name in values}
