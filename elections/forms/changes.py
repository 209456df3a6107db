"""Turning a posted preview into new choices.

The page carries the choices that it was made from, and what each field showed. Only a field that
now differs is a choice: the rest still follow the file, as they must when it is read another way.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import msgspec
from django import forms

from elections.errors import Refused
from elections.files.previews import Choices
from rules import InputError
from rules.formats.options import TableOptions

STATE = "state"
_OF_GROUP = re.compile(r"file(?P<group>\d{1,3})-(?P<name>[a-z_]+)(?:-(?P<column>\d{1,5}))?")
_NO_FIELDS = (STATE, "csrfmiddlewaretoken", "confirm", "cancel")
_UNDOES = {
    "format": ("columns",),
    "question": ("columns", "best"),
    "separator": ("columns", "question"),
    "sheet": ("columns", "question", "header_rows", "leave_out", "best"),
}
"""The options that lose their meaning when another changes."""


@dataclass(frozen=True)
class _State:
    choices: Choices
    shown: dict[str, str] = field(default_factory=dict)


def prefix(group: int) -> str:
    """What the names of a group's fields start with."""
    return f"file{group}"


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
    names = dict.fromkeys([*posted, *page.shown]).keys() - _NO_FIELDS
    changed = {
        n: posted.get(n, "") for n in sorted(names) if posted.get(n, "") != page.shown.get(n, "")
    }
    edits = {name: value for name, value in changed.items() if not _OF_GROUP.fullmatch(name)}
    options, refusal = list(before), ""
    for group, option, value in _answers(changed, posted):
        try:
            if group < len(options):
                options[group] = _answered(options[group], option, value)
        except InputError as error:
            refusal = str(error)
    choices = Choices(tuple(each.given() for each in options), page.choices.edits | edits, refusal)
    return choices, options == before and not refusal


def _answers(
    changed: Mapping[str, str], posted: Mapping[str, str]
) -> Iterator[tuple[int, str, str]]:
    """Each change to a group's options, as the command line would give it."""
    for name, value in changed.items():
        if not (match := _OF_GROUP.fullmatch(name)):
            continue
        group, own = int(match["group"]), prefix(int(match["group"]))
        if column := match["column"]:
            names = [f"{own}-{part}-{column}" for part in ("role", "rank", "detail")]
            # A new role starts without the old one's rank and detail.
            parts = (changed if names[0] in changed else posted).get
            yield group, "columns", f"{column}={':'.join(filter(None, map(parts, names)))}"
        elif match["name"] == "several":
            which, role = (posted.get(f"{own}-several_{part}", "") for part in ("columns", "role"))
            yield group, "columns", f"{which}={role}"
        elif match["name"] == "answer":
            option, _, answer = value.partition("=")
            yield group, option, answer
        else:
            yield group, match["name"], value


def _answered(options: TableOptions, option: str, value: str) -> TableOptions:
    if option == "reset":
        return type(options)()
    if option not in options.offered():
        return options
    kept = {n: v for n, v in options.given().items() if n not in _UNDOES.get(option, ())}
    return type(options)(**kept).answered(option, value)
