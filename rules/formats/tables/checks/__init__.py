"""Holding a mapping against the table's first rows. Each check asks where the two may disagree.

Nothing is asked about a column whose role the user has given.
"""

from collections.abc import Collection

from rules.formats.options import ReadOptions
from rules.formats.tables.body import StatedRows
from rules.formats.tables.checks import contests, counts, direction, grids, header, names
from rules.formats.tables.mapping import TableMapping


def check(mapping: TableMapping, options: ReadOptions, others: Collection[int]) -> None:
    """Raise the first question. The columns in `others` belong to other ranking questions."""
    top = mapping.top
    free = [at for at in mapping.unaccounted() if at not in others and top.words[at]]
    free = [at for at in free if at < top.headed_width]  # `Body` asks about any past that.
    for doubts in (
        header.ballots_in_header(mapping) if options.header_rows is None else (),
        header.header_among_ballots(mapping, StatedRows(options)),
        direction.turned_over(mapping) if not options.format else (),
        names.unused_verdict(mapping, free),
        names.unused_names(mapping, free),
        names.first_rank_missing(mapping),
        names.other_names(mapping),
        names.figures_for_names(mapping),
        grids.unused_grades(mapping, free),
        grids.names_beside(mapping, free),
        grids.strays(mapping),
        grids.unranked_at_the_edge(mapping, free),
        grids.unused_numbers(mapping, free),
        counts.unused_counts(mapping, free),
        counts.counts_in_headings(mapping),
        contests.several_contests(mapping, free),
        direction.backwards(mapping) if not options.first else (),
    ):
        for doubt in doubts:
            raise doubt
