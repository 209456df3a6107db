"""Tables with a column for each rank and names in the cells: cast vote records, Google Forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

from rules.formats.gathering import Gathering
from rules.formats.reading import ReadOptions
from rules.formats.remarks import BallotRepairCode, Remark
from rules.formats.tables import by_candidate, ordinals
from rules.formats.tables.layout import (
    MISSING,
    NOTHING,
    Layout,
    Take,
    Top,
    named,
    word,
)

FORMAT = "by-rank"

_UNDERVOTES = NOTHING | {"undervote", "under vote", "no opinion", "no preference", "no selection"}
_OVERVOTES = ("overvote", "over vote")


def find(top: Top) -> Iterator[Layout]:
    """Each question whose headings are ranks."""
    if not top.headings:
        yield from _headless(top)
        return
    questions: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    plain, seen = set(), Counter[tuple[str, int]]()
    for column, heading in enumerate(top.headings):
        if heading.startswith(by_candidate.EXPORTED):
            continue
        if found := ordinals.in_heading(heading) or _numbered(heading, top.filled(column)):
            # Two questions may have the very same headings.
            seen[found.question, found.rank] += 1
            questions[found.question, seen[found.question, found.rank]][found.rank] = column
            plain |= {column} if found.plain else set()
    for (question, _), by_rank in questions.items():
        ranks = sorted(by_rank)
        columns = [by_rank[rank] for rank in ranks]
        alone = len(columns) == 1
        if alone and (ranks != [1] or question or not plain.issuperset(columns)):
            continue
        under = [ordinals.in_heading(cell) for cell in top.next_row(columns)]
        if len(under) > 1 and all(heading and heading.plain for heading in under):
            continue
        cells = [cell for column in columns for cell in top.filled(column)]
        numbers = [ordinals.in_cell(cell) for cell in cells if word(cell) not in _UNDERVOTES]
        may_be_ranks = all(n is not None and n <= len(columns) for n in numbers)
        if may_be_ranks and columns != sorted(columns) and plain.isdisjoint(columns):
            continue  # “2,1,3” is a ballot, in a table that lacks its header.
        if plain.issuperset(columns) or may_be_ranks or _share_names(top, columns):
            sure = not alone and (plain.issuperset(columns) or not may_be_ranks)
            title = _title([top.headings[column] for column in columns], question)
            yield Layout(
                title, columns, sure, partial(_reader, ranks=ranks, seen=set(map(word, cells)))
            )


def _numbered(heading: str, cells: list[str]) -> ordinals.RankHeading | None:
    """A heading with a number in it, in any language, above names."""
    numbers = re.findall(r"\d+", heading)
    if len(numbers) != 1 or len(numbers[0]) > 2 or any(map(ordinals.in_cell, cells)):
        return None
    if any("@" in cell for cell in cells) or not cells:
        return None
    return ordinals.RankHeading(word(re.sub(r"\d+", "", heading)), int(numbers[0]), False)


def _share_names(top: Top, columns: Sequence[int]) -> bool:
    """Whether the first column has a name that a later one has too, as other data would not."""
    first, *later = ({word(cell) for cell in top.filled(c)} - NOTHING for c in columns)
    return any(first & names for names in later)


def _headless(top: Top) -> Iterator[Layout]:
    """Rows of names and nothing else, as in `Ann, Bo, Cy`."""
    columns = range(top.width)
    uses = Counter(word(cell) for row in top.rows for cell in row if cell)
    if top.width < 2 or any(map(ordinals.in_cell, uses)) or not _share_names(top, columns):
        return
    recurring = all(uses[word(cell)] > 1 for cell in top.rows[0] if cell)
    # A column of mostly different words is about the voters.
    personal = any(
        2 * sum(uses[word(cell)] == 1 for cell in top.filled(c)) > len(top.rows) for c in columns
    )
    if recurring and not personal:
        yield Layout("", columns, False, partial(_reader, ranks=[], seen=set(uses)))


def _title(headings: list[str], question: str) -> str:
    """The question as the headings spell it."""
    parts = [ordinals.bracketed(heading) for heading in headings]
    if parts[0] and all(part and part[0] == parts[0][0] for part in parts):
        return parts[0][0]
    spelt = re.search(r"[\W_]+".join(map(re.escape, question.split())), headings[0], re.IGNORECASE)
    return spelt[0] if spelt else question


def _reader(found: Gathering, options: ReadOptions, ranks: Sequence[int], seen: set[str]) -> Take:
    if not ranks:
        found.remarks.append(Remark("no-header"))
    elif missing := set(range(1, ranks[-1])).difference(ranks):
        found.remarks.append(Remark("rank-without-column", number=min(missing)))

    @lru_cache(maxsize=4096)
    def tied(cell: str) -> list[str]:
        """A form's tick boxes give “Ann, Bo”. It is one name unless each part also stands alone."""
        ticked = re.split("[,;]", cell)
        return ticked if ticked[1:] and seen.issuperset(map(word, ticked)) else cell.split("|")

    def take(cells: Sequence[str], times: int) -> None:
        gaps = list(map(_gap, cells))
        pairs = zip(cells, gaps, strict=True)
        found.add([named(found, tied(c), times) if g is None else () for c, g in pairs], times)
        for repair in dict.fromkeys(chain.from_iterable(filter(None, gaps))):
            found.mend(repair, times)

    return take


@lru_cache(maxsize=4096)
def _gap(cell: str) -> tuple[BallotRepairCode, ...] | None:
    """None for a name. For a cell that ranks nobody, the repairs to report."""
    if cell in (*MISSING, "None"):
        return ("missing-value",)
    if word(cell) in _OVERVOTES:
        return ("overvote",)
    return () if word(cell) in _UNDERVOTES else None
