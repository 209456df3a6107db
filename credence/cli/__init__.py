"""The `credence` command."""

import atexit
import gc
import sys
from io import TextIOWrapper
from typing import cast

import click

from credence import paths
from credence.cli.backup import backup, restore
from credence.cli.cluster import web, worker
from credence.cli.count import count
from credence.cli.experiment import experiment
from credence.cli.export import export
from credence.cli.organiser import organiser
from credence.cli.serve import serve
from credence.cli.verify import verify
from rules import __version__


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Credence")
@click.pass_context
def credence(context: click.Context) -> None:
    """Ranked-ballot elections that say how sure the result is. With no command, serves the app.

    Settings are environment variables. CREDENCE_DATA is the folder that holds the data,
    CREDENCE_URL the public address, and EMAIL_URL the mail server.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


for command in (serve, count, export, verify, experiment, organiser, backup, restore, web, worker):
    credence.add_command(command)


def main() -> None:
    """Run the command line."""
    atexit.register(gc.freeze)  # Collecting numba's objects at exit would take a fifth of a second.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")  # Names may be in any script.
    credence(prog_name=paths.COMMAND)
