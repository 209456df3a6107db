"""Holding a mapping against the table's first rows. Each check asks where the two may disagree.

Nothing is asked about a column whose role the user has given.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from rules.formats.options import Ambiguous, ReadOptions
from rules.formats.tables import orders
from rules.formats.tables.body import StatedRows, ask_about_row
from rules.formats.tables.cells import TICKS, is_number, word
from rules.formats.tables.headings import (
    BOOKKEEPING,
    ENTRIES,
    MAYBE_COUNTS,
    NO_CANDIDATE,
    RANKS,
    VERDICTS,
    Vocabulary,
    rank_in,
)
from rules.formats.tables.layouts import layout_of
from rules.formats.tables.mapping import UNUSED, Column, TableMapping, as_ranges, ask, named

_OTHER = {UNUSED: "it is other data"}
_ABOUT_THE_VOTER = Vocabulary("name|voter|judge")
_SUMS = Vocabulary("total|sum|size|^(number|num|no|#|points)$")
_LAST = Vocabulary("last|least|worst|backup|runner|next")
_REASONS = Vocabulary("why|reasons?|comments?|explain")
_MOST_COLUMNS = 200


def check(mapping: TableMapping, options: ReadOptions, others: Collection[int]) -> None:
    """Raise the first question. The columns in `others` belong to other ranking questions."""
    top = mapping.top
    free = [at for at in mapping.unaccounted() if at not in others and top.words[at]]
    free = [at for at in free if at < top.headed_width]  # `Body` asks about any past that.
    for doubts in (
        _ballots_in_header(mapping) if options.header_rows is None else (),
        _header_among_ballots(mapping, StatedRows(options)),
        _turned_over(mapping) if not options.format else (),
        _unused_verdict(mapping, free),
        _unused_names(mapping, free),
        _first_rank_missing(mapping),
        _other_names(mapping),
        _figures_for_names(mapping),
        _unused_grades(mapping, free),
        _strays(mapping),
        _unranked_at_the_edge(mapping, free),
        _unused_numbers(mapping, free),
        _unused_counts(mapping, free),
    ):
        for doubt in doubts:
            raise doubt


def _names(mapping: TableMapping) -> set[str]:
    """The candidates, as far as the first rows show them."""
    words = mapping.top.words
    names = {word(mapping.name_of(at)) for at in mapping.having("candidate", "tick")}
    for at in mapping.having("rank", "side", "winner", "loser", "entry"):
        names.update(words[at])
    for at in mapping.having("ranking"):
        names.update(word(name) for text in words[at] for name in re.split("[;>=,|]", text))
    return names


def _ballots_in_header(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, names = mapping.top, _names(mapping)
    again = [word(h) in top.words[at] for at, h in enumerate(top.headings) if at not in top.numbers]
    if any(again) and top.is_headed_by_data:
        choices = {"0": "there is no header", str(top.header_rows): "it holds headings"}
        yield Ambiguous(
            "This row is taken as the header, but looks like a ballot.", "header_rows", choices
        )
    for line, cells in top.sheet.sample[: max(0, top.start - 1)]:
        used = [(at, cells[at]) for at in mapping.columns if at < len(cells) and cells[at]]
        alike = [is_number(c) if at in top.numbers else word(c) in names for at, c in used]
        if sum(alike) > 1 and all(alike):
            choices = {str(top.header_rows): "the rows down to there are no ballots"}
            choices["0"] = "there is no header"
            doubt = (
                f"This row is above the header in line {top.header_rows}, but looks like a ballot."
            )
            yield Ambiguous(doubt, "header_rows", choices, line=line)


def _header_among_ballots(mapping: TableMapping, stated: StatedRows) -> Iterator[Ambiguous]:
    """Sorting can move a header down, and joining two files can bring in another."""
    top, ranks = mapping.top, mapping.having("rank")
    texts = (text for at in ranks if at not in top.numbers for text in top.words[at])
    headings = {t for t in texts if RANKS.within(t) and (rank := rank_in(t)) and rank.plain}
    for line, cells in top.sheet.sample[top.start :] if len(headings) > 1 else ():
        own = [word(cells[at]) for at in ranks if at < len(cells)]
        if (
            cells not in top.head
            and own[1:]
            and headings.issuperset(own)
            and stated.uses(line) is None
        ):
            yield ask_about_row("This row looks like a header.", line)


def _turned_over(mapping: TableMapping) -> Iterator[Ambiguous]:
    """Names that repeat along the rows, and never down a column."""
    top, ranks = mapping.top, mapping.having("rank")
    if mapping.given.isdisjoint(ranks) and len(top.rows) > 2:
        rows = ([word(row[at]) for at in ranks if row[at]] for row in top.rows)
        once = all(len(top.words[at]) == len(top.rows) for at in ranks)
        if once and 2 * sum(len(set(row)) < len(row) for row in rows) > len(top.rows):
            yield ask(
                "Names repeat along the rows and not down the columns, so the table may be turned.",
                ranks,
                {"judge": "each column is one voter's ranking", "rank": "each row is a ranking"},
            )


def _unused_verdict(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top, ranks = mapping.top, mapping.having("rank")
    for at in free if len(ranks) == 2 else ():
        third = any(row[at] not in (row[c] for c in ranks) for row in top.rows) and top.share_names(
            [at], ranks
        )
        if VERDICTS.is_all_of(top.headings[at]) and not third:
            doubt = f"{named(top, at)} is not used, but may say which of {named(top, *ranks)} won."
            question = ask(doubt, [at], _OTHER)
            question.choices = {f"{as_ranges(ranks)}=side": "it does", **question.choices}
            yield question


def _unused_names(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top, names, columns = mapping.top, _names(mapping), mapping.having("rank")
    ranks = {mapping.columns[at].rank for at in columns}
    open_ranks = sorted(set(range(1, max(ranks, default=-1) + 2)) - ranks)[:3]
    for at in free:
        heading, texts = top.headings[at], top.words[at]
        about_voter = _ABOUT_THE_VOTER.within(heading) and not RANKS.within(heading)
        if about_voter or (at in top.numbers and BOOKKEEPING.within(heading)):
            continue
        known = 3 * sum(times for text, times in texts.items() if text in names) >= texts.total()
        rank = (
            rank_in(heading)
            if ranks and not (at in top.numbers or _REASONS.within(heading))
            else None
        )
        headed = rank and (
            rank.worded or (rank.rank in open_ranks and not BOOKKEEPING.within(heading.rstrip("?")))
        )
        if known or headed or (ranks and RANKS.within(heading) and _LAST.within(heading)):
            meanings = {f"rank:{rank}": f"it holds rank {rank}" for rank in open_ranks} | _OTHER
            doubt = ask(
                f"{named(top, at)} is not used, but may hold candidates' names.", [at], meanings
            )
            if 1 in ranks and at < min(columns):  # “Reserve 1” comes after a first choice.
                in_order = ",".join(str(each + 1) for each in (at, *columns))
                doubt.choices = {f"{in_order}=rank": "it comes before the others", **doubt.choices}
            yield doubt


def _first_rank_missing(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, ranks = mapping.top, mapping.having("rank", "tick")
    if ranks and (lowest := mapping.columns[ranks[0]]).rank > 1 and ranks[0] not in mapping.given:
        texts = [at for at in mapping.unaccounted() if top.words[at] and lowest.role == "rank"]
        nearest = sorted(texts, key=lambda at: abs(at - ranks[0]))[:3]
        choices = {f"{at + 1}=rank:1": f"it is {named(top, at)}" for at in nearest}
        choices[f"{ranks[0] + 1}={lowest}"] = "the table has no first rank"
        yield Ambiguous("No column is headed as the first rank.", "columns", choices)


def _other_names(mapping: TableMapping) -> Iterator[Ambiguous]:
    """Columns that are only numbered, as “Q1” and “Q2” are, must be linked by their names."""
    top, ranks = mapping.top, mapping.having("rank")
    linked, rest = ranks[:1], [at for at in ranks[1:] if len(top.words[at]) > 1]
    names = {name for at in linked for name in top.words[at]}
    while more := [at for at in rest if not names.isdisjoint(top.words[at])]:
        linked, rest = linked + more, sorted(set(rest).difference(more))
        names.update(*(top.words[at] for at in more))
    rest = [at for at in rest if (rank := rank_in(top.headings[at])) and not rank.worded]
    if linked[1:] and rest and mapping.given.isdisjoint(rest):
        doubt = f"None of the names in {named(top, *linked)} is in {named(top, *rest)}."
        yield ask(doubt, rest, {UNUSED: "that is other data", "rank": "those are later ranks"})


def _figures_for_names(mapping: TableMapping) -> Iterator[Ambiguous]:
    """Candidates may be numbered, but then the same numbers come again and again."""
    top, ranks = mapping.top, mapping.having("rank")
    if ranks and mapping.given.isdisjoint(ranks) and all(at in top.numbers for at in ranks):
        uses = Counter(text for at in ranks for text in top.words[at].elements())
        entries = any(ENTRIES.within(top.headings[at]) for at in mapping.unaccounted())
        if entries or (uses.total() > 4 and len(uses) > 0.7 * uses.total()):
            doubt = f"The numbers in {named(top, *ranks)} may be totals or judges' ranks."
            yield ask(doubt, ranks, {"rank": "each is a candidate's number"})


def _unused_grades(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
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


def _unranked_at_the_edge(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """In a form with other questions, an empty column may be one that nobody answered."""
    top, columns = mapping.top, mapping.having("candidate")
    for at in columns[:1] + columns[-1:] if free else ():
        if not (top.filled[at] or mapping.columns[at].detail or at in mapping.given):
            meanings = {"candidate": "it is a candidate whom nobody ranked"} | _OTHER
            yield ask(f"{named(top, at)} is empty, and may be no candidate.", [at], meanings)


def _strays(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, columns = mapping.top, mapping.having("candidate")
    for at in orders.strays(top, columns) if not mapping.best else ():
        if at not in mapping.given and not mapping.columns[at].detail:
            doubt = f"the numbers in {named(top, at)} do not fit among the ranks beside them."
            yield ask(
                doubt, [at], _OTHER | {"candidate": "it is a candidate"} | _count(mapping, at)
            )


def _unused_numbers(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    """A column that was passed over for its heading or its size, yet could be one of the others."""
    top, columns = mapping.top, mapping.having("candidate", "judge")
    plain = columns and not any(mapping.columns[at].detail for at in columns)
    numeric = [at for at in free if at in top.numbers and columns]
    highest = max((n or 0 for at in columns for n in top.numbers.get(at, [])), default=0)
    for at in numeric[:_MOST_COLUMNS]:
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
            yield ask(doubt, [at], {role: f"it is a {role}"} | _OTHER | _count(mapping, at))


def _unused_counts(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top = mapping.top
    for at in free:
        heading = top.headings[at]
        values = [n for n in top.numbers.get(at, []) if n is not None]
        if not values or set(values) <= {0, 1} or not _count(mapping, at):
            continue
        if NO_CANDIDATE.within(heading):
            continue
        if not MAYBE_COUNTS.within(heading):
            sums = _SUMS.within(heading) and not _is_row_sum(mapping, at)
            if (BOOKKEEPING.within(heading) and not sums) or top.is_serial(at):
                continue
            whole = len(values) == len(top.rows) and not any(n % 1 for n in values)
            if not whole or len(set(values)) == 1 or _is_log_of_single_votes(mapping):
                continue
        doubt = f"{named(top, at)} is not used, but may say how many ballots each row stands for."
        yield ask(doubt, [at], _count(mapping, at) | _OTHER)


def _count(mapping: TableMapping, at: int) -> dict[str, str]:
    """The choice of making a column the count, if the layout has room for one."""
    counted = replace(mapping, columns={**mapping.columns, at: Column("count")})
    fits = layout_of(counted) not in (None, "by-entry")
    return {"count": "it is each row's number of ballots"} if fits else {}


def _is_row_sum(mapping: TableMapping, at: int) -> bool:
    rows = orders.in_rows(mapping.top, [at, *mapping.having("candidate")])
    return all(abs(2 * row.get(at, 0) - sum(row.values())) < 1e-6 for row in rows)


def _is_log_of_single_votes(mapping: TableMapping) -> bool:
    """A table of totals would have each result once, and would not say who voted."""
    rows = {tuple(row[at] for at in mapping.columns) for row in mapping.top.rows}
    single = len(rows) < len(mapping.top.rows) or mapping.having("voter")
    return layout_of(mapping) == "pairwise" and bool(single)
