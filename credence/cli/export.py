"""`credence export`: write ballots in another format."""

import sys
from pathlib import Path

import click

import rules
from credence.cli.files import HowToRead, Unreadable, complaint, reads_files, remarks, shown
from rules.exports.ballots import WRITERS, Ballots
from rules.settings import Settings


@click.command()
@reads_files
@click.option(
    "--to",
    required=True,
    type=click.Choice(list(WRITERS), case_sensitive=False),
    help="The format.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write.  [default: standard output]",
)
def export(files: tuple[Path, ...], how: HowToRead, to: str, output: Path | None) -> None:
    """Write ballot files, as one contest, in another format."""
    writer = WRITERS[to]
    try:
        contest, seats, unranked = how.contest(files)
        Settings(seats=seats)
        reading = contest.reading
        is_rated = reading.is_judged and bool(reading.raters)
        ballots = Ballots(reading.profile, reading.title, seats, unranked, is_rated=is_rated)
        pieces = (piece.encode() for piece in writer.write(ballots))
    except (Unreadable, rules.InputError) as error:
        raise click.ClickException(str(error)) from None
    for remark in (*remarks(contest), *writer.notes(ballots.outline)):
        click.echo(remark, err=True)
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        return
    try:
        with output.open("xb") as file:  # Never over a file, which may be the only copy of ballots.
            file.writelines(pieces)
    except OSError as error:
        raise click.ClickException(f"{shown(output)}: {complaint(error)}") from None
