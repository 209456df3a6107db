"""What every reader gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from rules.ballots.edits import renaming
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
    raters: tuple[Mapping[Ranking, int], ...] = field(default=(), repr=False)
    """Each judge's or rater's own ballots, where a table says whose they are. No name is kept."""
    mapping: Mapping[str, object] = field(default_factory=dict, repr=False)
    """For a table, the options that read it this way with nothing left to recognise."""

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
        recounted = renaming(self.profile.candidates, names, candidates)
        profile = Profile(tuple(candidates), recounted(self.profile.counts))
        return replace(self, profile=profile, raters=tuple(map(recounted, self.raters)))
