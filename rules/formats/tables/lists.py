"""Cells that list several names."""

import re
from collections.abc import Collection, Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables.cells import NOTHING, word
from rules.formats.text import quoted
from rules.prose.words import one_line

SEPARATORS = {">": "-?>", ";": ";", "line": "[\r\n]", "|": r"\|", ",": ",", "space": r"\s"}
"""What may part the ranks in one cell, by name, in the order in which they are tried."""
COUNTED = re.compile(r"(\d{1,12}) ?:(?=[^:]*$)(?!\d\d)")
"""As in typed ballots, “3: Ann > Bo” is three of them."""
_NUMBERING = re.compile(r"#?\d{1,3}[.:)] +")
_MOST_WORDS = 40


def listed_in(cell: str, separator: str, whole: Collection[str] = ()) -> list[list[str]]:
    """The places of a ranking, best first. The `whole` names are never split.

    >>> listed_in("1. Bo, 2. Lee, Jr.", ",", ["Lee, Jr."]), listed_in("A > B = C", ">")
    ([['Bo'], ['Lee, Jr.']], [['A'], ['B', 'C']])
    """
    if cell[:1] + cell[-1:] == "[]" and separator == ",":  # As programs print a list.
        cell = re.sub(r"""(^|,) ?(['"])(.*?)\2(?=,|$)""", r"\1\3", cell[1:-1])
    if separator == ">" and (counted := COUNTED.match(cell)):
        cell = cell[counted.end() :]
    between = SEPARATORS.get(separator) or re.escape(separator)
    kept = "".join(f"{re.escape(name)}|" for name in sorted(whole, key=len, reverse=True))
    ranks = (
        re.findall(rf"(?is)(?:{kept}(?!{between}).)+", cell) if kept else re.split(between, cell)
    )
    ranks = [rank.strip() for rank in ranks if separator != "space" or rank]
    if all(_NUMBERING.match(rank) for rank in ranks if rank):
        ranks = [_NUMBERING.sub("", rank, 1) for rank in ranks]
    return [[name.strip() for name in r.split("=")] if separator == ">" else [r] for r in ranks]


def made_of(cell: str, known: Collection[str]) -> list[str] | None:
    """The known names, two or more, that stand in a cell with only spaces or “and” between them.

    >>> made_of("Ann Lee and Bo", {"ann lee", "bo"}), made_of("Ann Bo", {"ann lee", "bo"})
    (['Ann Lee', 'Bo'], None)
    """
    words = re.findall(r"[^\s/&+]+|[/&+]", cell)
    splits: dict[int, list[str]] = {0: []}
    for end in range(1, len(words) + 1) if len(words) <= _MOST_WORDS else ():
        for start in [start for start in splits if (start, end) != (0, len(words))]:
            part = " ".join(words[start:end])
            if word(part) in known or (start and part in ("and", "/", "&", "+")):
                splits.setdefault(end, splits[start] + [part] * (word(part) in known))
    found = splits.get(len(words), [])
    return found if len(set(found)) == len(found) > 1 else None


def separator_of(cells: Collection[str]) -> str:
    """The first separator that a quarter of the filled cells have, or else that any has."""
    uses = {s: sum(bool(re.search(p, cell)) for cell in cells) for s, p in SEPARATORS.items()}
    return max(uses, key=lambda separator: min(4 * uses[separator], len(cells)))


def rankings_in(
    cells: Collection[str], separator: str, whole: Collection[str]
) -> dict[str, list[list[str]]]:
    """Each cell's places. Spaces and commas stand inside names too, so those are kept whole."""
    rankings = {cell: listed_in(cell, separator, whole) for cell in cells}
    flat = [[one_line(place[0]) for place in each] for cell, each in rankings.items() if cell]
    if separator not in (",", "space") or len(flat) < 2:
        return rankings
    runs = [run for run in _inseparable(flat) if run[0] not in whole]
    names = [(" " if separator == "space" else ", ").join(run) for run in runs]
    pieces = {piece for each in flat for piece in each if word(piece) not in NOTHING}
    if len(runs) > 1 and pieces <= {piece for run in runs for piece in run}.union(whole):
        return {cell: listed_in(cell, separator, [*whole, *names]) for cell in cells}
    if runs and (len(flat) > 3 or runs[1:]):
        raise Ambiguous(
            f"{quoted(runs[0][0])} always stands just before {quoted(runs[0][1])}, so they may be "
            "parts of one name.",
            "marks",
            {f"{names[0]}=name": "it is one name", f"{runs[0][0]}=name": "they are several"},
        )
    return rankings


def _inseparable(rankings: Collection[list[str]]) -> Iterator[list[str]]:
    """Runs of pieces that only ever stand together, and so may be the words of one name.

    >>> list(_inseparable([["Ann", "Lee", "Bo"], ["Bo", "Ann", "Lee"]]))
    [['Ann', 'Lee']]
    """
    after: dict[str, set[str]] = {}
    before: dict[str, set[str]] = {}
    for pieces in rankings:
        for left, right in zip(["", *pieces], [*pieces, ""], strict=True):
            after.setdefault(left, set()).add(right)
            before.setdefault(right, set()).add(left)
    links = {
        left: right
        for left, (right, *others) in after.items()
        if left and right and not others and before[right] == {left}
    }
    for first in sorted(links.keys() - links.values()):
        run = [first]
        while run[-1] in links:
            run.append(links[run[-1]])
        yield run
