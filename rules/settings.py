"""What a count may be asked to assume."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal, Self, get_args

from rules.errors import InputError
from rules.prose.values import described

Unranked = Literal["last", "ignored"]
UNRANKED: tuple[Unranked, ...] = get_args(Unranked)
DEFAULT_TIME_LIMIT = 60.0
MAX_TIME_LIMIT = 7_200
"""The longest that an election's count may be continued for."""


@dataclass(frozen=True)
class Settings:
    """φ (None learns it), the meaning of unranked, the seconds allowed and the seats to fill.

    `seated` names candidates who already hold one of the seats, for a proportional rule. Its quota
    also allows for any further seats that are `unfillable`, for want of candidates.
    """

    phi: float | None = None
    unranked: Unranked = "last"
    time_limit: float = DEFAULT_TIME_LIMIT
    seats: int = 1
    seated: tuple[str, ...] = ()
    unfillable: int = 0

    def __post_init__(self) -> None:
        if self.phi is not None and not (isinstance(self.phi, Real) and 0 < self.phi < 1):
            raise InputError(_phi_advice(self.phi))
        check_unranked(self.unranked)
        if not isinstance(self.seats, int) or self.seats < 1:
            raise InputError(
                f"Seats must be a whole number, 1 or more, not {described(self.seats)}."
            )
        if len(set(self.seated)) < len(self.seated):
            raise InputError("A candidate is named more than once as holding a seat.")
        if len(self.seated) > self.seats:
            raise InputError("More candidates are named as holding a seat than there are seats.")
        if not (isinstance(self.time_limit, Real) and 0 < self.time_limit < math.inf):
            raise InputError(
                "The time limit must be a number of seconds above 0, not "
                f"{described(self.time_limit)}."
            )

    @classmethod
    def given(
        cls,
        phi: Any = None,
        unranked: Any = None,
        time_limit: Any = DEFAULT_TIME_LIMIT,
        seats: Any = None,
        seated: tuple[str, ...] = (),
    ) -> Self:
        """Settings from any values whose meaning is plain, such as NumPy's numbers.

        None for `unranked` or `seats`, as from a file that does not state them, is the default.

        >>> Settings.given(phi="0.5", seats=2.0) == Settings(phi=0.5, seats=2)
        True
        """
        return cls(
            parse_phi(phi) if isinstance(phi, str) else _float_if_possible(phi),
            cls.unranked if unranked is None else unranked,
            _float_if_possible(time_limit),
            cls.seats if seats is None else whole_number(seats) or seats,
            seated,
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


def check_unranked(unranked: object) -> None:
    """Refuse anything but one of the meanings of unranked."""
    if not isinstance(unranked, str) or unranked not in UNRANKED:
        raise InputError(f"Unranked must be “last” or “ignored”, not {_shown(unranked)}.")


def whole_number(value: Any) -> int | None:
    """A number of any type as an `int`. None if it is not whole, or no number.

    >>> whole_number(2.0), whole_number(2.5), whole_number("2"), whole_number(True)
    (2, None, None, None)
    """
    number: Any = value  # The type checker does not know that every Real converts.
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return None
    try:
        return int(number) if int(number) == number else None
    except (ValueError, OverflowError):  # NaN and infinity.
        return None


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


def _float_if_possible(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return value


def _phi_advice(given: object) -> str:
    advice = "φ must be a number above 0 and below 1, such as 0.5"
    if isinstance(given, str | Real):
        return f"{advice}. “{given}” is not."
    return f"{advice}, not {described(given)}."


def _shown(given: object) -> str:
    return f"“{given}”" if isinstance(given, str) else described(given)
