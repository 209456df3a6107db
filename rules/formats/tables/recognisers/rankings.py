"""Tables with a whole ranking in one cell."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from rules.formats.tables.cells import NOTHING, is_number, word
from rules.formats.tables.headings import BOOKKEEPING, NO_CANDIDATE, Vocabulary
from rules.formats.tables.lists import SEPARATORS, SIGNS, names_in
from rules.formats.tables.mapping import Column, TableMapping, ask, named
from rules.formats.tables.top import Top

_SAYS_SO = Vocabulary("rank(ing|ed)?|order")
_ROWS = 100
_LONGEST_SPACED = 500
_PROSE = frozenset(["the", "and", "to", "of", "i", "is", "it", "was", "for", "very", "not"])


def in_one_cell(top: Top) -> Iterator[TableMapping]:
    """Each column whose cells list the same few names."""
    for at, heading in enumerate([] if top.starts_with_headings else top.headings):
        cells = [cell for cell in top.filled[at][:_ROWS] if word(cell) not in NOTHING]
        if (
            heading
            and not NO_CANDIDATE.within(heading)
            and cells
            and at not in top.numbers
            and not any("@" in cell for cell in cells)
        ):
            # The first separator that parts the cells is the only one to try.
            parting = (each for each in SEPARATORS if _parts(cells, each))
            if (separator := next(parting, None)) and (
                found := _proposal(top, at, cells, separator)
            ):
                yield found


def _is_closed(cells: list[str], separator: str) -> bool:
    """Whether each list ends with its semicolon, as Microsoft Forms writes it."""
    return separator == ";" and all(cell.endswith(";") for cell in cells if ";" in cell)


def _parts(cells: list[str], separator: str) -> bool:
    if separator == "space" and max(map(len, cells)) > _LONGEST_SPACED:
        return False
    parted = [cell for cell in cells if SEPARATORS[separator].search(cell.rstrip(";"))]
    return bool(parted) and (4 * len(parted) >= len(cells) or _is_closed(cells, separator))


def _proposal(top: Top, at: int, cells: list[str], separator: str) -> TableMapping | None:
    heading, closed = top.headings[at], _is_closed(cells, separator)
    lists = [list(map(word, names_in(cell, separator))) for cell in cells]
    uses = Counter(name for names in lists for name in set(names))
    first = next((names for names in lists if names[1:]), [])
    recurring = 2 * len(uses) <= uses.total() + 2 and any(uses[name] > 1 for name in first)
    is_data = any(word(name) in uses for name in names_in(heading, separator))
    is_other = BOOKKEEPING.within(heading)
    if is_data or not (recurring or (closed and not is_other)):
        return None
    # Tick boxes and addresses always list their parts in one order. Rankings do not.
    before = {pair for names in lists for pair in combinations(names[:20], 2)}
    varies = any(pair[::-1] in before for pair in before if pair[0] != pair[1])
    whole = all(len(names) == len(uses) for names in lists)
    numbers = sum(map(is_number, uses))
    if separator == "space" and (0 < numbers < len(uses) or _is_prose(uses) or not varies):
        return None
    sure, doubt = varies or separator in SIGNS or (closed and whole), None
    sure |= closed and _SAYS_SO.within(heading)
    if not sure:
        doubt = "always lists its names in one order, so they may be ticked boxes and no ranking"
    elif numbers == len(uses) and separator in (",", "space"):
        doubt = "lists numbers, which may be each candidate's rank and not the candidates"
    if not sure and (is_other or separator not in (";", ",")):
        return None
    meanings = {"ranking": "each cell lists candidates, best first"}
    question = ask(f"{named(top, at)} {doubt}.", [at], meanings) if doubt else None
    return TableMapping(
        top, {at: Column("ranking", detail=separator)}, heading, None, sure, question
    )


def _is_prose(uses: Counter[str]) -> bool:
    """Sentences have small words, and many words that come only once."""
    return len(_PROSE & uses.keys()) > 1 or 3 * sum(n == 1 for n in uses.values()) > len(uses)
