"""Reading a table by a mapping. Every layout gives each candidate a position on some ballot."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.options import Ambiguous, ReadOptions, unknown
from rules.formats.reading import Reading
from rules.formats.remarks import Remark
from rules.formats.spreadsheet import unguarded
from rules.formats.tables import lists, verdicts
from rules.formats.tables.body import Body
from rules.formats.tables.cells import MISSING, NOT_JUDGED, TICKS, UNRANKED, ballots_in, word
from rules.formats.tables.choices import Choices, candidate_in, given_marks
from rules.formats.tables.headings import JUDGES, VOTERS
from rules.formats.tables.mapping import TableMapping, named
from rules.formats.tables.recognisers import ours
from rules.formats.tables.rows import Counted, Rows
from rules.formats.tables.scales import Scale
from rules.formats.text import at_line, excerpt, quoted
from rules.prose.words import one_line
from rules.settings import Unranked

Placed = Iterable[tuple[float, Place]]
"""Candidates, each after the rank or score that one ballot gives them."""

_SAMPLE = 500
_TICK_MEANINGS = {"1": "it is a tick", "empty": "it is no tick"}


def read(mapping: TableMapping, layout: str, options: ReadOptions) -> Reading:
    """The ballots of a table whose roles make up this layout."""
    reader = _Reader(mapping, options)
    _READERS[layout](reader)
    found = reader.found
    for at in mapping.having("count"):
        found.remarks.append(Remark("count-column", name=excerpt(mapping.name_of(at))))
    if reader.is_backwards:
        found.remarks.append(Remark("worst-is-first"))
    if not mapping.top.start:
        found.remarks.append(Remark("no-header"))
    seats_column, seats = ours.seats_in(mapping.top) or (-1, None)
    found.remarks += reader.body.remarks([seats_column])
    reading = found.reading(layout, mapping.title, seats, reader.unranked)
    repeated = sum(sum(own.values()) > 1 for own in reading.raters)
    if repeated and layout not in ("pairwise", "by-judge") and not mapping.having("count"):
        reading = replace(reading, remarks=(*reading.remarks, Remark("repeated-voters", repeated)))
    given = {n: v for n, v in options.given().items() if n not in ("format", "question", "best")}
    best = {"best": reader.best} if reader.best else {}
    return replace(reading, mapping=given | mapping.as_options() | best, is_judged=reader.is_judged)


class _Reader:
    def __init__(self, mapping: TableMapping, options: ReadOptions) -> None:
        self.mapping, self.options = mapping, options
        self.found, self.body = Gathering(options), Body(mapping, options)
        self.unranked: Unranked | None = None
        self.best: str | None = None
        self.is_judged = False
        self._marks = given_marks(options)
        self._ranks: Sequence[float] = ()
        """The ranks that a ballot is expected to fill, where the table has a place for each."""

    @property
    def is_backwards(self) -> bool:
        """Whether the worst is named first. Numbers have their own direction, in `best`."""
        return self.options.first == "worst" and not self.best

    @property
    def _is_of_judges(self) -> bool:
        """Whether a sheet's columns or rows are single judges, and not voters or groups of them."""
        return not self._has_voters and set(self._weights()) <= {1}

    @property
    def _has_voters(self) -> bool:
        headings = [self.mapping.top.headings[at] for at in self.mapping.having("voter", "judge")]
        voters = all(VOTERS.within(heading) and not JUDGES.within(heading) for heading in headings)
        return voters and self.best != "highest"

    def _add(self, placed: Placed, times: int, raters: Sequence[int] = ()) -> None:
        """Add ballots. Equal positions tie."""
        placed = list(placed)
        if len(levels := dict(placed)) < len(placed):
            levels = dict.fromkeys(levels, ())
            for position, place in placed:
                levels[position] += place
        if self._ranks:
            levels = dict.fromkeys(self._ranks, ()) | levels
        abstains, unranked = levels.pop(NOT_JUDGED, None), levels.pop(UNRANKED, ())
        if self.options.skipped == "end" and self.best == "lowest":
            last = min(int(max(levels, default=0)), len(self.found.names))
            levels = dict.fromkeys(range(1, last), ()) | levels
        places = list(map(levels.__getitem__, sorted(levels, reverse=self.best == "highest")))
        self._add_in_order(places, times, raters, unranked if abstains else None)

    def _add_in_order(
        self, places: list[Place], times: int, raters: Sequence[int], unranked: Place | None = None
    ) -> None:
        """Add ballots whose places are in the order that the table gives them."""
        if self.is_backwards:
            places = list(filter(None, reversed(places)))
        self.found.add(places, times, unranked, raters)

    def _rows(self, *roles: str) -> Rows:
        columns = [at for role in roles for at in self.mapping.having(role)]
        return Rows(self.mapping, self.body, columns)

    def by_rank(self) -> None:
        rows = self._rows("rank")
        ranks = self._expect_ranks(rows.columns)
        ballots = rows.counted()
        choices = Choices(self.found, self.options, rows.texts(), [each.cells for each in ballots])
        place = _places(choices, ballots)
        for _, cells, times, voters in ballots:
            if len(ranks) == len(self._ranks):
                self._add_in_order(list(map(place, cells)), times, voters)
            else:
                self._add(zip(ranks, map(place, cells), strict=True), times, voters)

    def _expect_ranks(self, columns: Sequence[int]) -> list[int]:
        ranks = [self.mapping.columns[at].rank for at in columns]
        if not all(ranks):
            raise InputError(f"Give a rank to the ticks in {named(self.mapping.top, columns[0])}.")
        self._ranks = sorted(set(ranks))
        if missing := set(range(1, max(ranks))).difference(ranks):
            self.found.remarks.append(Remark("rank-without-column", number=min(missing)))
        return ranks

    def one_cell(self) -> None:
        rows = self._rows("ranking")
        texts = rows.texts()
        separator = self.mapping.columns[rows.columns[0]].detail or lists.separator_of(texts)
        stated = [text for text in self.options.marks if self._marks[word(text)] == "name"]
        rankings, ballots = lists.rankings_in(texts, separator, stated), []
        for line, (cell,), times, voters in rows.counted():
            if separator in lists.SIGNS and (counted := lists.COUNTED.match(cell)):
                self.found.mend("weight-counted", times)
                times *= int(counted[1])
            ballots.append(Counted(line, rankings[cell], times, voters))
        names = dict.fromkeys(chain.from_iterable(rankings.values()))
        choices = Choices(self.found, self.options, names, list(rankings.values()), separator)
        place = _places(choices, ballots)
        for _, ranks, times, voters in ballots:
            self._add_in_order(list(map(place, ranks)), times, voters)

    def ticks(self) -> None:
        rows = self._rows("tick")
        ranks = self._expect_ranks(rows.columns)
        names = list(map(self.mapping.name_of, rows.columns))
        declared = {name: self.found.declare(name) for name in dict.fromkeys(names)}
        boxes = list(zip(ranks, map(declared.__getitem__, names), strict=True))
        ticked = {text for text in rows.texts() if self._is_ticked(text, rows)}

        def take(cells: Sequence[str], times: int, voters: Sequence[int]) -> None:
            self._add(
                (b for b, cell in zip(boxes, cells, strict=True) if cell in ticked), times, voters
            )

        rows.each(take)

    def _is_ticked(self, text: str, rows: Rows) -> bool:
        # Dominion can add how well the box was filled: “1 (97%)”.
        said = self._marks.get(word(text), word(text).partition(" (")[0])
        if said not in (*TICKS, "empty"):
            doubt = f"{quoted(text)} stands where a tick is expected."
            raise unknown(doubt, text, _TICK_MEANINGS, rows.line_of(text))
        return TICKS.get(said, False)

    def by_candidate(self) -> None:
        rows = self._rows("candidate")
        names = list(map(self.mapping.name_of, rows.columns))
        alone = [self.found.declare(name) for name in names]
        scale = self._scale(rows, names, len(names))
        step = 1 + len(rows.alike) // _SAMPLE
        sample = islice(rows.alike, 0, None, step)
        self._settle(scale, (list(map(scale.value, cells, names)) for cells in sample))

        def take(cells: Sequence[str], times: int, voters: Sequence[int]) -> None:
            values = list(map(scale.values.__getitem__, cells))
            if UNRANKED in values and cells.count("") < values.count(UNRANKED):
                self.found.mend("mark-for-unranked", times)
            self._add(zip(values, alone, strict=True), times, voters)

        rows.each(take)
        whose = [self.mapping.top.headings[at] for at in self.mapping.having("voter")]
        self.is_judged = any(map(JUDGES.within, whose))
        if self.is_judged and NOT_JUDGED in (used := set(scale.values.values())):
            self.unranked = None if UNRANKED in used else "ignored"

    def _scale(self, rows: Rows, names: Sequence[str], candidates: int) -> Scale:
        """Read every number in the last columns, which have these `names`."""
        scale, skipped = (
            Scale(self.mapping, self.options, candidates),
            len(rows.columns) - len(names),
        )
        try:
            for text in rows.texts(skipped):
                scale.value(text, "")
        except InputError:  # Again, row by row, to say where.
            rows.each(lambda cells, *_: list(map(scale.value, cells[skipped:], names)))
        return scale

    def _settle(self, scale: Scale, ballots: Iterable[Sequence[float]]) -> None:
        scale.settle(ballots)
        self.best = scale.best
        self.found.remarks.append(
            Remark("highest-is-best" if self.best == "highest" else "lowest-is-best")
        )

    def by_judge(self) -> None:
        if not self.mapping.having("entry"):
            self._names_down_each_column()
            return
        rows = self._rows("entry", "judge")
        judges = list(map(self.mapping.name_of, rows.columns[1:]))
        self._judged(rows, judges, lambda voters: [[judge] for judge in range(len(judges))])

    def _weights(self) -> list[int]:
        """How many ballots each judge's column stands for."""
        mapping, found = self.mapping, []
        for at in mapping.having("judge"):
            said = mapping.columns[at].detail or "1"
            said = mapping.name_of(at) if said.lower() == "heading" else said
            found.append(ballots_in(said, f"a number of ballots for {named(mapping.top, at)}"))
        return found

    def by_entry(self) -> None:
        rows = self._rows("entry", "number")
        names = list(map(self.mapping.name_of, rows.columns[1:]))
        self._judged(rows, names, lambda voters: [voters] * len(names))

    def _judged(
        self, rows: Rows, names: list[str], whose: Callable[[Sequence[int]], list[Sequence[int]]]
    ) -> None:
        """Rows of one entry each. `whose` gives the judges of each number in a row.

        A judge's several numbers in one row, for several criteria, are added up.
        """
        scale = self._scale(rows, names, len(rows.texts(0, 1)))
        ballots: dict[int, list[tuple[float, Place]]] = defaultdict(list)
        weights = dict(enumerate(self._weights()))

        def take(cells: Sequence[str], times: int, voters: Sequence[int]) -> None:
            values = list(map(scale.value, cells[1:], names))
            if not (entry := candidate_in(self.found, cells[0], times)) and any(
                map(math.isfinite, values)
            ):
                raise InputError("This row has a rank or a score, but names no entry.")
            given: dict[int, list[float]] = defaultdict(list)
            for value, judges in zip(values, whose(voters), strict=True):
                for judge in dict.fromkeys(judges):
                    given[judge].append(value)
                    if voters:
                        weights[judge] = times // len(voters)
            for judge, own in given.items():
                numbers = list(filter(math.isfinite, own))
                ballots[judge].append((round(sum(numbers), 9) if numbers else own[0], entry))

        rows.each(take)
        self._settle(scale, ([n for n, _ in each] for each in islice(ballots.values(), _SAMPLE)))
        self._check_repeats(list(ballots.values()))
        entries, self.is_judged = len(self.found.names), self._is_of_judges
        if any(sum(math.isfinite(n) for n, _ in each) < entries for each in ballots.values()):
            self._settle_gaps()
        for judge in sorted(ballots):
            self._add(ballots[judge], weights[judge], _alone(judge, weights[judge]))

    def _check_repeats(self, ballots: list[list[tuple[float, Place]]]) -> None:
        """A voter may rank someone twice by mistake. Two scores, or many repeats, mean more."""
        uses = (Counter(place for n, place in each if math.isfinite(n)) for each in ballots)
        twice = [place for each in uses for place, times in each.most_common(1) if times > 1]
        if twice and (self.best == "highest" or 2 * len(twice) > len(ballots)):
            doubt = f"A judge gives {quoted(self.found.names[twice[0][0]])} more than one number."
            top = self.mapping.top
            choices = {
                f"{at + 1}=voter": f"{named(top, at)} tells that judge's ballots apart"
                for at in self.mapping.unaccounted()[:12]
                if self.mapping.having("voter") and top.words[at]
            }
            if choices:
                raise Ambiguous(doubt, "columns", choices)
            raise InputError(f"{doubt} Leave out the rows that do not count.")

    def _settle_gaps(self) -> None:
        """A judge leaves out what they did not see, and a voter those whom they like least."""
        if not self._has_voters:
            self.unranked = "ignored"
            self.found.remarks.append(Remark("gaps-not-judged"))

    def _names_down_each_column(self) -> None:
        judges, self.is_judged = self.mapping.having("judge"), self._is_of_judges
        columns = list(
            zip(*([cells[at] for at in judges] for _, cells in self.body.rows()), strict=True)
        )
        texts = dict.fromkeys(cell for column in columns for cell in column)
        place = Choices(self.found, self.options, texts, columns).place
        for judge, (column, times) in enumerate(zip(columns, self._weights(), strict=False)):
            self._add_in_order([place(cell, times) for cell in column], times, _alone(judge, times))

    def pairwise(self) -> None:
        rows = self._rows("side", "winner", "loser", "verdict", "number")
        self.unranked, self.is_judged = "ignored", True
        verdict, is_ours = self._verdict(rows), ours.is_log(self.mapping.top)
        missing = {text for text in MISSING if self._marks.get(word(text)) != "name"}

        # Our own names are exact: “3” is not “3.0”, and “None” is a name.
        tidied = cache(lambda name: one_line(unguarded(name)))
        declared = cache(lambda name: self.found.declare(name) if name else ())

        def side(name: str, times: int) -> Place:
            if is_ours:
                return declared(tidied(name))
            return () if name in missing else candidate_in(self.found, name, times)

        def take(cells: Sequence[str], times: int, voters: Sequence[int]) -> None:
            first, second = side(cells[0], times), side(cells[1], times)
            if is_ours and first and not (second or cells[2]):
                return  # It only lists an option that nobody compared.
            if bool(first) != bool(second):
                raise InputError("A comparison needs two candidates, and one is missing.")
            if (won := verdict(cells)) is None:
                self.found.mend("no-winner", times)
            orders = {verdicts.FIRST: [first, second], verdicts.SECOND: [second, first]}
            self._add_in_order(orders.get(won, [first + second]) if won else [], times, voters, ())

        rows.each(take)

    def _verdict(self, rows: Rows) -> Callable[[Sequence[str]], str | None]:
        """What says of a row's cells which side won. None is for a row that does not say."""
        headings = [self.mapping.name_of(at) for at in rows.columns]
        ticks = [self.mapping.columns[at].detail.lower() for at in rows.columns[2:]]
        if self.mapping.having("number"):
            scale = self._scale(rows, headings[-2:], 2)
            self._settle(scale, ([scale.value(c, "") for c in key[2:4]] for key in rows.alike))
            sign = 1 if self.best == "highest" else -1
            return lambda cells: verdicts.by_scores(
                *(sign * scale.value(c, "") for c in cells[-2:])
            )
        if all(ticks):
            otherwise = verdicts.FIRST if self.mapping.having("winner") else None
            texts = set(rows.texts(2)) - MISSING
            ticked = {t for t in texts if otherwise and verdicts.is_tie(t)}
            ticked |= {t for t in sorted(texts - ticked) if self._is_ticked(t, rows)}
            return verdicts.ByTicks(ticks, ticked, otherwise)
        if len(ticks) > 1:
            raise InputError(
                "Several verdicts must each be ticks: verdict:1, verdict:2 or verdict:tie."
            )
        return verdicts.InWords(headings[:2], rows.texts(0, 2), rows.texts(2), self._marks)


def _alone(judge: int, ballots: int) -> list[int]:
    """The rater of a sheet's ballots. A column that stands for several voters has none."""
    return [judge] if ballots == 1 else []


def _places(choices: Choices, ballots: Sequence[Counted]) -> Callable[[str], Place]:
    """What each text stands for. It is looked up once, with its number of uses."""
    uses = Counter(chain.from_iterable(each.cells for each in ballots))
    for each in ballots:
        for text in each.cells if each.times != 1 else ():
            uses[text] += each.times - 1
    places = {}
    for text, times in uses.items():
        try:
            places[text] = choices.place(text, times)
        except InputError:
            with at_line(next(each.line for each in ballots if text in each.cells)):
                raise
    return places.__getitem__


_READERS = {
    "by-rank": _Reader.by_rank,
    "one-cell": _Reader.one_cell,
    "ticks": _Reader.ticks,
    "by-candidate": _Reader.by_candidate,
    "by-judge": _Reader.by_judge,
    "by-entry": _Reader.by_entry,
    "pairwise": _Reader.pairwise,
}
