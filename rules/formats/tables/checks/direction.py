"""Whether rankings run across or down, and from the best or from the worst."""

from collections.abc import Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables.cells import word
from rules.formats.tables.headings import WORST_FIRST, Vocabulary, rank_in
from rules.formats.tables.lists import separator_of
from rules.formats.tables.mapping import TableMapping, ask, named
from rules.formats.tables.recognisers import judges

_BEST = Vocabulary(r"best|most|top|[2-9] ?= ?(worst|least)|to (the )?(worst|least)|last")
_WORST = Vocabulary("worst|(?<!at )least")
_LOSERS = Vocabulary(
    "loser|losing|lost|worse|worst|least|less|defeated|eliminated|rejected"
    "|not (chosen|preferred|selected)"
)


def turned_over(mapping: TableMapping) -> Iterator[Ambiguous]:
    """No name repeats down a column, and something says that each column is a ranking."""
    top, ranks = mapping.top, mapping.having("rank")
    if not ranks or mapping.given.intersection(ranks) or len(top.rows) < 2:
        return
    if any(len(top.words[at]) < top.words[at].total() for at in ranks):
        return
    columns = ranks + [at for at in mapping.unaccounted() if top.share_names([at], ranks)]
    rows = ([word(row[at]) for at in ranks if row[at]] for row in top.rows)
    repeat_along = 2 * sum(len(set(row)) < len(row) for row in rows) > len(top.rows) > 2
    are_full = all(len(top.words[at]) == len(top.rows) for at in ranks)
    side = (rank_in(row[0]) for row in top.rows)
    ranks_at_the_side = all(
        rank and rank.plain and rank.rank == n for n, rank in enumerate(side, 1)
    )
    if (repeat_along and are_full) or ranks_at_the_side or judges.may_be_counts(top, columns):
        yield ask(
            "Rankings seem to run down the columns, so the table may be turned.",
            columns,
            judges.meanings(top, columns)
            | {"rank": "each row is a ranking, best first from the left"},
        )


def backwards(mapping: TableMapping) -> Iterator[Ambiguous]:
    """A heading, or `<` between names, may say that the worst is named first or as the verdict."""
    top = mapping.top
    for at in mapping.having("verdict"):
        if _LOSERS.within(top.headings[at]):
            choices = {"best": "it names the winner", "worst": "it names the loser"}
            yield Ambiguous(f"The verdict in {named(top, at)} may be the loser.", "first", choices)
    for at in mapping.having("rank", "tick", "ranking")[:1]:
        heading = top.headings[at]
        only_worst = _WORST.within(heading) and not _BEST.within(heading)
        column = mapping.columns[at]
        between = column.role == "ranking" and (column.detail or separator_of(top.filled[at]))
        if WORST_FIRST.within(heading) or only_worst or between == "<":
            doubt = f"Going by {named(top, at)}, the rankings may start with the worst."
            choices = {"best": "the best comes first", "worst": "the worst comes first"}
            yield Ambiguous(doubt, "first", choices)
