"""What a count may be asked to assume."""

import math
from dataclasses import dataclass
from typing import Literal, Self, get_args

from rules.errors import InputError

Unranked = Literal["last", "ignored"]
UNRANKED: tuple[Unranked, ...] = get_args(Unranked)
DEFAULT_TIME_LIMIT = 60.0
MAX_TIME_LIMIT = 7_200
"""The longest that an election's count may be continued for."""


@dataclass(frozen=True)
class Settings:
    """φ (None learns it), the meaning of unranked, the seconds allowed and the seats to fill.

    `seated` names candidates who already hold one of the seats, for a proportional rule.
    """

    phi: float | None = None
    unranked: Unranked = "last"
    time_limit: float = DEFAULT_TIME_LIMIT
    seats: int = 1
    seated: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.phi is not None and not 0 < self.phi < 1:
            raise InputError(_phi_advice(self.phi))
        if self.unranked not in UNRANKED:
            raise InputError(f"Unranked must be “last” or “ignored”, not “{self.unranked}”.")
        if not isinstance(self.seats, int) or self.seats < 1:
            raise InputError(f"Seats must be a whole number, 1 or more, not {self.seats}.")
        if len(set(self.seated)) < len(self.seated):
            raise InputError("A candidate is named more than once as holding a seat.")
        if len(self.seated) > self.seats:
            raise InputError("More candidates are named as holding a seat than there are seats.")
        if not 0 < self.time_limit < math.inf:
            raise InputError(
                f"The time limit must be a number of seconds above 0, not {self.time_limit}."
            )


@dataclass(frozen=True)
class StatedSettings:
    """The settings as a result document states them."""

    phi: float | Literal["auto"]
    unranked: Unranked
    seats: int
    time_limit: float

    @classmethod
    def of(cls, settings: Settings) -> Self:
        phi: float | Literal["auto"] = "auto" if settings.phi is None else settings.phi
        return cls(phi, settings.unranked, settings.seats, settings.time_limit)

    @property
    def given_phi(self) -> float | None:
        """None if it is learned."""
        return None if self.phi == "auto" else self.phi


def parse_phi(text: str) -> float | None:
    """Read φ as people type it: a number between 0 and 1, or `auto` (None) to learn it.

    >>> parse_phi("0,75"), parse_phi("auto")
    (0.75, None)
    """
    if text.strip().lower() == "auto":
        return None
    try:
        return Settings(phi=float(text.replace(",", "."))).phi
    except ValueError:
        raise InputError(_phi_advice(text)) from None


def _phi_advice(given: object) -> str:
    return f"φ must be a number above 0 and below 1, such as 0.5. “{given}” is not."
