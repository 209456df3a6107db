"""Whether the columns of names are the right ones, and all of them."""

from collections import Counter
from collections.abc import Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables.checks.common import OTHER_DATA, candidates_in
from rules.formats.tables.headings import BOOKKEEPING, ENTRIES, RANKS, VERDICTS, Vocabulary, rank_in
from rules.formats.tables.mapping import UNUSED, TableMapping, as_ranges, ask, named
from rules.formats.tables.top import Top
from rules.formats.tables.verdicts import FIRST, SECOND, TIE, side_named

_ABOUT_THE_VOTER = Vocabulary("name|voter|judge")
_LAST = Vocabulary("last|least|worst|backup|runner|next")
_REASONS = Vocabulary("why|reasons?|comments?|explain")


def unused_verdict(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top, ranks = mapping.top, mapping.having("rank")
    for at in free if len(ranks) == 2 else ():
        third = any(row[at] not in (row[c] for c in ranks) for row in top.rows) and top.share_names(
            [at], ranks
        )
        if not third and (VERDICTS.is_all_of(top.headings[at]) or _names_sides(top, at, ranks)):
            doubt = f"{named(top, at)} is not used, but may say which of {named(top, *ranks)} won."
            question = ask(doubt, [at], OTHER_DATA)
            question.choices = {f"{as_ranges(ranks)}=side": "it does", **question.choices}
            yield question


def _names_sides(top: Top, at: int, sides: list[int]) -> bool:
    """Whether a column holds only words for the two sides, such as A and B, or for a tie."""
    if BOOKKEEPING.within(top.headings[at]) or not top.numbers.keys().isdisjoint([at, *sides]):
        return False
    headings = [top.headings[side] for side in sides]
    return {side_named(text, headings) for text in top.words[at]} - {TIE} == {FIRST, SECOND}


def unused_names(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top, names, columns = mapping.top, candidates_in(mapping), mapping.having("rank")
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
            meanings = {f"rank:{rank}": f"it holds rank {rank}" for rank in open_ranks} | OTHER_DATA
            doubt = ask(
                f"{named(top, at)} is not used, but may hold candidates' names.", [at], meanings
            )
            if 1 in ranks and at < min(columns):  # “Reserve 1” comes after a first choice.
                in_order = ",".join(str(each + 1) for each in (at, *columns))
                doubt.choices = {f"{in_order}=rank": "it comes before the others", **doubt.choices}
            yield doubt


def first_rank_missing(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, ranks = mapping.top, mapping.having("rank", "tick")
    if ranks and (lowest := mapping.columns[ranks[0]]).rank > 1 and ranks[0] not in mapping.given:
        texts = [at for at in mapping.unaccounted() if top.words[at] and lowest.role == "rank"]
        nearest = sorted(texts, key=lambda at: abs(at - ranks[0]))[:3]
        choices = {f"{at + 1}=rank:1": f"it is {named(top, at)}" for at in nearest}
        choices[f"{ranks[0] + 1}={lowest}"] = "the table has no first rank"
        yield Ambiguous("No column is headed as the first rank.", "columns", choices)


def other_names(mapping: TableMapping) -> Iterator[Ambiguous]:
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


def figures_for_names(mapping: TableMapping) -> Iterator[Ambiguous]:
    """Candidates may be numbered, but then the same numbers come again and again."""
    top, ranks = mapping.top, mapping.having("rank")
    if ranks and mapping.given.isdisjoint(ranks) and all(at in top.numbers for at in ranks):
        uses = Counter(text for at in ranks for text in top.words[at].elements())
        entries = any(ENTRIES.within(top.headings[at]) for at in mapping.unaccounted())
        if entries or (uses.total() > 4 and len(uses) > 0.7 * uses.total()):
            doubt = f"The numbers in {named(top, *ranks)} may be totals or judges' ranks."
            yield ask(doubt, ranks, {"rank": "each is a candidate's number"})
