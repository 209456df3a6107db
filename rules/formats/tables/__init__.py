"""Ballots in a table. Recognisers propose a mapping, the user's options change it, checks hold it
against the data, and `ballots` reads by it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.errors import InputError
from rules.formats.options import Ambiguous, ReadOptions
from rules.formats.reading import Reading
from rules.formats.sheets import Sheet, TextSheet
from rules.formats.tables import ballots, checks, orders, recognisers
from rules.formats.tables.cells import word
from rules.formats.tables.headings import SCORES
from rules.formats.tables.layouts import LAYOUTS, ROLES, incomplete, layout_of
from rules.formats.tables.mapping import Column, TableMapping, ask, each_named, given_roles
from rules.formats.tables.top import likeliest
from rules.formats.text import at_line, quoted


class Table:
    """The sheets of one file. `mapping` is the best so far, to show even if reading fails."""

    def __init__(self, sheets: Sequence[Sheet], options: ReadOptions) -> None:
        self._options = options
        self._proposals = [p for sheet in sheets for p in recognisers.proposals(sheet, options)]
        if not self.is_recognised and (whole := self._as_one_column(sheets)):
            self._proposals = whole
        fullest = max(sheets, key=lambda sheet: sum(len(row) for _, row in sheet.sample))
        surest = max(self._proposals, key=lambda proposal: proposal.sure, default=None)
        self.mapping = surest or TableMapping(likeliest(fullest, options))
        self.questions: dict[str, str] = {}
        """Each ranking question's label by its number, where there are several."""

    @property
    def is_recognised(self) -> bool:
        """Whether some proposal needs no confirming."""
        return any(not proposal.doubt for proposal in self._proposals)

    def _as_one_column(self, sheets: Sequence[Sheet]) -> list[TableMapping]:
        """Under a lone heading, semicolons may part the names of one cell."""
        sheet = sheets[0]
        if (
            not isinstance(sheet, TextSheet)
            or self._options.separator
            or sheet.separator != "semicolon"
        ):
            return []
        lone = any(len(cells) == 1 for _, cells in sheet.sample[:1])
        found = recognisers.proposals(TextSheet(sheet.text, "none"), self._options) if lone else []
        return [proposal for proposal in found if proposal.sure]

    def read(self) -> Reading:
        """The ballots. Raises `Ambiguous` where the user must say what the table means."""
        with at_line(self.mapping.top.header_rows or 1):
            mapping = self._chosen()
            layout = layout_of(mapping)
            if layout is None or self._options.format not in (None, layout):
                raise incomplete(mapping) if mapping.columns else self._not_found()
            own = [p for p in self._proposals if p.sure and p.top is mapping.top]
            others = {at for p in own if not _overlap(p, mapping) for at in p.columns}
            checks.check(mapping, self._options, others)
            return ballots.read(mapping, layout, self._options)

    def _chosen(self) -> TableMapping:
        options = self._options
        found = self._likely()
        # A grid of candidates may have been proposed the other way round too.
        turned = [p for p in self._proposals if layout_of(p) == "by-judge" and p not in found]
        turned = [p for p in turned if any(_overlap(p, q) for q in found)]
        if options.columns:
            found, turned = self._with_given(found, turned)
        self.mapping = found[0] if found else self.mapping
        if not all(_overlap(p, found[0]) for p in found):
            doubt = f"There are {len(self.questions)} ranking questions."
            raise Ambiguous(doubt, "question", self.questions)
        if {"by-rank", "by-candidate"} <= set(map(layout_of, found)):
            raise Ambiguous(
                "Both the headings and the cells are numbers, so either may be the candidates.",
                "format",
                {
                    "by-rank": "the headings are ranks, and the cells are candidates",
                    "by-candidate": "the headings are candidates, and the cells are ranks",
                },
            )
        surest = max(found, key=lambda p: p.sure, default=None)
        self.mapping = recognisers.with_extras(surest) if surest else self.mapping
        for proposal in (self.mapping, *turned) if not options.format else ():
            if proposal.doubt:
                self.mapping = proposal
                raise proposal.doubt
        return self.mapping

    def _likely(self) -> list[TableMapping]:
        """The proposals for the question that is named, or else for each likely one."""
        found = [p for p in self._proposals if layout_of(p) != "by-judge"] or self._proposals
        sure = [p for p in found if p.sure]
        found = [p for p in found if p.sure or any(_overlap(p, q) for q in sure)] or found
        questions = [p for n, p in enumerate(found) if not any(_overlap(p, q) for q in found[:n])]
        questions.sort(key=lambda p: (p.top.sheet.number, min(p.own)))
        if questions[1:]:
            self._label(questions)
        if self._options.question and questions:
            picked = self._picked(questions)
            found = [p for p in found if _overlap(p, picked)]
        self.mapping = found[0] if found else self.mapping
        return found

    def _with_given(
        self, found: list[TableMapping], turned: list[TableMapping]
    ) -> tuple[list[TableMapping], list[TableMapping]]:
        """The proposals that fit the user's roles, changed by them, or else those roles alone."""
        top = self.mapping.top
        given = given_roles(top, self._options.columns, ROLES)
        alone = recognisers.with_extras(TableMapping(top).changed(given))
        changed = {p: _changed(p, given) for p in (*found, *turned) if p.top is top}
        fitting = {p: new for p, new in changed.items() if layout_of(new)}
        # To give a role to a column of a proposal is to choose that proposal, and to confirm it.
        if touched := [p for p in fitting if p.own & alone.own]:
            confirmed = max(touched, key=lambda p: layout_of(p) == layout_of(fitting[p]))
            return [replace(fitting[confirmed], doubt=None)], []
        if layout_of(alone) and (len(alone.own) > 1 or alone.having("ranking") or not fitting):
            return [alone], []
        kept = [fitting[p] for p in found if p in fitting] or [self.mapping.changed(given)]
        return kept, [fitting[p] for p in turned if p in fitting]

    def _label(self, questions: list[TableMapping]) -> None:
        on_several = len({question.top.sheet.number for question in questions}) > 1
        for number, question in enumerate(questions, 1):
            headings = [question.top.headings[at] for at in sorted(question.own)[:3]]
            label = ", ".join(map(quoted, [question.title] if question.title else headings))
            where = f", on sheet {question.top.sheet.number}" if on_several else ""
            self.questions[str(number)] = label + where

    def _picked(self, questions: list[TableMapping]) -> TableMapping:
        asked = self._options.question or ""
        numbered = {str(number): [question] for number, question in enumerate(questions, 1)}
        matching = (
            numbered.get(asked)
            or [question for question in questions if word(question.title) == word(asked)]
            or [question for question in questions if word(asked) in word(question.title)]
        )
        if len(matching) != 1:
            self._label(questions)
            doubt = f"{quoted(asked)} does not pick out one of the ranking questions."
            raise Ambiguous(doubt, "question", self.questions)
        return matching[0]

    def _not_found(self) -> InputError:
        top, format = self.mapping.top, self._options.format
        named = f" in the format “{LAYOUTS[format].name}”" if format else ""
        if top.width < 2:
            return InputError(
                f"No ballots{named} were found. A table needs a row for each ballot, and a header "
                "with candidates above ranks, or “Rank 1”, “Rank 2” above names. Typed ballots "
                "look like “3: Ann > Bo = Cy”."
            )
        header = "" if top.start else " It seems to have no header."
        return ask(
            f"No ballots{named} were found. {each_named(top)}{header} Say what the columns hold.",
            range(top.width),
            {"rank": "names, best first", "candidate": "a candidate's ranks or scores"},
        )


def _changed(proposal: TableMapping, given: Mapping[int, Column]) -> TableMapping:
    """Whole rankings are still ranks when a candidate is taken out, though they then have gaps."""
    new, candidates = proposal.changed(given), proposal.having("candidate")
    fewer = candidates and set(new.having("candidate")) < set(candidates)
    if fewer and not SCORES.within(new.title) and orders.ordered(new.top, candidates) > 0.9:
        return replace(new, best="lowest")
    return new


def _overlap(one: TableMapping, other: TableMapping) -> bool:
    """Whether two mappings are ways to read the same question."""
    shared = one.own & other.own if one.top.sheet is other.top.sheet else set()
    # Each number of a judge is a question of its own, on the same entries.
    return one is other or any(
        one.columns[at].role != "entry" or one.having("judge") for at in shared
    )
