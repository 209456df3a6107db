"""The features that are timed, in the order of the table."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum


class Row(StrEnum):
    READ_BLT = "Read a BLT file"
    READ_TABLE = "Read a form's spreadsheet"
    COUNT = "Count by the four default rules"
    SEATS = "The same, for three seats"
    PHI = "The same, at a given φ"
    BYLAWS = "Count by Borda, Schulze, instant runoff and STV"
    TOURNAMENTS = "Count by the four tournament solutions"
    LOG = "Count a pairwise log"
    EXPLAIN = "Count, with the confidence and all analyses"
    EXPORT = "Export the ballots as CSV"
    FIGURES = "Export the results and a graph"
    FRAMEWORK = "Decide by another loss"
    URNS = "Run two urns"
    CREATE = "Create an election"
    DESCRIBE = "Import the candidates' statements"
    PICTURE = "Upload a picture"
    SUGGEST = "Suggest a candidate"
    ROLL = "Add the roll"
    CODES = "Make the codes"
    OPEN = "Open voting"
    DASHBOARD = "List the elections"
    MANAGE = "Show the election"
    VOTERS = "List the voters"
    BALLOT = "Show a ballot of many contests"
    CAST = "Cast a ballot"
    WINNER = "From the close to the winner"
    CONFIDENCE = "From the close to the confidence"
    ANALYSES = "From the close to all analyses"
    CAPPED = "From the close to the winners, with caps and None of the above"
    RESULTS = "Show the results"
    EVIDENCE = "Show the sheet, the matrix and each candidate"
    RECORD = "Download the record"
    VERIFY = "Verify the record"
    DECLINE = "Recount after a winner declines"
    COPY = "Copy the election with its roll"
    DELETE = "Delete it"
    LOOK = "Deal and rank a jury's entry"
    PAIR = "Deal and answer a pair"
    STANDINGS = "Show a jury's standings"
    VERDICT = "From a jury's close to its winners"
    BACKUP = "Back up"
    RESTORE = "Restore"


class Stopwatch:
    """The seconds that each feature took, through one interface at one size."""

    def __init__(self) -> None:
        self.seconds: dict[Row, float] = {}

    @contextmanager
    def __call__(self, feature: Row, times: int = 1, after: Row | None = None) -> Iterator[None]:
        """Time a block that uses a feature so many `times`, or that goes on `after` another."""
        start = time.perf_counter()
        yield
        before = self.seconds[after] if after else 0
        self.seconds[feature] = before + (time.perf_counter() - start) / times
