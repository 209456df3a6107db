"""Tables with a whole ranking in one cell, best first: `B;A;C;` as Microsoft Forms writes it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rules.formats.gathering import Gathering
from rules.formats.reading import ReadOptions
from rules.formats.tables.layout import NOTHING, Layout, Take, Top, is_about_voter, named, word


def find(top: Top) -> Iterator[Layout]:
    """Each column whose cells list the same few names."""
    alone = sum(map(bool, top.headings)) == 1
    for column, heading in enumerate(top.headings):
        cells = top.filled(column)
        mark = max(";>", key=lambda mark: sum(mark in cell for cell in cells))
        if not heading or not cells or 2 * sum(mark in cell for cell in cells) < len(cells):
            continue
        # A lone column of “A > B” is typed text, which may have counts.
        if alone and (mark == ">" or mark in heading):
            continue
        lists = [{word(name) for name in re.split("[;>=]", cell)} - {""} for cell in cells]
        uses = Counter(name for names in lists for name in names)
        closed = all(cell.endswith(";") for cell in cells if mark in cell) and mark == ";"
        recurring = 2 * len(uses) <= uses.total() + 2 and any(uses[name] > 1 for name in lists[0])
        if any("@" in name for name in uses) or word(heading.split(mark)[0]) in uses:
            continue
        lone = closed and mark in cells[0] and not is_about_voter(heading)
        if max(map(len, lists)) > 1 and (recurring or lone):
            sure = closed or mark == ">" or all(names == lists[0] for names in lists)
            if sure or not is_about_voter(heading):
                yield Layout(heading, [column], sure, partial(_reader, mark=mark))


def _reader(found: Gathering, options: ReadOptions, mark: str) -> Take:
    def take(cells: Sequence[str], times: int) -> None:
        ranks = [] if word(cells[0]) in NOTHING else cells[0].split(mark)
        tied = (rank.split("=") if mark == ">" else [rank] for rank in ranks)
        found.add([named(found, each, times) for each in tied], times)

    return take
