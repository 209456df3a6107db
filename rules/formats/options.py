"""What a file may leave open, and the question that asks for it.

The library, the command line, the API and the preview all take their options from `OPTIONS`.
"""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any, Literal, Self

from rules.errors import InputError
from rules.formats.text import ENCODINGS, is_known_encoding, quoted, whole


@dataclass(frozen=True)
class Option:
    """How an option is put to the user. `choices` gives each value's meaning."""

    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)
    kind: Literal["choice", "text", "number", "pairs"] = "choice"
    shape: str = ""
    """How a value is written, where it is not one of the choices."""


OPTIONS = {
    "format": Option("Format", "Recognised from the content if left out.", {}, "text", "ID"),
    "question": Option(
        "Question", "One of several ranking questions, by number or title.", {}, "text", "N|TITLE"
    ),
    "columns": Option(
        "Columns",
        "The role of each column that is named, by its number, a range or its heading.",
        kind="pairs",
        shape="COLUMN=ROLE",
    ),
    "header_rows": Option(
        "Header rows", "The number of the header's last row, or 0 for none.", {}, "number", "N"
    ),
    "best": Option(
        "Which number is best?",
        "Where the cells hold numbers: the lowest, unless they look like scores.",
        {"lowest": "ranks: the lowest is best", "highest": "scores: the highest is best"},
    ),
    "first": Option(
        "Who is named first?",
        "Where the cells hold names or a verdict: the best, unless the table runs backwards.",
        {
            "best": "the best is named first, or as the verdict",
            "worst": "the worst is named first, or as the verdict",
        },
    ),
    "zero": Option(
        "What 0 means",
        "What a 0 among ranks or scores means.",
        {"unranked": "0 means unranked", "number": "0 is a rank or a score"},
    ),
    "marks": Option(
        "Words in the cells",
        "What a cell's text means, such as “name”, “empty” or a number.",
        kind="pairs",
        shape="TEXT=MEANING",
    ),
    "joined": Option(
        "Joined names",
        "What a cell that seems to hold several names is.",
        {"tie": "they are several candidates, tied", "name": "each is one candidate's name"},
    ),
    "overvote": Option(
        "An overvote",
        "Several names at one rank tie, unless a US rule skips them or ends the ballot.",
        {"skip": "pass over it, as in Minneapolis", "end": "end the ballot there, as in Maine"},
    ),
    "skipped": Option(
        "Two skipped ranks in a row",
        "Later ranks close up, unless two skipped in a row end the ballot.",
        {"close": "close up the later ranks", "end": "end the ballot there, as in Maine"},
    ),
    "rows": Option(
        "Rows",
        "Rows by number or range, each “unused”, or “used” even if it looks like a total.",
        {"unused": "leave out", "used": "keep, even if they look like totals or notes"},
        "pairs",
        "ROWS=USE",
    ),
    "long_header": Option(
        "A header longer than the rows",
        "Why the header has more cells than any row.",
        {
            "joined": "a heading has a comma in it: join its parts",
            "empty": "the last columns are empty",
        },
    ),
    "sheet": Option("Sheet", "One sheet of a workbook, by number or name.", {}, "text", "N|NAME"),
    "separator": Option(
        "Between cells",
        "What parts the cells of a table in text.",
        {
            "tab": "tabs",
            "semicolon": "semicolons",
            "comma": "commas",
            "bar": "bars",
            "none": "nothing",
        },
    ),
    "encoding": Option(
        "Encoding",
        "That of a text which is not Unicode, such as cp1250. The default is cp1252.",
        ENCODINGS,
        "text",
        "NAME",
    ),
    "lines": Option(
        "Names and addresses on lines of their own",
        "Whether a name and the address on the next line are one voter.",
        {"pairs": "each name goes with its address", "apart": "each line is a voter"},
    ),
    "garbled": Option(
        "Garbled names",
        "What to do with two names that differ only by a wrong encoding.",
        {"merge": "they are one candidate", "apart": "they are different candidates"},
    ),
}


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What any table may leave open, of ballots or of voters. None leaves it to the reader."""

    columns: Mapping[Any, str] = field(default_factory=dict)
    header_rows: int | None = None
    rows: Mapping[Any, str] = field(default_factory=dict)
    long_header: Literal["joined", "empty"] | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, option in self.offered().items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _checked(name, option, value))

    @classmethod
    def offered(cls) -> dict[str, Option]:
        """These options by name, in the order in which they are shown."""
        own = {each.name for each in fields(cls)}
        return {name: option for name, option in OPTIONS.items() if name in own}

    def given(self) -> dict[str, Any]:
        """The options that are set."""
        return {name: value for name, value in vars(self).items() if value not in (None, "", {})}

    def answered(self, option: str, value: str) -> Self:
        """These options with one more, written as on the command line. An empty one is unset."""
        change: dict[str, Any] = {option: value or None}
        if (kind := self.offered()[option].kind) == "pairs":
            key, meaning = pair(value)
            others = {old: its for old, its in getattr(self, option).items() if old != key}
            change[option] = others | ({key: meaning} if meaning else {})
        elif kind == "number" and value:
            change[option] = whole(value, f"a whole number for {option}")
        return replace(self, **change)


@dataclass(frozen=True)
class ReadOptions(TableOptions):
    """How to read a file of ballots. docs/files.md describes each option."""

    format: str | None = None
    question: str | None = None
    best: Literal["lowest", "highest"] | None = None
    zero: Literal["number", "unranked"] | None = None
    first: Literal["best", "worst"] | None = field(default=None, kw_only=True)
    marks: Mapping[Any, str] = field(default_factory=dict, kw_only=True)
    joined: Literal["tie", "name"] | None = field(default=None, kw_only=True)
    overvote: Literal["skip", "end"] | None = field(default=None, kw_only=True)
    skipped: Literal["close", "end"] | None = field(default=None, kw_only=True)
    garbled: Literal["merge", "apart"] | None = field(default=None, kw_only=True)


def _checked(name: str, option: Option, value: object) -> object:
    if option.kind == "pairs":
        if not isinstance(value, Mapping):
            raise InputError(f"Give {name} as a dictionary. {option.help}")
        return {str(key): str(meaning) for key, meaning in value.items()}
    if option.kind == "number":
        if not isinstance(value, Integral) or value < 0:
            raise InputError(f"Give {name} as a whole number, 0 or more.")
        return int(value)
    if not isinstance(value, str | Integral):
        raise InputError(f"Give {name} as text. {option.help}")
    if name == "encoding" and value and not is_known_encoding(str(value)):
        raise InputError(f"{quoted(str(value))} is not the name of an encoding, as “cp1250” is.")
    if option.kind == "choice" and value and value not in option.choices:
        raise InputError(f"Give {name} as one of {', '.join(option.choices)}.")
    return str(value) or None


def pair(text: str) -> tuple[str, str]:
    """The two sides of an equals sign. A heading may hold one too, and so may a name after a colon.

    >>> pair("Q (1 = best)=rank:1"), pair("2=candidate:E=mc2"), pair("==tie")
    (('Q (1 = best)', 'rank:1'), ('2', 'candidate:E=mc2'), ('=', 'tie'))
    """
    if not (match := re.fullmatch(r"(.+?)=\s*([\w.-]*(?::.*)?)", text, re.DOTALL)):
        raise InputError(f"Expected a pair such as “3=count”, but found {quoted(text)}.")
    return match[1].strip(), match[2]


class Ambiguous(InputError):
    """Input with several meanings. `choices` describes the values of the `option` to give."""

    def __init__(
        self,
        doubt: str,
        option: str,
        choices: Mapping[str, str] | None = None,
        *,
        line: int | None = None,
    ) -> None:
        super().__init__(doubt, line=line)
        self.doubt, self.option = doubt, option
        self.choices = OPTIONS[option].choices if choices is None else choices

    def advice(self, command_line: bool = False) -> str:
        """The doubt, and each way to settle it, as the API or the command line writes an option."""
        ways = (
            f"{self._setting(value, command_line)} ({meaning})"
            for value, meaning in self.choices.items()
        )
        return f"{self} Give {' or '.join(ways)}."

    def _setting(self, value: str, command_line: bool) -> str:
        if command_line:
            return f"{flag(self.option)} {shlex.quote(value)}"
        if self.option in OPTIONS and OPTIONS[self.option].kind == "pairs":
            value = json.dumps(dict([pair(value)]), ensure_ascii=False)
        return f"{self.option}={value}"


def flag(option: str) -> str:
    """An option as the command line writes it."""
    return f"--{option.replace('_', '-')}"


def unknown(
    doubt: str, text: str, meanings: Mapping[str, str], line: int | None = None
) -> Ambiguous:
    """A question on what a cell's text means."""
    choices = {f"{text}={meaning}": said for meaning, said in meanings.items()}
    return Ambiguous(doubt, "marks", choices, line=line)
