"""What several checks need."""

import re
from dataclasses import replace

from rules.formats.tables.cells import word
from rules.formats.tables.layouts import layout_of
from rules.formats.tables.mapping import UNUSED, Column, TableMapping

OTHER_DATA = {UNUSED: "it is other data"}
ANY_SEPARATOR = "[;<>=,|]"
MOST_COLUMNS = 200


def candidates_in(mapping: TableMapping) -> set[str]:
    """The candidates, as far as the first rows show them."""
    words = mapping.top.words
    names = {word(mapping.name_of(at)) for at in mapping.having("candidate", "tick")}
    for at in mapping.having("rank", "side", "winner", "loser", "entry"):
        names.update(words[at])
    for at in mapping.having("ranking"):
        names.update(word(name) for text in words[at] for name in re.split(ANY_SEPARATOR, text))
    return names


def as_count(mapping: TableMapping, at: int) -> dict[str, str]:
    """The choice of making a column the count, if the layout has room for one."""
    counted = replace(mapping, columns={**mapping.columns, at: Column("count")})
    fits = layout_of(counted) not in (None, "by-entry")
    return {"count": "it is each row's number of ballots"} if fits else {}
