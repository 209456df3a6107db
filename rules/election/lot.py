"""The lot that settles ties. docs/trust.md gives the procedure, so that anyone can repeat it."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Self


def new_seed() -> str:
    """Nobody is shown it before the results."""
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    """What is published at opening. It fixes the seed without showing it."""
    return sha256([seed])


@dataclass(frozen=True)
class Lot:
    """One contest's draws. The server chose the seed, and the voters chose the trackers."""

    key: str

    @classmethod
    def of(cls, seed: str, contest: int, trackers: Iterable[str]) -> Self:
        return cls(sha256([seed, str(contest), *sorted(trackers)]))

    def ticket(self, name: str) -> str:
        """A candidate's ticket. The lowest wins."""
        return sha256([self.key, name])

    def draw(self, names: Iterable[str], seats: int) -> list[str]:
        """Those who get the seats, each as likely as any other."""
        return sorted(names, key=self.ticket)[:seats]

    def draw_weighted(self, weights: Mapping[str, float]) -> str:
        """One name, with a chance in proportion to its weight."""
        names = sorted(weights, key=self.ticket)
        ends = list(accumulate(weights[name] for name in names))
        point = ends[-1] * int(self.key[:13], 16) / 16**13
        return next(name for name, end in zip(names, ends, strict=True) if point < end)


def ballots_digest(seed: str, trackers: Iterable[str], boxes: Iterable[str]) -> str:
    """It fixes the sealed ballots. The seed keeps anyone from guessing them while it is secret."""
    return sha256([seed, *sorted(trackers), *(sha256([box]) for box in boxes)])


def sha256(lines: Iterable[str]) -> str:
    """The hash of some lines, each with a newline after it."""
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()
