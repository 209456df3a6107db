"""Turning a posted preview into new choices.

The page carries the choices that it was made from, and what each field showed. Only a field that
now differs is a choice: the rest still follow the file, as they must when it is read another way.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import msgspec
from django import forms

from elections.errors import Refused
from elections.files.previews import Choices
from rules import InputError
from rules.formats.options import TableOptions

STATE = "state"
_OF_FILES = re.compile(
    r"file(?P<files>\d{1,3}(?:\+\d{1,3})*)-(?P<name>[a-z_]+)(?:-(?P<column>\d+))?"
)
_OWN_TO_A_FILE = ("rows", "encoding", "sheet")
_NOT_CHOICES = (STATE, "csrfmiddlewaretoken", "confirm", "cancel")
_UNDOES = {
    "format": ("columns",),
    "question": ("columns", "best"),
    "separator": ("columns", "question"),
    "sheet": ("columns", "question", "header_rows", "rows", "best"),
}
"""The options that lose their meaning when another changes."""


@dataclass(frozen=True)
class _State:
    choices: Choices
    shown: dict[str, str] = field(default_factory=dict)


def prefix(*files: int) -> str:
    """What the names of fields start with, if they are for these files."""
    return f"file{'+'.join(map(str, files))}"


def state(choices: Choices, fields: Iterable[forms.BoundField]) -> str:
    """The hidden field of a page that shows these fields."""
    values = ((each.html_name, each.value()) for each in fields)
    shown = {
        n: "on" if v is True else str(v)
        for n, v in values
        if v is not False and v not in (None, "")
    }
    return msgspec.json.encode(_State(choices, shown)).decode()


def chosen(
    posted: Mapping[str, str], latest: Choices, kind: type[TableOptions]
) -> tuple[Choices, bool]:
    """The choices after a post, and whether they read the files as the page showed them."""
    try:
        page = (
            msgspec.json.decode(posted[STATE], type=_State) if STATE in posted else _State(latest)
        )
        before = [kind(**given) for given in page.choices.options]
    except (msgspec.DecodeError, InputError, TypeError):
        before = []
    if len(before) != len(latest.options):
        raise Refused("That page is not this preview's.")
    names = dict.fromkeys([*posted, *page.shown]).keys() - _NOT_CHOICES
    changed = {
        n: posted.get(n, "") for n in sorted(names) if posted.get(n, "") != page.shown.get(n, "")
    }
    edits = {name: value for name, value in changed.items() if not _OF_FILES.fullmatch(name)}
    options, refusal = list(before), ""
    for name, value in changed.items():
        try:
            _apply(options, name, value, changed, posted)
        except InputError as error:
            refusal = str(error)
    choices = Choices(tuple(each.given() for each in options), page.choices.edits | edits, refusal)
    return choices, options == before and not refusal


def _apply(
    options: list[TableOptions],
    name: str,
    value: str,
    changed: Mapping[str, str],
    posted: Mapping[str, str],
) -> None:
    """Change the options of the files that a field or a button is for."""
    if not (match := _OF_FILES.fullmatch(name)):
        return
    files = [n for n in map(int, match["files"].split("+")) if n < len(options)]
    option, own = match["name"], f"file{match['files']}"
    if column := match["column"]:
        names = [f"{own}-{part}-{column}" for part in ("role", "rank", "detail")]
        # A new role starts without the old one's rank and detail.
        parts = map((changed if names[0] in changed else posted).get, names)
        option, value = "columns", f"{column}={':'.join(filter(None, parts))}"
    elif option == "set":
        option, value = (
            value,
            "=".join(posted.get(f"{own}-{p}_{value}", "") for p in ("which", "use")),
        )
    elif option == "answer":
        option, _, value = value.partition("=")
    for file in files:
        given, kind = options[file].given(), type(options[file])
        if option == "reset":
            options[file] = kind()
        elif option == "copy":
            first = options[files[0]].given()
            shared = {n: each for n, each in first.items() if n not in _OWN_TO_A_FILE}
            options[file] = kind(**{n: given[n] for n in _OWN_TO_A_FILE if n in given} | shared)
        elif option in kind.offered():
            kept = {n: each for n, each in given.items() if n not in _UNDOES.get(option, ())}
            options[file] = kind(**kept).answered(option, value)
