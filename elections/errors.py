"""Why a change was refused. Messages are written for the person who asked."""


class Refused(Exception):
    """The request is wrong in itself. `field` names the part that is."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Conflict(Refused):
    """The request is sound, but not in the election's present state."""


class Forbidden(Refused):
    """The request is sound, but not from this person."""
