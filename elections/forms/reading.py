"""A file in a preview: its first rows, each column's role, and any question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from django import forms

from elections.forms import changes
from elections.forms.fields import HintedChoice
from rules import InputError, limits
from rules.formats import encodings
from rules.formats.options import OPTIONS, Ambiguous, TableOptions, pair
from rules.formats.remarks import Remark
from rules.formats.sheets import Sheet, TextSheet
from rules.formats.tables.cells import TICKS
from rules.formats.tables.layouts import LAYOUTS
from rules.formats.tables.mapping import Column, Role, TableMapping, as_ranges, numbers_in
from rules.formats.text import excerpt
from rules.prose.words import listed, one_line

_MOST_COLUMNS = 300
"""Of all files together, though each may show `_FEW_COLUMNS`. A post has a limit on its fields."""
_FEW_COLUMNS = 20
_ROWS = 6
_OF_NUMBERS = ("candidate", "entry", "number")
_SHOWN_FIRST = ("sheet", "question", "encoding", "best")


@dataclass(frozen=True)
class Attempt:
    """One file as it was read, with the `problem` that stopped it if any did."""

    name: str
    options: TableOptions
    encoding: str
    sheet: Sheet | None
    mapping: TableMapping | None
    problem: InputError | None
    remarks: Sequence[Remark]
    questions: Mapping[str, str] = field(default_factory=dict)
    best: str = ""

    @property
    def question(self) -> Ambiguous | None:
        return self.problem if isinstance(self.problem, Ambiguous) else None

    @property
    def is_hopeless(self) -> bool:
        """Whether it has a problem that no choice in the preview could mend."""
        changeable = self.question or self.sheet or self.options.given().keys() - {"format"}
        return bool(self.problem and not changeable)

    @property
    def complaint(self) -> str:
        """The problem, with its line only if that is one of the rows."""
        header = self.mapping.top.header_rows if self.mapping else 0
        about_row = self.question and self.question.option in ("header_rows", "rows")
        return str(self.problem).removeprefix("" if about_row else f"Line {header or 1}: ")

    def has_header_of(self, other: "Attempt") -> bool:
        """Whether the two are tables with the very same headings."""
        mine, theirs = (each.mapping.top.headings if each.mapping else [] for each in (self, other))
        return any(mine) and mine == theirs

    def asks_as(self, other: "Attempt") -> bool:
        """Whether one answer settles both. What is asked of a row is no other file's question."""
        mine, theirs = self.question, other.question
        if not (mine and theirs and self.has_header_of(other)) or mine.option == "rows":
            return False
        return (mine.doubt, mine.choices) == (theirs.doubt, theirs.choices)


@dataclass(frozen=True)
class ShownColumn:
    """A column's fields, and whether the question is about it."""

    number: int
    fields: list[forms.BoundField]
    is_used: bool
    is_asked: bool


@dataclass(frozen=True)
class _Others:
    """Some other files, and the prefix of a button that is for them and for this one."""

    names: str
    prefix: str

    @classmethod
    def of(cls, attempts: Sequence[Attempt], own: int, others: Sequence[int]) -> Self:
        return cls(listed([attempts[n].name for n in others]), changes.prefix(own, *others))


