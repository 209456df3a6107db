"""A contest, and what each count of it is asked to do."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self

from rules.election.settings import ContestSettings


@dataclass(frozen=True)
class FrozenContest(ContestSettings):
    """A contest as it stood at the close."""

    number: int
    title: str
    candidates: tuple[str, ...]
    withdrawn: tuple[str, ...]
    _: KW_ONLY
    text: str = ""
    """What voters read under the title, such as a motion's wording."""
    affiliations: dict[str, str] = field(default_factory=dict)
    """By name, of those who have one."""
    added: tuple[str, ...] = ()
    """The last of the `candidates`, whom voters added while voting was open."""

    @property
    def as_opened(self) -> Self:
        """The contest before anyone withdrew or was added."""
        first = tuple(name for name in self.candidates if name not in self.added)
        return replace(self, candidates=first, withdrawn=(), added=())


@dataclass(frozen=True)
class Terms:
    """Fill `seats` seats without the `struck`. The `seated` hold some of them already."""

    seats: int
    struck: tuple[str, ...] = ()
    seated: tuple[str, ...] = ()
