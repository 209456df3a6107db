"""Logs of comparisons: a winner and a loser, or two sides and what says which of them won."""

import re
from collections.abc import Iterator
from itertools import combinations

from rules.formats.options import Ambiguous
from rules.formats.tables import verdicts
from rules.formats.tables.cells import TICKS, word
from rules.formats.tables.headings import RANKS, VERDICTS, Vocabulary, is_other_data, rank_in
from rules.formats.tables.mapping import Column, TableMapping, as_ranges, named
from rules.formats.tables.top import Top

_WINNERS = Vocabulary("winner|winning|wins?|won|chosen|preferred|selected|better")
_LOSERS = Vocabulary("loser|losing|lost|rejected|worse|defeated")
_POINTS = Vocabulary("scores?|goals|points|pts")
_CODE = re.compile(r"-?[012]|0[.,]5|[a-z]")
_THIRD = {"a": "c", "1": "3", "0": "2", "first": "third", "one": "three"}
_TICKED = {side: box for box, side in verdicts.TICKED.items()}
_ROWS, _COLUMNS = 100, 200


def logs(top: Top) -> Iterator[TableMapping]:
    """The likeliest reading of a table as a log, if there is one."""
    if top.width > _COLUMNS:
        return
    headed = _headed_sides(top)
    names = [pair for pair in headed if not _POINTS.within(top.headings[pair[0]])]
    for sides in [*names, *_sides_of_winner(top), *_sides_by_verdict(top)]:
        roles = {at: Column("side", rank) for rank, at in enumerate(sides, 1)}
        ticks = _ticks(top, sides)
        verdict = max(_verdicts(top, sides), default=None)
        points = [pair for pair in headed if pair not in names and pair[0] in top.numbers]
        boxes = {column.detail: top.headings[at] for at, column in ticks.items()}
        boxes.pop("tie", "")
        if len(boxes) == 2 or any(map(_WINNERS.within, boxes.values())):
            yield TableMapping(top, roles | ticks)
        elif verdict and (verdict[0] or not points):
            sure, _, at = verdict
            doubt = Ambiguous(
                f"Which of {named(top, *sides)} won may be in {named(top, at)}.",
                "columns",
                {
                    f"{at + 1}=verdict": "it says which side won",
                    f"{as_ranges(sides)}=rank": "those two are a first and a second choice",
                },
            )
            yield TableMapping(top, roles | {at: Column("verdict")}, doubt=None if sure else doubt)
        elif points:
            numbers = {at: Column("number", rank) for rank, at in enumerate(points[0], 1)}
            yield TableMapping(top, roles | numbers, best="highest")
        else:
            continue
        return
    winners, losers = (
        sorted(
            (at for at, h in enumerate(top.headings) if v.within(h)), key=top.numbers.__contains__
        )
        for v in (_WINNERS, _LOSERS)
    )
    if winners and losers and winners[0] != losers[0]:
        ties = {
            at: Column("verdict", detail="tie") for at in range(top.width) if _marks_ties(top, at)
        }
        yield TableMapping(top, {winners[0]: Column("winner"), losers[0]: Column("loser")} | ties)


def _marks_ties(top: Top, at: int) -> bool:
    """Whether a column beside a winner and a loser says which rows were ties after all."""
    heading, texts = top.headings[at], top.words[at]
    ticked = verdicts.is_tie(heading) and TICKS.keys() >= set(texts)
    return ticked or (
        VERDICTS.is_all_of(heading)
        and not _WINNERS.within(heading)
        and any(map(verdicts.is_tie, texts))
    )


def _headed_sides(top: Top) -> list[tuple[int, int]]:
    """Columns whose headings differ only as `model_a` and `model_b` do, the likeliest first."""
    at = {tuple(verdicts.pieces(heading)): column for column, heading in enumerate(top.headings)}
    found = []
    for words, column in at.items():
        for first, second in verdicts.SIDES if not _is_rank(top.headings[column]) else ():
            other, third, before = (
                at.get(tuple(new if each == first else each for each in words))
                for new in (second, _THIRD.get(first, ""), "0")
            )
            numbered_on = third is not None or (first == "1" and before is not None)
            if first in words and other is not None and not numbered_on:
                found.append((column, other))
    ticked = (pair for pair in found if TICKS.keys() >= set(top.words[pair[0]]))
    ticked_only = {pair for pair in ticked if not _POINTS.within(top.headings[pair[0]])}
    found = [pair for pair in found if pair not in ticked_only]
    return sorted(found, key=lambda pair: (pair[0] in top.numbers, _longest(top, pair[0]) > 60))


