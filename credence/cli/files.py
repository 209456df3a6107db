"""What the commands that read ballot files share: their options, and their complaints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

import rules
from rules.formats.combining import Combined, Part
from rules.formats.options import Ambiguous, Option, ReadOptions, flag
from rules.formats.registry import FORMATS
from rules.prose.words import one_line
from rules.settings import UNRANKED, Unranked


def _flag(name: str, option: Option) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choices = FORMATS if name == "format" else option.choices if option.kind == "choice" else ()
    return click.option(
        flag(name),
        type=click.Choice(list(choices), case_sensitive=False) if choices else str,
        metavar=None if choices else option.shape,
        multiple=True,
        help=option.help + (" It may be repeated." if option.kind == "pairs" else ""),
    )


_OPTIONS = (
    click.argument(
        "files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
    ),
    click.option(
        "--unranked",
        type=click.Choice(UNRANKED, case_sensitive=False),
        help="Candidates left off a ballot tie for last, or take part in no comparison.  "
        "[default: the file's own, or last]",
    ),
    click.option(
        "--seats",
        metavar="K",
        type=int,
        help="How many to elect.  [default: the file's own, or 1]",
    ),
    *(_flag(name, option) for name, option in ReadOptions.offered().items()),
    click.option(
        "--rename",
        metavar="OLD NEW",
        nargs=2,
        multiple=True,
        help="Count a candidate under another name. Another candidate's name merges the two.",
    ),
    click.option("--drop", metavar="NAME", multiple=True, help="Take a candidate off the ballots."),
)


class Unreadable(Exception):
    """A message for the terminal, which starts with the file's name."""


@dataclass(frozen=True)
class HowToRead:
    """The options above. None leaves a setting to the files."""

    options: ReadOptions
    changes: Mapping[str, str]
    seats: int | None
    unranked: Unranked | None

    def contest(self, files: Sequence[Path]) -> tuple[Combined, int, Unranked]:
        """Files as one contest, with its seats and its meaning of unranked."""
        parts = []
        for file in files:
            try:
                parts.append(Part(shown(file), rules.read(file, self.options)))
            except (rules.InputError, OSError) as error:
                raise Unreadable(f"{shown(file)}: {complaint(error)}") from None
        combined = Combined(parts, self.changes)
        try:
            combined.check()
            return combined, combined.seats(self.seats), combined.unranked(self.unranked)
        except rules.InputError as error:
            raise Unreadable(f"{combined.source}: {complaint(error)}") from None


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `files`, and the options above as one, `how`."""

    @wraps(command)
    def gathered(rename: Sequence[tuple[str, str]], drop: Sequence[str], **given: Any) -> None:
        options = ReadOptions()
        for name in options.offered():
            for value in given.pop(name):
                try:
                    options = options.answered(name, value)
                except rules.InputError as error:
                    raise click.BadParameter(str(error), param_hint=flag(name)) from None
        changes = dict(rename) | dict.fromkeys(drop, "")
        command(how=HowToRead(options, changes, given.pop("seats"), given.pop("unranked")), **given)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered


def shown(file: Path) -> str:
    """A file's name as the user gave it."""
    name = click.format_filename(file)
    return name if name.isprintable() else one_line(name)


def complaint(error: Exception) -> str:
    """What went wrong, with the options that would settle a doubt."""
    if isinstance(error, Ambiguous):
        return error.advice(command_line=True)
    return getattr(error, "strerror", None) or str(error)


def remarks(contest: Combined) -> list[str]:
    """Each repair and assumption, for standard error."""
    where = f"{contest.source}: " if len(contest.parts) == 1 else ""
    return [where + text for text in (*contest.reading.repairs, *contest.reading.notes)]
