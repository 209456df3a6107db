"""The files that a contest's outcome can become."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from rules.election.outcome import ContestOutcome
from rules.exports import drawings, tables
from rules.formats import spreadsheet
from rules.registry import RULES


@dataclass(frozen=True)
class ResultFile:
    """If the result has nothing of this kind, `refusal` says so and `write` raises `InputError`."""

    name: str
    media_type: str
    write: Callable[[ContestOutcome], str]
    refusal: Callable[[ContestOutcome], str] = lambda outcome: ""
    is_offered: Callable[[str], bool] = lambda rule: True
    """Whether it is worth listing, under an official rule."""


RESULT_FILES = {
    "results.csv": ResultFile(
        "Each candidate's figures, as CSV",
        "text/csv",
        lambda outcome: spreadsheet.written(tables.in_full(outcome)),
    ),
    "results.json": ResultFile(
        "Every figure, as JSON",
        "application/json",
        lambda outcome: json.dumps(outcome.document(), allow_nan=False) + "\n",
    ),
    "chances.svg": ResultFile(
        "The chances, as SVG", "image/svg+xml", drawings.chances, drawings.why_no_chances
    ),
    "probabilities.svg": ResultFile(
        "The model's probabilities, as SVG",
        "image/svg+xml",
        drawings.probabilities,
        drawings.why_no_probabilities,
    ),
    "qualities.svg": ResultFile(
        "The qualities and their intervals, as SVG",
        "image/svg+xml",
        drawings.qualities,
        drawings.why_no_qualities,
        lambda rule: rule in RULES and RULES[rule].gives_qualities,
    ),
    "graph.svg": ResultFile(
        "The majority graph, as SVG", "image/svg+xml", drawings.graph, drawings.why_no_graph
    ),
}