def _is_rank(heading: str) -> bool:
    rank = rank_in(heading)
    return bool(rank and rank.plain and RANKS.within(heading))


def _longest(top: Top, at: int) -> int:
    return max(map(len, top.words[at]), default=0)


def _sides_of_winner(top: Top) -> Iterator[tuple[int, int]]:
    """Two columns, however headed, such that each row's winner is in one of them."""
    for winner in (at for at, heading in enumerate(top.headings) if VERDICTS.is_all_of(heading)):
        rows = [row for row in top.rows[:_ROWS] if not verdicts.is_tie(row[winner])]
        holders = [
            at
            for at, heading in enumerate(top.headings)
            if at != winner and not _is_rank(heading)
            if any(row[at] and word(row[at]) == word(row[winner]) for row in rows)
        ]
        for a, b in combinations(holders, 2) if len(holders) == 2 else ():
            if all(word(row[winner]) in (word(row[a]), word(row[b]), "") for row in rows):
                yield a, b


def _sides_by_verdict(top: Top) -> Iterator[tuple[int, int]]:
    """Two columns whose headings are what a third one holds."""
    at = {word(heading): column for column, heading in enumerate(top.headings)}
    for column, texts in enumerate(top.words):
        said = (
            [at.get(text, column) for text in texts if not verdicts.is_tie(text)]
            if len(texts) < 6 and column not in top.numbers
            else []
        )
        are_sides = len(said) == 2 and top.share_names(said[:1], said[1:])
        if are_sides and not top.share_names([column], said):
            yield min(said), max(said)


def _ticks(top: Top, sides: tuple[int, int]) -> dict[int, Column]:
    """Columns such as `winner_model_a` and `winner_tie`, which hold 0 and 1."""
    headings = [top.headings[at] for at in sides]
    return {
        at: Column("verdict", detail=_TICKED[side])
        for at, heading in enumerate(top.headings)
        if at not in sides and top.words[at] and all(text in TICKS for text in top.words[at])
        if (side := verdicts.side_named(heading, headings))
    }


def _verdicts(top: Top, sides: tuple[int, int]) -> Iterator[tuple[bool, float, int]]:
    """Each column that may be the verdict, after whether it surely is and how well it fits."""
    headings = [top.headings[at] for at in sides]
    of_names = sides[0] not in top.numbers and top.share_names(sides[:1], sides[1:])
    of_names &= not any(word(heading) in top.words[at] for heading in headings for at in sides)
    for at, heading in enumerate(top.headings):
        rows = [row for row in top.rows[:_ROWS] if row[at]] if at not in sides else []
        own = [word(row[at]) in (word(row[sides[0]]), word(row[sides[1]])) for row in rows]
        read = [o or verdicts.side_named(r[at], headings) for o, r in zip(own, rows, strict=True)]
        share = sum(map(bool, read)) / max(1, len(rows))
        if at in sides or _is_rank(heading) or (share < 0.5 and top.share_names([at], sides)):
            continue  # A third name in the row is a third rank.
        is_headed = VERDICTS.is_all_of(heading)
        other = not heading or (is_other_data(heading) and not _POINTS.within(heading))
        if is_headed or (share > 0.9 and VERDICTS.within(heading)):
            yield True, share + is_headed, at
        elif of_names and not other and rows and (share > 0.9 or _is_coded(top, at, headings)):
            in_words = all(text[0].isalpha() for text in top.words[at]) and _longest(top, at) > 1
            yield share > 0.9 and in_words, share, at


def _is_coded(top: Top, at: int, sides: list[str]) -> bool:
    """Beside two sides that are only numbered, a few codes such as 0 and 1 may say who won."""
    codes = all(text in TICKS or _CODE.fullmatch(text) for text in top.words[at])
    return codes and len(top.words[at]) <= 4 and not any(map(RANKS.within, sides))
