"""What every reader is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rules.ballots.profile import Profile
from rules.errors import InputError
from rules.formats.remarks import Code, Remark
from rules.settings import Unranked


@dataclass(frozen=True)
class ReadOptions:
    """What a file may leave open. All but `format` concern tables."""

    format: str | None = None
    question: str | None = None
    """The number or the title of one of several ranking questions."""
    best: Literal["lowest", "highest"] | None = None
    """Which number is best, where the cells hold numbers. If they look like ranks, the lowest."""
    zero: Literal["number", "unranked"] | None = None
    """What a 0 among those numbers means."""


@dataclass(frozen=True)
class Reading:
    """A file's profile and format, with its own title, seats and meaning of unranked, if any.

    `repairs` and `notes` are the sentences for its `remarks`.
    """

    profile: Profile
    format: str
    title: str
    remarks: tuple[Remark, ...] = ()
    seats: int | None = None
    unranked: Unranked | None = None

    @property
    def repairs(self) -> tuple[str, ...]:
        """What was mended."""
        return tuple(remark.text for remark in self.remarks if remark.is_repair)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or passed over."""
        return tuple(remark.text for remark in self.remarks if not remark.is_repair)

    def has_remark(self, code: Code) -> bool:
        """Whether any remark has this code."""
        return any(remark.code == code for remark in self.remarks)


class Ambiguous(InputError):
    """Input with several meanings. `choices` describes the values of the `option` to give."""

    def __init__(
        self, doubt: str, option: str, choices: Mapping[str, str], *, line: int | None = None
    ) -> None:
        super().__init__(doubt, line=line)
        self.option, self.choices = option, choices

    def advice(self, setting: str = "{option}={value}") -> str:
        """The doubt, and each way to settle it. `setting` is how the user writes an option."""
        ways = (
            f"{setting.format(option=self.option, value=value)} ({meaning})"
            for value, meaning in self.choices.items()
        )
        return f"{self} Give {' or '.join(ways)}."
