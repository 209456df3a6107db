"""The outcome of a count, and the result document that every interface shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any

from rules import properties
from rules.results import Result
from rules.settings import Settings
from rules.tally import Tally
from rules.version import __version__

FORMAT = 1

Document = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """A tally and each rule's result, by the rule's id."""

    tally: Tally
    settings: Settings
    results: Mapping[str, Result]

    @cached_property
    def warnings(self) -> tuple[properties.PropertyWarning, ...]:
        """Where these results break a principle, the gravest first."""
        return properties.check(self.tally, self.results)

    def document(self, source: str = "") -> Document:
        """The result document, ready for `json.dumps`. `source` says where the ballots are from."""
        return {
            "format": FORMAT,
            "version": __version__,
            "source": source,
            "settings": {
                "phi": "auto" if self.settings.phi is None else self.settings.phi,
                "unranked": self.settings.unranked,
                "seats": self.settings.seats,
                "time_limit": self.settings.time_limit,
            },
            "candidates": list(self.tally.candidates),
            "ballots": self.tally.ballots,
            "blanks": self.tally.blanks,
            "firsts": self.tally.firsts.tolist(),
            "wins": self.tally.wins.tolist(),
            "margins": self.tally.margins.tolist(),
            "results": _plain(self.results),
            "warnings": _plain(self.warnings),
        }


def results_in(document: Document) -> dict[str, Result]:
    """The results that a document was made from."""
    kinds = {frozenset(f.name for f in fields(kind)): kind for kind in Result.__subclasses__()}
    return {
        rule: kinds[frozenset(result)](**{key: _typed(value) for key, value in result.items()})
        for rule, result in document["results"].items()
    }


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: -math.inf if item is None else item for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _plain(value: object) -> object:
    """JSON has no infinity, so the logarithm of 0 becomes null."""
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return None if value == -math.inf else value
