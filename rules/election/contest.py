"""A contest, and what each count of it is asked to do."""

from dataclasses import dataclass

from rules.election.settings import ContestSettings


@dataclass(frozen=True)
class FrozenContest(ContestSettings):
    """A contest as it stood at the close."""

    number: int
    title: str
    candidates: tuple[str, ...]
    withdrawn: tuple[str, ...]


@dataclass(frozen=True)
class Terms:
    """Fill `seats` seats without the `struck`. The `seated` hold some of them already."""

    seats: int
    struck: tuple[str, ...] = ()
    seated: tuple[str, ...] = ()
