"""Whether the columns of candidates or judges are the right ones, and all of them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from rules.formats.options import Ambiguous
from rules.formats.tables import orders
from rules.formats.tables.cells import ORDINAL, TICKS
from rules.formats.tables.checks.common import MOST_COLUMNS, OTHER_DATA, as_count
from rules.formats.tables.headings import BOOKKEEPING, NO_CANDIDATE
from rules.formats.tables.mapping import UNUSED, TableMapping, ask, named

_MOST_PAIRED = 20


def unused_grades(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """Beside lists that may be ticked boxes, the ranking may be a grid of words."""
    top = mapping.top
    for at in set(mapping.having("ranking")) - mapping.given:
        texts = [c for c in free if c not in top.numbers and not TICKS.keys() >= set(top.words[c])]
        texts = [c for c in texts if not any(text[0].isdigit() for text in top.words[c])]
        holders = Counter(text for c in texts for text in top.words[c])
        grid = [c for c in texts if all(holders[text] > 1 for text in top.words[c])]
        if grid[1:]:
            doubt = f"{named(top, *grid)} may be the ranking, and not {named(top, at)}."
            yield ask(
                doubt, grid, {"candidate": "they are the candidates", UNUSED: "they are other data"}
            )


def names_beside(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """Two columns of the same names, never alike in a row, may be the ballots themselves."""
    top, columns = mapping.top, mapping.having("candidate")
    if not columns or any(at in mapping.given or mapping.columns[at].detail for at in columns):
        return
    texts = [at for at in free if at not in top.numbers and len(top.words[at]) > 1]
    for a, b in combinations(texts[:_MOST_PAIRED], 2):
        # One answer may start at the time when another ends.
        shared = [text for text in top.words[a] if text in top.words[b] and text[0].isalpha()]
        if len(shared) > 1 and all(row[a] != row[b] for row in top.rows if row[a]):
            yield ask(
                f"The names in {named(top, a, b)} may be the candidates, and not the headings.",
                [a, b],
                {"rank": "they are ranked names", UNUSED: "they are other data"},
            )


def unranked_at_the_edge(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """In a form with other questions, an empty column may be one that nobody answered."""
    top, columns = mapping.top, mapping.having("candidate")
    for at in columns[:1] + columns[-1:] if free else ():
        if not (top.filled[at] or mapping.columns[at].detail or at in mapping.given):
            meanings = {"candidate": "it is a candidate whom nobody ranked"} | OTHER_DATA
            yield ask(f"{named(top, at)} is empty, and may be no candidate.", [at], meanings)


def strays(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, columns = mapping.top, mapping.having("candidate")
    # Beside “1st” and “2nd”, bare figures are likely the answer to another question.
    bare = [at for at in columns if top.words[at] and all(map(str.isdecimal, top.words[at]))]
    worded = [at for at in columns if any(re.fullmatch(ORDINAL, t) for t in top.words[at])]
    unlike = bare if len(bare) < len(worded) else []
    for at in [*orders.strays(top, columns), *unlike] if not mapping.best else ():
        if at not in mapping.given and not mapping.columns[at].detail:
            doubt = f"the numbers in {named(top, at)} do not fit among the ranks beside them."
            yield ask(
                doubt, [at], OTHER_DATA | {"candidate": "it is a candidate"} | as_count(mapping, at)
            )


def unused_numbers(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """A column that was passed over for its heading or its size, yet could be one of the others."""
    top, columns = mapping.top, mapping.having("candidate", "judge")
    plain = columns and not any(mapping.columns[at].detail for at in columns)
    numeric = [at for at in free if at in top.numbers and columns]
    highest = max((n or 0 for at in columns for n in top.numbers.get(at, [])), default=0)
    for at in numeric[:MOST_COLUMNS]:
        role, own = mapping.columns[columns[0]].role, list(filter(None, top.numbers[at]))
        if not own or (top.is_serial(at) and BOOKKEEPING.within(top.headings[at] or "#")):
            continue
        if NO_CANDIDATE.within(top.headings[at]):
            suspect = False
        elif role == "judge":
            suspect = max(own) <= highest and not BOOKKEEPING.within(top.headings[at])
        elif not plain:  # Its heading may be the others', with a slip in it.
            share, gaps = orders.fit(top, at, columns)
            suspect = share > 0.75 and gaps > 0 and not BOOKKEEPING.within(top.headings[at])
        elif orders.ordered(top, columns) > 0.5:
            suspect = orders.fit(top, at, columns)[0] > 0.75
        else:
            suspect = max(own) <= max(highest, len(columns) + 1) and len(set(own)) > 1
        if suspect:
            doubt = f"{named(top, at)} is not used, but its numbers are like the others."
            yield ask(doubt, [at], {role: f"it is a {role}"} | OTHER_DATA | as_count(mapping, at))
