"""Cells that list several names."""

import re
import sys
from collections.abc import Collection, Iterator
from itertools import islice

from rules.formats.options import Ambiguous
from rules.formats.tables.cells import NOTHING, word
from rules.formats.text import quoted
from rules.prose.words import one_line

_BETWEEN = {
    ">": "-?>|→",
    ";": ";",
    "line": "[\r\n]+",
    "<": r" <+ |(?<=\w)<(?=\w)",
    "|": r"\|",
    "slash": " / ",
    ",": ",(?: then )?",
    "space": r"\s+",
}
SEPARATORS = {name: re.compile(pattern) for name, pattern in _BETWEEN.items()}
"""What may part the ranks in one cell, by name, in the order in which they are tried."""
SIGNS = (">", "<")
"""The separators beside which `=` is a tie."""
COUNTED = re.compile(r"(\d{1,12}) ?:(?=[^:]*$)(?!\d\d)")
"""As in typed ballots, “3: Ann > Bo” is three of them."""
_NUMBERING = re.compile(r"#?\d{1,3}[.:)] *(?=\D)")
_MOST_WORDS = 40
_SAMPLE = 1_000


def ranks_in(cell: str, separator: str, whole: Collection[str] = ()) -> list[str]:
    """What a cell has at each rank, best first. The `whole` names are never split.

    >>> ranks_in("1. Bo, 2. Lee, Jr.", ",", ["Lee, Jr."]), ranks_in("A > B = C", ">")
    (['Bo', 'Lee, Jr.'], ['A', 'B = C'])
    """
    if separator == "," and cell[:1] + cell[-1:] == "[]":  # As programs print a list.
        cell = re.sub(r"""(^|,) ?(['"])(.*?)\2(?=,|$)""", r"\1\3", cell[1:-1])
    elif separator in SIGNS and (counted := COUNTED.match(cell)):
        cell = cell[counted.end() :]
    between = SEPARATORS.get(separator) or re.compile(re.escape(separator))
    if whole:
        kept = "".join(f"{re.escape(name)}|" for name in sorted(whole, key=len, reverse=True))
        ranks = re.findall(rf"(?is)(?:{kept}(?!{between.pattern}).)+", cell)
    else:
        ranks = between.split(cell)
    ranks = list(map(str.strip, ranks))
    if ranks and _NUMBERING.match(ranks[0]) and all(map(_NUMBERING.match, filter(None, ranks))):
        ranks = [_NUMBERING.sub("", rank, 1) for rank in ranks]
    return list(map(sys.intern, ranks))


def names_in(cell: str, separator: str) -> list[str]:
    """Every name in a cell. Only with a sign between ranks does `=` tie them."""
    ranks = ranks_in(cell, separator)
    return list(filter(None, "=".join(ranks).split("=") if separator in SIGNS else ranks))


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
    """The first separator that a quarter of the cells have, or else the one that most have."""
    sample = list(islice(cells, _SAMPLE))
    uses = {name: sum(map(bool, map(each.search, sample))) for name, each in SEPARATORS.items()}
    return max(uses, key=lambda separator: min(4 * uses[separator], len(sample)))


def rankings_in(
    cells: Collection[str], separator: str, whole: Collection[str]
) -> dict[str, list[str]]:
    """Each cell's ranks. Spaces and commas stand inside names too, so such names are kept whole."""
    if separator in (",", "space"):
        whole = [*whole, *_names_of_several_pieces(cells, separator, whole)]
    rankings = {cell: ranks_in(cell, separator, whole) for cell in cells}
    if separator == ",":  # In “Ann, Bo and Cy”, the last comma is a word.
        known = {word(name) for ranks in islice(rankings.values(), _SAMPLE) for name in ranks}
        for ranks in rankings.values():
            if ranks[1:] and " and " in ranks[-1] and ranks[-1] not in whole:
                ranks[-1:] = made_of(ranks[-1], known - {word(ranks[-1])}) or ranks[-1:]
    return rankings


def _names_of_several_pieces(
    cells: Collection[str], separator: str, whole: Collection[str]
) -> list[str]:
    """If every piece keeps to the same neighbours, they are names. If only some do, ask."""
    sample = islice(filter(None, cells), _SAMPLE)
    rankings = [list(map(one_line, ranks_in(cell, separator, whole))) for cell in sample]
    runs = [run for run in _inseparable(rankings) if run[0] not in whole] if rankings[1:] else []
    names = [(" " if separator == "space" else ", ").join(run) for run in runs]
    pieces = {piece for each in rankings for piece in each if word(piece) not in NOTHING}
    if len(runs) > 1 and pieces <= {piece for run in runs for piece in run}.union(whole):
        return names
    if runs and (len(rankings) > 3 or runs[1:]):
        raise Ambiguous(
            f"{quoted(runs[0][0])} always stands just before {quoted(runs[0][1])}, so they may be "
            "parts of one name.",
            "marks",
            {f"{names[0]}=name": "it is one name", f"{runs[0][0]}=name": "they are several"},
        )
    return []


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
