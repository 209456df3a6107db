"""Proposing mappings for a table of ballots. Nothing here reads a ballot."""

from dataclasses import replace

from rules import limits
from rules.formats.options import ReadOptions
from rules.formats.sheets import Sheet
from rules.formats.tables import top as tops
from rules.formats.tables.headings import COUNTS, JUDGES, VERDICTS, VOTERS
from rules.formats.tables.layouts import layout_of
from rules.formats.tables.mapping import Column, TableMapping
from rules.formats.tables.recognisers import grids, judges, ours, pairs, rankings, ranks

RECOGNISERS = (
    # One that is sure of some columns takes them from those after it.
    ours.tables,
    pairs.logs,
    grids.ticks,
    judges.in_rows,
    ranks.headed,
    rankings.in_one_cell,
    grids.of_candidates,
)


def proposals(sheet: Sheet, options: ReadOptions) -> list[TableMapping]:
    """A mapping for each ranking question under the first header that has any."""
    unsure: list[TableMapping] = []
    passed_header = False
    for top in tops.possible(sheet, options):
        found: list[TableMapping] = []
        for recognise in RECOGNISERS if top.start else ():
            taken = {at for each in found if each.sure for at in (*each.columns, *each.given)}
            new = [each for each in recognise(top) if taken.isdisjoint(each.columns)]
            found += [each for each in new if options.format in (None, layout_of(each))]
            limits.check_questions(len(found))
        if passed_header and top.is_headed_by_data:
            found = [each for each in found if each.sure]
        passed_header |= top.reaches_across
        if any(each.sure or top.reaches_across for each in found):
            return found
        unsure = unsure or found
        if top.is_headed_by_data:
            break
    found = unsure or list(ranks.unheaded(tops.likeliest(sheet, options)))
    return [each for each in found if options.format in (None, layout_of(each))]


def with_extras(mapping: TableMapping) -> TableMapping:
    """Add a column of counts, of judges or of verdicts, where the layout has a place for it."""
    top, is_log = mapping.top, layout_of(mapping) == "pairwise"
    free = set(mapping.unaccounted())
    for at, heading in enumerate(top.headings):
        is_voter = JUDGES.within(heading) or (is_log and VOTERS.within(heading))
        role = "count" if COUNTS.is_all_of(heading) else "voter" if is_voter else None
        if VERDICTS.is_all_of(heading) and not layout_of(mapping):
            role = "verdict"
        if role and top.filled[at] and at in free and not mapping.having(role):
            more = replace(mapping, columns={**mapping.columns, at: Column(role)})
            mapping = more if layout_of(more) else mapping
    return mapping
