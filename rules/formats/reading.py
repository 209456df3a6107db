"""What every reader gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from rules.ballots.edits import renamed
from rules.ballots.profile import Profile, Ranking
from rules.formats.remarks import Remark
from rules.settings import Unranked


@dataclass(frozen=True)
class Reading:
    """A file's profile and format, with its own title, seats and meaning of unranked, if any.

    `repairs` and `notes` are the sentences for its `remarks`.
    """

    profile: Profile
    format: str
    title: str
    remarks: tuple[Remark, ...] = field(default=(), repr=False)
    seats: int | None = None
    unranked: Unranked | None = None
    mapping: Mapping[str, object] = field(default_factory=dict, repr=False)
    """For a table, the options that read it this way with nothing left to recognise."""
    is_judged: bool = field(default=False, repr=False)
    """Whether it is a pairwise log or a judging sheet, and not the ballots of an election."""

    @property
    def raters(self) -> tuple[Mapping[Ranking, int], ...]:
        """Each judge's or rater's own ballots, where a table says whose they are, with no name."""
        return self.profile.raters

    @property
    def repairs(self) -> tuple[str, ...]:
        """What was mended."""
        return tuple(remark.text for remark in self.remarks if remark.is_repair)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or passed over."""
        return tuple(remark.text for remark in self.remarks if not remark.is_repair)

    def renamed(self, names: Mapping[str, str], candidates: Sequence[str]) -> Self:
        """Over other `candidates`, with each name replaced as `names` says, or else struck."""
        return replace(self, profile=renamed(self.profile, names, candidates))
