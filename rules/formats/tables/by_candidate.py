"""Tables with a column for each candidate and ranks in the cells: CIVS, Elekto, form grids."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from statistics import median

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile
from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import Ambiguous, Reading, ReadOptions
from rules.formats.remarks import Remark
from rules.formats.tables import body, ordinals
from rules.formats.tables.layout import MISSING, NOTHING, Layout, Take, Top, is_about_voter, word
from rules.formats.text import quoted

FORMAT = "by-candidate"
NO_OPINION = "No opinion"
EXPORTED = "Rank of ["
"""How exports head a column, so that no name can be taken for anything else."""

_NO_OPINION, _UNRANKED = -1.0, -2.0
_ENOUGH_ROWS, _FEW_COLUMNS = 8, 50


def find(top: Top) -> Iterator[Layout]:
    """Each grid of `Question [Name]` headings, or else all the plain columns that hold ranks."""
    grids: dict[str, dict[int, str]] = defaultdict(dict)
    for column, heading in enumerate(top.headings):
        if pair := ordinals.bracketed(heading):
            grids[word(pair[0])][column] = pair[1]
    found = [layout for names in grids.values() for layout in _grid(top, names)]
    yield from found or _plain(top)


def _grid(top: Top, names: dict[int, str]) -> Iterator[Layout]:
    headings = [top.headings[column] for column in names]
    ours = headings[0].startswith(EXPORTED)
    cells = [cell for column in names for cell in top.filled(column)]
    if not ours and (len(names) < 2 or not cells or not _mostly_ranks(cells)):
        return
    title = "" if ours else headings[0].partition("[")[0].strip()
    asides = {name.rpartition("] [")[0] for name in names.values()}
    if not ours and len(asides) == 1:  # The question has brackets of its own.
        names = {column: name.rpartition("] [")[2] for column, name in names.items()}
    sure = ours or not all(ordinals.in_heading(f"[{name}]") for name in names.values())
    rows = [_ranks(row, list(names)) for row in top.rows]
    read = partial(_reader, names=list(names.values()), sample=rows)
    yield Layout(title, list(names), sure, read)


def _plain(top: Top) -> Iterator[Layout]:
    headings = top.headings
    if sum(map(bool, headings)) < 2 or "winner" in map(word, headings):
        return
    numeric = [c for c in range(top.width) if top.filled(c) and _mostly_ranks(top.filled(c))]
    if any(c >= len(headings) or not headings[c] for c in numeric if c):
        return  # A title, or a row of groups, does not reach over every column.
    own = [c for c, h in enumerate(headings) if not (is_about_voter(h) or body.is_count(h))]
    ranks = _in_range(top, [c for c in own if c in numeric])
    # A heading such as “No” or “Ward” may be about the voter or name a candidate. It is taken as
    # a candidate if its numbers fit among the other ranks.
    doubtful = [c for c in numeric if headings[c] and is_about_voter(headings[c])]
    ranks += [c for c in doubtful if _fits_among(top, c, ranks or doubtful, len(numeric))]
    columns = sorted(_without_stray(top, ranks) + [c for c in own if not top.filled(c)])
    names = [headings[column] for column in columns]
    if ranks and len(columns) > 1 and _are_names(names) and not _is_header(top.next_row(columns)):
        rows = [_ranks(row, columns) for row in top.rows]
        yield Layout("", columns, False, partial(_reader, names=names, sample=rows))


def _in_range(top: Top, columns: list[int]) -> list[int]:
    """Leave out ages, serial numbers and the like, which stand out from the ranks beside them."""
    numbers = {c: [n for n in map(ordinals.in_cell, top.filled(c)) if n] or [1] for c in columns}
    if not numbers:
        return []
    usual = sorted(map(max, numbers.values()))[(len(numbers) - 1) // 2]
    highest = max(len(top.headings), 2 * usual)

    def stands_out(values: list[float]) -> bool:
        serial = len(values) > len(columns) and values == sorted(set(values))
        return serial or median(values) > highest

    return [column for column in columns if not stands_out(numbers[column])]


def _ranks(row: list[str], columns: Sequence[int]) -> list[float]:
    marks = (_mark(row[column]) for column in columns if column < len(row))
    return [mark for mark in marks if mark is not None and mark >= 0]


def _fits_among(top: Top, column: int, others: list[int], most: int) -> bool:
    """Whether a column nearly always holds a rank that the others leave free, or a tie for last."""
    fitting, others = [], [other for other in others if other != column]
    for row in top.rows:
        rest = _ranks(row, others)
        for rank in _ranks(row, [column]):
            is_last = rest.count(rank) > 1 and rank == max(rest)
            fitting.append(1 <= rank <= most and (rank not in rest or is_last))
    return bool(others) and sum(fitting) > 0.75 * len(fitting)


def _without_stray(top: Top, columns: list[int]) -> list[int]:
    """Leave out the one column without which every row is 1, 2, 3 and so on, in some order."""
    if len(top.rows) < _ENOUGH_ROWS or not 2 < len(columns) <= _FEW_COLUMNS:
        return columns

    def is_order(ranks: list[float], size: int) -> bool:
        return sorted(ranks) == list(range(1, size + 1))

    size = len(columns) - 1
    whole = sum(is_order(_ranks(row, columns), size + 1) for row in top.rows)
    filled = [column for column in columns if len(top.filled(column)) == len(top.rows)]
    for column in filled if 2 * whole < len(top.rows) else []:
        rest = [c for c in columns if c != column]
        if all(is_order(_ranks(row, rest), size) for row in top.rows):
            twins = any(top.filled(c) == top.filled(column) for c in rest)
            return columns if twins or len(set(top.filled(column))) < 2 else rest
    return columns


def _are_names(headings: list[str]) -> bool:
    """Numbers may be names if they run in order, or could not be ranks."""
    numbers = [n for n in map(_mark, headings) if n is not None]
    if 2 * len(numbers) < len(headings):
        return True
    rising = numbers == sorted(set(numbers)) and len(numbers) == len(headings) and numbers[0] >= 0
    return rising or (len(numbers) == len(headings) and min(numbers) > len(headings))


def _is_header(cells: list[str]) -> bool:
    distinct = 1 < len(set(cells)) == len(cells)
    return distinct and all(_mark(cell) is None and cell[0] not in "([" for cell in cells)


def _mostly_ranks(cells: list[str]) -> bool:
    marks = Counter(map(_mark, cells))
    return 2 * marks[None] <= len(cells) - marks[_UNRANKED]


@lru_cache(maxsize=4096)
def _mark(cell: str) -> float | None:
    if (rank := ordinals.in_cell(cell)) is not None:
        return rank
    text = word(cell)
    if text in NOTHING or cell in MISSING:
        return _UNRANKED
    return _NO_OPINION if text == word(NO_OPINION) else None


def _check_sense(sample: list[list[float]], candidates: int, options: ReadOptions) -> None:
    """Refuse a table that seems to have its voters in columns, or scores in place of ranks."""

    def is_order(ranks: Sequence[float]) -> bool:
        return sorted(ranks) == list(range(1, len(ranks) + 1))

    rows = list(filter(None, sample))
    whole = len(rows) > 2 and all(len(row) == candidates for row in rows)
    sideways = (
        whole and all(map(is_order, zip(*rows, strict=True))) and not any(map(is_order, rows))
    )
    if sideways and not options.format:
        raise InputError(
            "Each column ranks the rows, so the voters seem to be in the columns. Turn the table "
            f"so that each row is a ballot. If it is so already, name the format “{FORMAT}”."
        )
    high = any(max(row) > candidates for row in rows)
    few_firsts = 2 * sum(min(row) <= 1 for row in rows) < len(rows)
    if high and (few_firsts or options.zero == "number") and not options.best:
        choices = {"highest": "they are scores: the highest is best", "lowest": "they are ranks"}
        raise Ambiguous("The numbers look more like scores than ranks.", "best", choices)


def _reader(
    found: Gathering, options: ReadOptions, names: Sequence[str], sample: list[list[float]]
) -> Take:
    _check_sense(sample, len(names), options)
    alone = [found.declare(name) for name in names]
    found.remarks.append(Remark("lowest-is-best"))
    zero = options.zero or ("number" if options.best == "highest" else None)

    def take(cells: Sequence[str], times: int) -> None:
        levels: dict[float, Place] = {}
        for candidate, cell in zip(alone, cells, strict=True):
            mark = _mark(cell)
            if mark is None:
                raise InputError(
                    f"{quoted(cell)}, under {quoted(names[candidate[0]])}, is not a rank. Give a "
                    f"number, “{NO_OPINION}” or nothing."
                )
            if mark == 0 and zero is None:
                raise Ambiguous(
                    "Some cells hold 0, which may be a number like the others or mean unranked.",
                    "zero",
                    {"unranked": "0 means unranked", "number": "0 is a rank or a score"},
                )
            mark = _UNRANKED if mark == 0 and zero == "unranked" else mark
            levels[mark] = levels[mark] + candidate if mark in levels else candidate
        abstains, unranked = levels.pop(_NO_OPINION, None), levels.pop(_UNRANKED, ())
        if any(cells[candidate] for candidate in unranked):
            found.mend("mark-for-unranked", times)
        found.add([levels[rank] for rank in sorted(levels)], times, unranked if abstains else None)

    return take


def backwards(reading: Reading) -> Reading:
    """The reading if the highest number is best. Other formats say themselves what comes first."""
    if reading.format != FORMAT:
        return replace(reading, remarks=(*reading.remarks, Remark("no-numbers-to-reverse")))
    counts = {}
    for ranking, times in reading.profile.counts.items():
        places = parts(ranking)[0]
        counts[places[::-1] + ranking[len(places) :]] = times
    kept = (remark for remark in reading.remarks if remark.code != "lowest-is-best")
    return replace(
        reading,
        profile=Profile(reading.profile.candidates, counts),
        remarks=(*kept, Remark("highest-is-best")),
    )
