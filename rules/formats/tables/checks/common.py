"""What several checks need."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rules.formats.tables.cells import word
from rules.formats.tables.layouts import layout_of
from rules.formats.tables.mapping import UNUSED, Column, TableMapping

OTHER_DATA = {UNUSED: "it is other data"}
MOST_COLUMNS = 200


def names_within(cells: Iterable[str]) -> set[str]:
    """The names that cells list, whatever parts them."""
    return {word(name) for cell in cells for name in re.split("[;<>=,|]", cell)}


def candidates_in(mapping: TableMapping) -> set[str]:
    """The candidates, as far as the first rows show them."""
    words = mapping.top.words
    names = {word(mapping.name_of(at)) for at in mapping.having("candidate", "tick")}
    for at in mapping.having("rank", "side", "winner", "loser", "entry"):
        names.update(words[at])
    for at in mapping.having("ranking"):
        names.update(names_within(words[at]))
    return names


def as_count(mapping: TableMapping, at: int) -> dict[str, str]:
    """The choice of making a column the count, if the layout has room for one."""
    counted = replace(mapping, columns={**mapping.columns, at: Column("count")})
    fits = layout_of(counted) not in (None, "by-entry")
    return {"count": "it is each row's number of ballots"} if fits else {}
