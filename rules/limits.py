"""The largest input that a count accepts, and the most memory that it takes."""

from rules.errors import InputError

MAX_CANDIDATES = 1_000
MAX_BALLOTS = 100_000_000
MAX_FILE_BYTES = 100_000_000
MAX_COLUMNS = 16_384
MAX_QUESTIONS = 500
MAX_LINE = 1_000_000
MAX_MEMORY = 2 * 2**30


def check_candidates(candidates: int, *, line: int | None = None) -> None:
    """Refuse more candidates than the limit."""
    if candidates > MAX_CANDIDATES:
        raise InputError(
            f"There are {candidates:,} candidates, and the limit is {MAX_CANDIDATES:,}.", line=line
        )


def check_ballots(ballots: int, *, line: int | None = None) -> None:
    """Refuse more ballots than the limit."""
    if ballots > MAX_BALLOTS:
        raise InputError(f"There are more ballots than the limit of {MAX_BALLOTS:,}.", line=line)


def check_file_size(size: int) -> None:
    """Refuse a file of more bytes than the limit."""
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


def check_columns(columns: int, *, line: int | None = None) -> None:
    """Refuse a table that is wider than a spreadsheet can be."""
    if columns > MAX_COLUMNS:
        raise InputError(f"There are more columns than the limit of {MAX_COLUMNS:,}.", line=line)


def check_questions(questions: int) -> None:
    """Refuse a table with more ranking questions than anyone could choose among."""
    if questions > MAX_QUESTIONS:
        raise InputError(
            f"There are more ranking questions than the limit of {MAX_QUESTIONS}.", line=1
        )
