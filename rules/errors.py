"""The one error that bad input raises."""


class InputError(ValueError):
    """Ballots, a file or a setting that cannot be counted. The message is written for the user."""

    def __init__(self, message: str, *, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.line = line
