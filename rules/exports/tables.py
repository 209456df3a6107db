"""Outcomes as rows for a spreadsheet."""

import math
from collections.abc import Iterable, Iterator

from rules.election.outcome import ContestOutcome
from rules.results.result import Result

SUMMARY = [
    "file",
    "rule",
    "phi",
    "ballots",
    "candidates",
    "seats",
    "unranked",
    "winners",
    "tied",
    "settled",
    "probability",
    "risk",
    "phi_used",
    "method",
    "error",
    "distance",
    "proven",
    "warnings",
]
_BY_NAME = ("probability", "risk", "log_probability", "log_risk", "score", "lottery")
CANDIDATES = [
    "rule",
    "place",
    "candidate",
    "winner",
    "settled",
    *_BY_NAME,
    "phi",
    "error",
    "elected",
    "outcome",
    "quorate",
]


def summary(outcome: ContestOutcome) -> Iterator[list[object]]:
    """A row for each rule. The probability and the risk are those of its leader."""
    count, settings = outcome.count, outcome.count.settings
    for rule, result in count.results.items():
        codes = [each.code for each in outcome.warnings if each.rule in (None, rule)]
        yield [
            count.source,
            rule,
            settings.phi,
            count.ballots,
            len(count.candidates),
            settings.seats,
            settings.unranked,
            "; ".join(result.winners),
            "; ".join(result.tied),
            result.settled,
            *_figures(result, result.ranking[0], ("probability", "risk")),
            *_fields(result, ("phi", "method", "error", "distance", "proven")),
            "; ".join(dict.fromkeys(codes)),
        ]


def candidates(outcome: ContestOutcome) -> Iterator[list[object]]:
    """A row for each rule and candidate, and under the official rule for those it did not count.

    `winner` is the rule's answer in the first count. `elected` and `outcome` are after any quorum,
    lot and decline, and are empty for a file or a what-if.
    """
    count = outcome.count

    def fate(name: str) -> list[object]:
        standing = outcome.standing_of(name)
        elected = standing and ("yes" if name in outcome.starred else "no")
        return [elected, standing, None if count.purpose == "file" else count.quorate]

    for rule, result in count.results.items():
        for name in result.ranking:
            yield [
                rule,
                result.place_of(name),
                name,
                _won(result, name),
                result.settled,
                *_figures(result, name, _BY_NAME),
                *_fields(result, ("phi", "error")),
                *fate(name),
            ]
    counted = set(count.official.ranking if count.official else ())
    for name in outcome.everyone:
        if name not in counted:
            no_figures = [None] * (CANDIDATES.index("elected") - CANDIDATES.index("winner"))
            yield [count.rule, None, name, *no_figures, *fate(name)]


def _won(result: Result, name: str) -> str:
    if name not in result.winners:
        return "no"
    return "tied" if name in result.tied else "yes" if result.settled else "possibly"


def _figures(result: Result, name: str, columns: Iterable[str]) -> list[float | None]:
    """A candidate's, each in the column that is named for its field."""
    figures = result.figures
    values = [figures[column][name] if column in figures else None for column in columns]
    return [None if value == -math.inf else value for value in values]


def _fields(result: Result, columns: Iterable[str]) -> list[object]:
    return [getattr(result, column, None) for column in columns]
