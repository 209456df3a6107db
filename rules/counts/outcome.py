"""The outcome of a count, and the result document that every interface shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any

from rules.ballots.tally import Tally
from rules.counts.warnings import PropertyWarning, check
from rules.results.kinds import Result
from rules.settings import Settings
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
    def warnings(self) -> tuple[PropertyWarning, ...]:
        """Where these results break a principle, the gravest first."""
        return check(self.tally, self.results, self.settings.seats)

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
            "results": plain(self.results),
            "warnings": plain(self.warnings),
        }


def results_in(document: Document) -> dict[str, Result]:
    """The results that a document was made from."""
    return {rule: _result(part) for rule, part in document["results"].items()}


def _result(part: Document) -> Result:
    """The kind of result that takes the most of these fields. The rest came after the count."""
    names = {kind: {field.name for field in fields(kind)} for kind in _kinds(Result)}
    fitting = (kind for kind in names if names[kind] <= part.keys())
    kind = max(fitting, key=lambda kind: len(names[kind]))
    return kind(**{key: _typed(part[key], key) for key in names[kind] & part.keys()})


def _kinds(kind: type[Result]) -> list[type[Result]]:
    return [kind, *(found for child in kind.__subclasses__() for found in _kinds(child))]


def _typed(value: Any, field: str) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item, field) for key, item in value.items()}
    if isinstance(value, list):
        return tuple(_typed(item, field) for item in value)
    return -math.inf if value is None and field.startswith("log_") else value


def plain(value: object) -> Any:
    """A value as JSON holds it. JSON has no infinity, so the logarithm of 0 becomes null."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return None if value == -math.inf else value
