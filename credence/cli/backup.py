"""`credence backup` and `credence restore`."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from credence import paths
from credence.cli.database import start_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy everything to a new FILE. Voting can go on meanwhile. Keep the file private."""
    if file.exists():
        raise click.BadParameter("It exists already. Choose a new name.", param_hint="FILE")
    if not (os.environ.get("DATABASE_URL") or (paths.data_folder() / paths.DATABASE).exists()):
        raise click.ClickException(f"There is no database in {paths.data_folder()} to back up.")
    start_django()
    from django.db import DatabaseError

    from credence import backups

    try:
        backups.back_up(file)
    except (OSError, DatabaseError) as error:
        raise click.ClickException(f"No backup was made: {error}") from None
    click.echo(f"Backed up to {file}. It holds the secret key, rolls and ballots: keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--stopped-at",
    type=click.DateTime(["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M%z"]),
    metavar="TIME",
    help="When the lost server stopped, as in 2030-05-31T18:00, in UTC unless an offset follows. "
    "An election with a later deadline may then keep its ballots.",
)
def restore(file: Path, stopped_at: datetime | None) -> None:
    """Fill a new database from a backup.

    Set CREDENCE_DATA to a new folder, for this and for the server afterwards. Open elections wait
    for their organisers to resume them.
    """
    start_django(check_key=False)
    from credence import backups
    from elections.errors import Refused

    try:
        paused = backups.restore(
            file, stopped_at and stopped_at.replace(tzinfo=stopped_at.tzinfo or UTC)
        )
    except Refused as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Restored. The secret key is in {paths.data_folder() / paths.SECRET_KEY}.")
    for election in paused:
        click.echo(f"Paused until {election.owner} resumes it: {election}")
        if election.may_have_closed and election.turnout:
            click.echo(
                "  Its deadline has passed, so its results may have been seen, and it must start "
                "afresh. If the server stopped before then, restore again with --stopped-at."
            )
