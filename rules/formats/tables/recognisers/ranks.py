"""Tables with a column for each rank, and names in the cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables.cells import word
from rules.formats.tables.headings import (
    JUDGES,
    RANKS,
    SCORES,
    VOTERS,
    RankHeading,
    Vocabulary,
    rank_in,
)
from rules.formats.tables.mapping import Column, TableMapping, as_ranges, ask, named
from rules.formats.tables.recognisers import judges
from rules.formats.tables.top import Top
from rules.limits import MAX_CANDIDATES

_FIRST = Vocabulary("top|favou?rite|best|main|preferred|primary|choice|pick|preference|vote")
_NOT_FIRST = Vocabulary("last|least|worst|next|other|backup")
_NEXT = Vocabulary("(next|last|final|backup) (choice|pick|preference)")
_SECOND = Vocabulary("runner.up")
_LAST = Vocabulary("last")
_NEIGHBOURS = 50


def headed(top: Top) -> Iterator[TableMapping]:
    """Each question whose headings are ranks, however else they differ."""
    ranks = {at: rank for at in range(top.width) if (rank := _rank(top, at))}
    groups: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    seen = Counter[tuple[str, int]]()
    for at, heading in ranks.items():
        seen[heading.rest, heading.rank] += 1  # Two questions may have the very same headings.
        groups[heading.rest, seen[heading.rest, heading.rank]][heading.rank] = at
    unranked = set(range(top.width)).difference(ranks)
    firsts = [
        at
        for at in unranked
        if _FIRST.within(top.headings[at]) and not _NOT_FIRST.within(top.headings[at])
    ]
    for by_rank in _joined(top, list(groups.values()), ranks):
        own = [ranks[at] for at in by_rank.values()]
        if min(by_rank) == 2:
            by_rank |= _top_choice(top, firsts, list(by_rank.values()))
        _add_next_choices(top, unranked, by_rank)
        columns = [by_rank[rank] for rank in sorted(by_rank)]
        over_names = any(top.words[at] and at not in top.numbers for at in columns)
        plain = any(each.worded if over_names else each.plain for each in own)
        highest = max((n or 0 for at in columns for n in top.numbers.get(at, [])), default=0)
        may_be_ranks = not over_names and highest <= len(columns)
        if len(columns) == 1:
            fits = plain and (own[0].rank, own[0].rest) == (1, "") and not top.is_headed_by_data
        else:
            shared = Counter(text for at in columns for text in top.words[at])
            fits = plain or may_be_ranks or max(shared.values(), default=0) > 1
        if fits and not (top.is_headed_by_data and (over_names or columns != sorted(columns))):
            roles = {at: Column("rank", rank + (0 in by_rank)) for rank, at in by_rank.items()}
            sure = len(columns) > 1 and (plain or not may_be_ranks) and not top.is_headed_by_data
            yield TableMapping(top, roles, _title(top, columns, ranks), sure=sure)


def _rank(top: Top, at: int) -> RankHeading | None:
    heading = rank_in(top.headings[at])
    if not heading or heading.rank > MAX_CANDIDATES or any("@" in cell for cell in top.filled[at]):
        return None
    # “Judge 2” and “3 points” are no ranks. Over numbers, nor are “Q1” and “Rank them [Logo 2]”.
    if not heading.worded:
        other = (
            JUDGES.within(heading.rest)
            or VOTERS.is_all_of(heading.rest)
            or SCORES.within(heading.rest)
        )
        return None if other or at in top.numbers else heading
    return heading


def _joined(
    top: Top, groups: list[dict[int, int]], ranks: dict[int, RankHeading]
) -> list[dict[int, int]]:
    """Join each group of columns to a question that lacks its ranks, if it is likely theirs."""
    questions: list[dict[int, int]] = []
    for group in sorted(groups, key=min):
        own = list(group.values())

        def kinship(question: dict[int, int], own: list[int] = own) -> tuple[bool, bool, int]:
            theirs = list(question.values())
            worded = ranks[own[0]].worded and ranks[theirs[0]].worded
            return top.share_names(own, theirs), worded, -abs(theirs[-1] - own[0])

        free = [q for q in questions[-_NEIGHBOURS:] if q.keys().isdisjoint(group)]
        if (nearest := max(free, key=kinship, default=None)) and any(kinship(nearest)[:2]):
            nearest.update(group)
        else:
            questions.append(group)
    return questions


def _top_choice(top: Top, firsts: list[int], later: list[int]) -> dict[int, int]:
    """Where the ranks start at 2, a “Top choice” or a “Favourite” with their names is the first."""
    found = [at for at in firsts if top.share_names([at], later)]
    found = found or [
        at for at in firsts if at == min(later) - 1 and RANKS.within(top.headings[at])
    ]
    return {1: found[0]} if len(found) == 1 else {}


def _add_next_choices(top: Top, unranked: Collection[int], by_rank: dict[int, int]) -> None:
    """A “Next choice” straight after a rank is next. So is a “Last choice”, if one is left."""
    for rank in range(1, max(by_rank) + 1):
        if rank not in by_rank:
            return  # A column past the gap could be the missing rank, and not the next.
        at = by_rank[rank] + 1
        if rank + 1 in by_rank or at not in unranked:
            continue
        if not (_NEXT.within(top.headings[at]) or (rank == 1 and _SECOND.within(top.headings[at]))):
            continue
        names = {name for each in (*by_rank.values(), at) for name in top.words[each]}
        in_turn = not _LAST.within(top.headings[at]) or len(names) == rank + 1
        if in_turn and top.share_names([at], by_rank.values()):
            by_rank[rank + 1] = at


def _title(top: Top, columns: list[int], ranks: dict[int, RankHeading]) -> str:
    """The question, if all the headings have it, as they spell it."""
    before = {top.headings[at].rpartition("[")[0].strip() for at in columns}
    rests = {ranks[at].rest if at in ranks else "" for at in columns}
    if len(before) == 1 and any(before):
        return before.pop()
    pattern = r"[\W_]+".join(map(re.escape, re.sub(r"\bof \d+", "", rests.pop()).split()))
    spelt = None if rests else re.search(pattern, top.headings[columns[0]], re.IGNORECASE)
    return spelt[0] if spelt and len(spelt[0]) > 1 else ""


def unheaded(top: Top) -> Iterator[TableMapping]:
    """Columns that share names, with no header or with headings that give no order."""
    texts = [at for at in range(top.width) if at not in top.numbers and top.words[at]]
    holders = Counter(name for at in texts for name in top.words[at])
    columns = [at for at in texts if any(holders[name] > 1 for name in top.words[at])]
    if not columns:
        return
    if texts == [*columns, columns[-1] + 1] and len(top.words[texts[-1]]) == 1 and not top.start:
        columns = texts  # One name is last on every ballot.
    roles = {at: Column("rank", rank) for rank, at in enumerate(columns, 1)}
    meanings = {"rank": "they hold names, best first from the left"}
    doubt: Ambiguous | None = None
    if top.start:
        meanings["candidate"] = "each is a candidate, and the cells are grades"
        meanings |= judges.meanings(top, columns)
        doubt = ask(f"The header does not say what {named(top, *columns)} hold.", columns, meanings)
    elif any(top.filled[at] for at in range(top.width) if at not in columns) or any(
        sum(texts[word(cell)] for texts in top.words) == 1 for cell in top.rows[0]
    ):
        doubt = ask("There is no header to say what each column holds.", columns, meanings)
    if doubt and texts != columns:
        doubt.choices = {
            **doubt.choices,
            f"{as_ranges(texts)}=rank": f"{named(top, *texts)} all hold names, best first",
        }
    yield TableMapping(top, roles, sure=False, doubt=doubt)