class ReadingForm(forms.Form):
    """It is never bound: `changes` reads what is posted."""

    use_required_attribute = False

    def __init__(self, attempts: Sequence[Attempt], number: int, roles: Mapping[str, Role]) -> None:
        super().__init__(prefix=changes.prefix(number))
        self.attempt = attempt = attempts[number]
        self._roles, self.role_choices = roles, [(id_, role.label) for id_, role in roles.items()]
        self.row_choices = [
            (use, _capitalised(said)) for use, said in OPTIONS["rows"].choices.items()
        ]
        alike = [
            n for n, other in enumerate(attempts) if n != number and attempt.has_header_of(other)
        ]
        asked = [n for n in alike if attempt.asks_as(attempts[n])]
        self.alike, self.asked_too = (_Others.of(attempts, number, each) for each in (alike, asked))
        self.leads = number == 0 or bool(attempt.problem and all(n > number for n in asked))
        """Whether it is the first file, or the first to have its problem."""
        self.starts_open = self.leads or not alike or alike[0] > number
        self.columns: list[ShownColumn] = []
        if not encodings.is_unicode(attempt.encoding) or attempt.options.encoding:
            foreign = [name for r in attempt.remarks if r.code == "encoding" for name in r.names]
            hint = "The file is not Unicode. Change this if a name is misspelt"
            hint += f": {'; '.join(foreign)}." if foreign else "."
            self._select(
                "encoding",
                OPTIONS["encoding"].choices,
                attempt.options.encoding or attempt.encoding,
                hint,
            )
        if attempt.sheet:
            self._add_sheet(attempt.sheet)
        if attempt.mapping:
            self._add_options(attempt.mapping)
            self._add_columns(attempt.mapping, max(_FEW_COLUMNS, _MOST_COLUMNS // len(attempts)))
        for name, answer in attempt.options.given().items():
            if OPTIONS[name].kind == "choice" and name not in self.fields:
                self._select(name, OPTIONS[name].choices, answer)

    def _select(
        self, name: str, choices: Mapping[str, str], initial: object, hint: str = ""
    ) -> None:
        options = [(value, _capitalised(meaning)) for value, meaning in choices.items()]
        unchosen = [] if initial in choices else [("", "Choose one")]
        self.fields[name] = forms.ChoiceField(
            label=OPTIONS[name].label,
            choices=unchosen + options,
            initial=initial if initial in choices else "",
            help_text=hint,
        )

    def _add_sheet(self, sheet: Sheet) -> None:
        attempt = self.attempt
        if len(sheet.book) > 1 and not (attempt.question and attempt.question.option == "sheet"):
            self._select(
                "sheet", {str(n): name for n, name in sheet.book.items()}, str(sheet.number)
            )
        if isinstance(sheet, TextSheet):
            self._select(
                "separator",
                OPTIONS["separator"].choices,
                sheet.separator if attempt.mapping else "none",
            )

    def _add_options(self, mapping: TableMapping) -> None:
        attempt, given = self.attempt, self.attempt.options.given()
        if attempt.questions and "question" in given:
            self._select("question", attempt.questions, given["question"])
        if best := attempt.best or given.get("best"):
            self.fields["best"] = HintedChoice(
                OPTIONS["best"].label,
                {
                    "lowest": ("The lowest", "1 is a first choice, as on most ballots."),
                    "highest": ("The highest", "They are scores, or the file runs backwards."),
                },
                initial=best,
            )
        elif "first" in attempt.options.offered() and not mapping.having(*_OF_NUMBERS):
            asked = attempt.question and attempt.question.option == "first"
            self._select(
                "first", OPTIONS["first"].choices, given.get("first", "" if asked else "best")
            )
        self.fields["header_rows"] = forms.IntegerField(
            label="The header ends at row",
            help_text="0 if the table has none.",
            initial=given.get("header_rows", mapping.top.header_rows),
            min_value=0,
            widget=forms.NumberInput({"size": 4}),
        )
        if given.get("format") in LAYOUTS:
            self._select(
                "format",
                {"": "Recognise it"} | {id_: each.name for id_, each in LAYOUTS.items()},
                given["format"],
            )

    def _add_columns(self, mapping: TableMapping, most: int) -> None:
        roles, asked = self.role_choices, self._columns_asked()
        for at in range(min(mapping.top.width, most)):
            column, number = mapping.columns.get(at, Column()), at + 1
            role = self._roles[column.role]
            own: dict[str, forms.Field] = {
                "role": forms.ChoiceField(label="Role", choices=roles, initial=column.role)
            }
            if column.rank or column.role == "tick":
                label = "Rank" if column.role in ("rank", "tick") else "Number"
                own["rank"] = forms.IntegerField(
                    label=label, initial=column.rank or None, min_value=1, max_value=9_999
                )
            in_words = column == Column("verdict") and not TICKS.keys() >= set(
                mapping.top.words[at]
            )
            if role.detail and not in_words:
                detail = mapping.name_of(at) if role.detail == "Candidate" else column.detail
                own["detail"] = forms.CharField(label=role.detail, initial=one_line(detail))
            for part, each in own.items():
                each.widget.attrs["aria-label"] = f"{each.label} of column {number}"
                self.fields[f"{part}-{number}"] = each
            fields = [self[f"{part}-{number}"] for part in own]
            self.columns.append(ShownColumn(number, fields, at in mapping.columns, number in asked))

    def _columns_asked(self) -> set[int]:
        question = self.attempt.question
        choices = question.choices if question and question.option == "columns" else {}
        return {n for value in choices for n in numbers_in(pair(value)[0], limits.MAX_COLUMNS)}

    def answers(self) -> list[tuple[str, str]]:
        """The value and the label of each button that settles the question."""
        if not (question := self.attempt.question):
            return []
        return [
            (f"{question.option}={v}", _capitalised(said)) for v, said in question.choices.items()
        ]

    def used(self) -> str:
        """The columns that have a role."""
        return as_ranges(self.attempt.mapping.columns if self.attempt.mapping else ()).replace(
            ",", ", "
        )

    def rows(self) -> list[tuple[int, bool, list[tuple[ShownColumn, str]]]]:
        """The last rows of the header and the first under it, as (number, is header, cells)."""
        if not (mapping := self.attempt.mapping):
            return []
        top, shown = mapping.top, []
        for line, cells in top.sheet.sample[max(0, top.start - 4) : top.start + _ROWS]:
            # The header may have been moved over, or had its split headings joined.
            cells = (
                top.headings
                if line == top.header_rows and (top.rejoins or top.is_shifted)
                else cells
            )
            padded = [*map(excerpt, cells[: len(self.columns)]), *[""] * len(self.columns)]
            shown.append(
                (line, line <= top.header_rows, list(zip(self.columns, padded, strict=False)))
            )
        return shown

    def stated(self) -> list[tuple[str, str]]:
        """What has been said of words and rows, each after the value of the button to undo it."""
        given = self.attempt.options.given()
        marks = [
            (f"marks={t}=", f"“{t}” is read as: {m}.") for t, m in given.get("marks", {}).items()
        ]
        return marks + [
            (f"rows={n}=", f"Row {n}: {use}.") for n, use in given.get("rows", {}).items()
        ]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _SHOWN_FIRST if name in self.fields]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTIONS if name in self.fields and name not in _SHOWN_FIRST]

    def is_needed(self) -> bool:
        """Whether there is anything to show or to undo."""
        return bool(self.fields or self.attempt.problem or self.attempt.options.given())


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
