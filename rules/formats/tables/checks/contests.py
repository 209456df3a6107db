"""Whether all rows belong in one count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from rules.formats.options import Ambiguous
from rules.formats.tables.cells import NOTHING, word
from rules.formats.tables.checks.common import MOST_COLUMNS, names_within
from rules.formats.tables.headings import Vocabulary
from rules.formats.tables.mapping import UNUSED, Column, TableMapping, ask, named
from rules.formats.text import quoted

_SELECTING = Vocabulary("(contest|election)( name| id)?|(is )?((in)?valid|spoil(t|ed)|void)\\??")
_GROUPING = Vocabulary("contest|election|race|office|position|post|question|category|division")
_IN_EVERY_CONTEST = Vocabulary("over ?vote|write.?ins?|none|blank|ron|re-?open")
_MOST_GROUPS = 50


def several_contests(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """A column may part the rows into contests, or into valid and spoilt papers."""
    top = mapping.top
    filled = [row for row in top.rows if any(row[at] for at in mapping.own)]
    for at in free[:MOST_COLUMNS]:
        groups = defaultdict[str, list[list[str]]](list)
        for row in filled if len(top.words[at]) <= _MOST_GROUPS else ():
            groups[word(row[at])].append(row)
        if len(groups) > 1 and (
            _SELECTING.is_all_of(top.headings[at])
            # Entries have a genre or an author, which parts them too.
            or (
                (_GROUPING.within(top.headings[at]) or not mapping.having("entry"))
                and _have_names_of_their_own(mapping, groups.values())
            )
        ):
            texts = [rows[0][at] for rows in groups.values()]
            meanings = {
                str(Column("only", detail=text)): (
                    f"count only the rows with {quoted(text) if text else 'nothing there'}"
                )
                for text in texts
            }
            doubt = f"{named(top, at)} is not used, but may say which rows belong in this count."
            yield ask(doubt, [at], meanings | {UNUSED: "count all rows together"})


def _have_names_of_their_own(mapping: TableMapping, groups: Iterable[list[list[str]]]) -> bool:
    columns = mapping.having("rank", "ranking", "side", "winner", "loser", "entry")
    seen = set[str]()
    for rows in groups:
        names = names_within({row[at] for row in rows for at in columns}) - NOTHING
        names = set(filterfalse(_IN_EVERY_CONTEST.within, names))
        if len(rows) < 2 or len(names) < 2 or not seen.isdisjoint(names):
            return False
        seen |= names
    return True
