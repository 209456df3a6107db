"""A file in a preview: its first rows, each column's role, and any question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms

from elections.forms import changes
from elections.forms.fields import HintedChoice
from rules import InputError, limits
from rules.formats import encodings
from rules.formats.options import OPTIONS, Ambiguous, TableOptions, pair
from rules.formats.remarks import Remark
from rules.formats.sheets import TextSheet
from rules.formats.tables.cells import TICKS
from rules.formats.tables.layouts import LAYOUTS
from rules.formats.tables.mapping import Column, Role, TableMapping, as_ranges, numbers_in
from rules.formats.text import excerpt
from rules.prose.words import listed, one_line

MOST_COLUMNS = 300
_ROWS = 6
_SHOWN_FIRST = ("sheet", "question", "encoding", "best")


@dataclass(frozen=True)
class Attempt:
    """One file as it was read, with the `problem` that stopped it if any did."""

    options: TableOptions
    encoding: str
    mapping: TableMapping | None
    problem: InputError | None
    remarks: Sequence[Remark]
    questions: Mapping[str, str] = field(default_factory=dict)
    best: str = ""

    @property
    def can_change(self) -> bool:
        """Whether the preview could read it another way."""
        return bool(self.mapping or self.options.given().keys() - {"format"})


@dataclass(frozen=True)
class ShownColumn:
    """A column's fields, and whether the question is about it."""

    number: int
    fields: list[forms.BoundField]
    is_used: bool
    is_asked: bool


class ReadingForm(forms.Form):
    """It is never bound: `changes` reads what is posted."""

    use_required_attribute = False

    def __init__(
        self, group: int, names: Sequence[str], attempt: Attempt, roles: Mapping[str, Role]
    ) -> None:
        super().__init__(prefix=changes.prefix(group))
        self.title, self.attempt, self._roles = listed(names), attempt, roles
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
        if attempt.mapping:
            self._add_options(attempt.mapping)
            self._add_columns(attempt.mapping)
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

    def _add_options(self, mapping: TableMapping) -> None:
        attempt, given, sheet = self.attempt, self.attempt.options.given(), mapping.top.sheet
        if len(sheet.book) > 1:
            self._select(
                "sheet", {str(n): name for n, name in enumerate(sheet.book, 1)}, str(sheet.number)
            )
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
        self.fields["header_rows"] = forms.IntegerField(
            label="The header ends at row",
            help_text="0 if the table has none.",
            initial=given.get("header_rows", mapping.top.header_rows),
            min_value=0,
            widget=forms.NumberInput({"size": 4}),
        )
        option = OPTIONS["leave_out"]
        self.fields["leave_out"] = forms.CharField(
            label=option.label, help_text=option.help, initial=given.get("leave_out")
        )
        if isinstance(sheet, TextSheet):
            self._select("separator", OPTIONS["separator"].choices, sheet.separator)
        if given.get("format") in LAYOUTS:
            self._select(
                "format",
                {"": "Recognise it"} | {id_: each.name for id_, each in LAYOUTS.items()},
                given["format"],
            )

    def _add_columns(self, mapping: TableMapping) -> None:
        roles = [(id_, role.label) for id_, role in self._roles.items()]
        asked = self._columns_asked()
        for at in range(min(mapping.top.width, MOST_COLUMNS)):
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
        self.role_choices, self.used = roles, as_ranges(mapping.columns).replace(",", ", ")

    def _columns_asked(self) -> set[int]:
        question = self.question
        choices = question.choices if question and question.option == "columns" else {}
        return {n for value in choices for n in numbers_in(pair(value)[0], limits.MAX_COLUMNS)}

    @property
    def question(self) -> Ambiguous | None:
        problem = self.attempt.problem
        return problem if isinstance(problem, Ambiguous) else None

    def answers(self) -> list[tuple[str, str]]:
        """The value and the label of each button that settles the question."""
        choices = self.question.choices if self.question else {}
        option = self.question.option if self.question else ""
        return [(f"{option}={value}", _capitalised(meaning)) for value, meaning in choices.items()]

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
            padded = [*map(excerpt, cells[:MOST_COLUMNS]), *[""] * len(self.columns)]
            shown.append(
                (line, line <= top.header_rows, list(zip(self.columns, padded, strict=False)))
            )
        return shown

    def marks(self) -> list[tuple[str, str]]:
        """The words whose meaning has been given."""
        given: dict[str, Any] = self.attempt.options.given()
        return list(given.get("marks", {}).items())

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _SHOWN_FIRST if name in self.fields]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTIONS if name in self.fields and name not in _SHOWN_FIRST]

    def is_needed(self) -> bool:
        """Whether there is anything to show or to undo."""
        return bool(self.fields or self.attempt.problem or self.attempt.options.given())


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
