"""Made-up ballots, lists and pictures."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.features.rows import Row

RULES = {
    Row.BYLAWS: ["borda", "schulze", "irv", "stv"],
    Row.TOURNAMENTS: ["top-cycle", "bipartisan", "maximal-lottery", "markov"],
}
STATEMENT = "What I would **do**, and how. " * 30


@dataclass(frozen=True)
class Size:
    candidates: int
    ballots: int
    """Also the size of the roll, and the comparisons in a pairwise log."""
    contests: int
    names_in_each: int
    entries: int
    looks: int
    pixels: int
    """The width of a picture."""
    steps: int
    """Of an urn."""


SMALL = Size(5, 30, contests=3, names_in_each=5, entries=12, looks=20, pixels=640, steps=1_000)
LARGE = Size(40, 20_000, 50, 200, entries=500, looks=600, pixels=4_000, steps=1_000_000)


class Inputs:
    """Each voter sees the candidates' qualities through noise, and ranks some of the best."""

    def __init__(self, size: Size, seed: int, folder: Path) -> None:
        self.size, self.folder, self._rng = size, folder, np.random.default_rng(seed)
        folder.mkdir()
        self.names = [f"Candidate {number}" for number in range(size.candidates)]
        self.entries = [f"Entry {number}" for number in range(size.entries)]
        self.voters = [f"Voter {number}" for number in range(size.ballots)]
        self._quality = dict(zip(self.entries, self._rng.normal(size=size.entries), strict=True))
        seen = self._rng.normal(
            self._rng.normal(size=len(self.names)), 3, (size.ballots, len(self.names))
        )
        lengths = self._rng.integers(2, size.candidates + 1, size.ballots)
        orders = [order[:n] for order, n in zip(np.argsort(-seen).tolist(), lengths, strict=True)]
        self.blt = self._write("ballots.blt", self._blt(orders))
        self.table = self._write("responses.csv", self._table(orders))
        self.log = self._write("log.csv", self._log())
        self.statements = "Name\tStatement\n" + "".join(f"{n}\t{STATEMENT}\n" for n in self.names)
        self.picture = self._picture()

    def ranked(self, entries: Iterable[str]) -> list[str]:
        """As a judge might rank them."""
        return sorted(entries, key=lambda name: self._rng.normal(-self._quality[name], 0.7))

    def _write(self, name: str, lines: Iterable[str]) -> Path:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return self.folder / name

    def _blt(self, orders: list[list[int]]) -> Iterable[str]:
        yield f"{len(self.names)} 1"
        yield from (f"1 {' '.join(str(c + 1) for c in order)} 0" for order in orders)
        yield from ("0", *(f'"{name}"' for name in self.names), '"Chair"')

    def _table(self, orders: list[list[int]]) -> Iterable[str]:
        yield ",".join(f"Rank them [{name}]" for name in self.names)
        for order in orders:
            ranks = {c: str(rank) for rank, c in enumerate(order, 1)}
            yield ",".join(ranks.get(c, "") for c in range(len(self.names)))

    def _log(self) -> Iterable[str]:
        yield "winner,loser"
        for _ in range(self.size.ballots):
            pair = self._rng.choice(len(self.entries), 2, replace=False)
            yield ",".join(self.ranked(self.entries[entry] for entry in pair))

    def _picture(self) -> bytes:
        blots = Image.fromarray(self._rng.integers(0, 256, (30, 40, 3), np.uint8))
        file = io.BytesIO()
        blots.resize((self.size.pixels, self.size.pixels * 3 // 4)).save(file, "JPEG")
        return file.getvalue()
