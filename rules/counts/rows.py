"""Results as a flat table, with a row for each rule and candidate."""

import math
from collections.abc import Iterable, Iterator, Mapping

from rules.results.qualities import QualityResult
from rules.results.result import Result

Cell = str | int | float | bool | None
Row = dict[str, Cell]

_BY_NAME = ("probability", "risk", "log_probability", "log_risk", "score", "lottery")
_BY_RULE = ("phi", "error")
COLUMNS = ("rule", "place", "candidate", "winner", "settled", *_BY_NAME, *_BY_RULE)
_OF_QUALITY = ("quality", "low", "high")


def further_columns(results: Mapping[str, Result]) -> tuple[str, ...]:
    """Those that come last, and only where some rule fills them."""
    return _OF_QUALITY if any(isinstance(r, QualityResult) for r in results.values()) else ()


def candidate_rows(results: Mapping[str, Result]) -> Iterator[Row]:
    """Each rule's candidates, best first. A figure that the rule does not have is None."""
    further = further_columns(results)
    for rule, result in results.items():
        for name in result.ranking:
            cells: list[Cell] = [
                rule,
                result.place_of(name),
                name,
                _won(result, name),
                result.settled,
                *figures_of(result, name, _BY_NAME),
                *fields_of(result, _BY_RULE),
                *figures_of(result, name, further),
            ]
            yield dict(zip((*COLUMNS, *further), cells, strict=True))


def _won(result: Result, name: str) -> str:
    if name not in result.winners:
        return "no"
    return "tied" if name in result.tied else "yes" if result.settled else "possibly"


def figures_of(result: Result, name: str, columns: Iterable[str]) -> list[float | None]:
    """A candidate's, each in the column that is named for its field."""
    figures = result.figures
    values = [figures[column][name] if column in figures else None for column in columns]
    return [None if value == -math.inf else value for value in values]


def fields_of(result: Result, columns: Iterable[str]) -> list[Cell]:
    """The rule's own figures, each in the column that is named for its field."""
    return [getattr(result, column, None) for column in columns]
