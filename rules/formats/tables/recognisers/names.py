"""Tables whose cells hold names: a column for each rank, or a whole ranking in one cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from rules.formats.options import Ambiguous
from rules.formats.tables import headings
from rules.formats.tables.cells import NOTHING, is_number, word
from rules.formats.tables.headings import (
    BOOKKEEPING,
    JUDGES,
    RANKS,
    VOTERS,
    RankHeading,
    Vocabulary,
)
from rules.formats.tables.lists import SEPARATORS, listed_in
from rules.formats.tables.mapping import Column, TableMapping, as_ranges, ask, named
from rules.formats.tables.top import Top

_FIRST = Vocabulary("top|favou?rite|best|main|preferred|primary|choice|pick|preference|vote")
_NOT_FIRST = Vocabulary("last|least|worst|next|other|backup")
_ROWS = 100


def ranks(top: Top) -> Iterator[TableMapping]:
    """Each question whose headings are ranks, however else they differ."""
    headed = {at: rank for at in range(top.width) if (rank := _rank(top, at))}
    groups: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    seen = Counter[tuple[str, int]]()
    for at, heading in headed.items():
        seen[heading.rest, heading.rank] += 1  # Two questions may have the very same headings.
        groups[heading.rest, seen[heading.rest, heading.rank]][heading.rank] = at
    for by_rank in _joined(top, list(groups.values()), headed):
        _add_first(top, by_rank, headed)
        columns = [by_rank[rank] for rank in sorted(by_rank)]
        plain = any(headed[at].plain for at in columns if at in headed)
        numeric = all(
            max(filter(None, top.numbers[at]), default=0) <= len(columns)
            if at in top.numbers
            else not top.words[at]
            for at in columns
        )
        shared = any(top.share_names([at], set(columns) - {at}) for at in columns)
        lone = len(columns) == 1 and not (plain and by_rank.keys() == {1})
        if (
            lone
            or not (plain or shared or numeric)
            or (top.is_headed_by_data and columns != sorted(columns))
        ):
            continue
        first = 0 not in by_rank
        roles = {at: Column("rank", rank + (not first)) for rank, at in by_rank.items()}
        sure = len(columns) > 1 and (plain or not numeric) and not top.is_headed_by_data
        if sure or len(columns) > 1 or not headed[columns[0]].rest:
            yield TableMapping(top, roles, _title(top, columns, headed), sure=sure)


def _rank(top: Top, at: int) -> RankHeading | None:
    heading, cells = headings.rank_in(top.headings[at]), top.filled[at]
    if not heading or any("@" in c for c in cells):
        return None
    if not heading.plain and (JUDGES.within(heading.rest) or VOTERS.is_all_of(heading.rest)):
        return None
    # Over numbers, “Q1” or “Team 2” is a candidate.
    bare = not heading.rest or re.search(r"\[\d+\]$", top.headings[at])
    return heading if at not in top.numbers or bare or RANKS.within(top.headings[at]) else None


def _joined(
    top: Top, groups: list[dict[int, int]], headed: dict[int, RankHeading]
) -> list[dict[int, int]]:
    """Join each group of columns to one that lacks its ranks and goes on where it stops."""
    questions: list[dict[int, int]] = []
    for group in sorted(groups, key=min):
        own = list(group.values())
        plain = headed[own[0]].plain

        def kinship(question: dict[int, int], own: list[int] = own) -> tuple[bool, int]:
            apart = min(abs(at - own[0]) for at in question.values())
            return top.share_names(own, list(question.values())), -apart

        free = [question for question in questions if question.keys().isdisjoint(group)]
        free = [q for q in free if kinship(q)[0] or (plain and headed[min(q.values())].plain)]
        if free:
            max(free, key=kinship).update(group)
        else:
            questions.append(group)
    return questions


def _add_first(top: Top, by_rank: dict[int, int], headed: dict[int, RankHeading]) -> None:
    """Where the ranks start at 2, a “Top choice” that holds the same names is the first."""
    firsts = [
        at
        for at, heading in enumerate(top.headings if min(by_rank) == 2 else [])
        if at not in headed and _FIRST.within(heading) and not _NOT_FIRST.within(heading)
        if top.share_names([at], list(by_rank.values()))
    ]
    if len(firsts) == 1:
        by_rank[1] = firsts[0]


def _title(top: Top, columns: list[int], headed: dict[int, RankHeading]) -> str:
    """The question, if all the headings have it, as they spell it."""
    before = {top.headings[at].rpartition("[")[0].strip() for at in columns}
    rests = {headed[at].rest if at in headed else "" for at in columns}
    if len(before) == 1 and any(before):
        return before.pop()
    pattern = r"[\W_]+".join(map(re.escape, re.sub(r"\bof \d+", "", rests.pop()).split()))
    spelt = None if rests else re.search(pattern, top.headings[columns[0]], re.IGNORECASE)
    return spelt[0] if spelt and len(spelt[0]) > 1 else ""


def rankings(top: Top) -> Iterator[TableMapping]:
    """Each column whose cells list the same few names."""
    for at, heading in enumerate([] if top.starts_with_headings else top.headings):
        cells = [cell for cell in top.filled[at][:_ROWS] if word(cell) not in NOTHING]
        if not heading or not cells or at in top.numbers or any("@" in cell for cell in cells):
            continue
        for separator in SEPARATORS:
            lists = [
                [word(n) for place in listed_in(c, separator) for n in place if n] for c in cells
            ]
            uses = Counter(name for names in lists for name in set(names))
            closed = separator == ";" and all(cell.endswith(";") for cell in cells if ";" in cell)
            several = [names for names in lists if names[1:]]
            if not several or (4 * len(several) < len(cells) and not closed):
                continue
            recurring = 2 * len(uses) <= uses.total() + 2 and any(uses[n] > 1 for n in several[0])
            stray = any(word(name) in uses for p in listed_in(heading, separator) for name in p)
            if stray or not (recurring or (closed and not BOOKKEEPING.within(heading))):
                break
            # Tick boxes and addresses always list their parts in one order. Rankings do not.
            before = {pair for names in lists for pair in combinations(names[:20], 2)}
            varies = any(pair[::-1] in before for pair in before if pair[0] != pair[1])
            wordy = separator == "space" and any(map(is_number, uses)) != all(map(is_number, uses))
            whole = all(len(names) == len(uses) for names in lists)
            sure = not wordy and (varies or separator == ">" or (closed and whole))
            if sure or (separator in ";," and not BOOKKEEPING.within(heading)):
                doubt = ask(
                    f"{named(top, at)} always lists its names in one order, so they may be ticked "
                    "boxes and no ranking.",
                    [at],
                    {"ranking": "each cell is a ranking, best first"},
                )
                roles = {at: Column("ranking", detail=separator)}
                yield TableMapping(top, roles, heading, sure=sure, doubt=None if sure else doubt)
            break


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
        meanings["judge"] = "each is one voter's ranking, best first from the top"
        doubt = ask(f"The headings do not say what {named(top, *columns)} hold.", columns, meanings)
    elif any(top.filled[at] for at in range(top.width) if at not in columns) or any(
        sum(texts[word(cell)] for texts in top.words) == 1 for cell in top.rows[0]
    ):
        doubt = ask("There is no header to say what each column holds.", columns, meanings)
    if doubt and texts != columns:
        doubt.choices = {
            **doubt.choices,
            f"{as_ranges(texts)}=rank": "all the text is names, best first",
        }
    yield TableMapping(top, roles, sure=False, doubt=doubt)
