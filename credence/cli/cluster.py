"""`credence web` and `credence worker`: the two halves of `serve`, to run on any machines."""

import os
import sys

import click

from credence import paths
from credence.aside.pool import HELPERS, PLACES
from credence.cli.database import start_django

THREADS = PLACES + 4
"""Of each gunicorn process. Four are left for voters, whatever else is asked of it."""
CONNECTIONS = THREADS + HELPERS
MOST_PROCESSES = 4
"""By default. With the workers, that stays well within PostgreSQL's 100 connections."""


@click.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True, help="The address and port.")
@click.option(
    "--processes",
    type=click.IntRange(1),
    help=f"gunicorn processes, each with up to {CONNECTIONS} database connections.  "
    f"[default: one for each core that it may use, up to {MOST_PROCESSES}]",
)
def web(bind: str, processes: int | None) -> None:
    """Serve the pages and the API with gunicorn, behind a proxy. It needs `worker` beside it."""
    start_django()
    from celery.utils.sysinfo import cpu_budget
    from django.conf import settings

    from elections.organisers import accounts

    if path := accounts.set_up_path():
        address = settings.PUBLIC_URL or f"http://{bind}"
        click.echo(f"Open this link to set up the first organiser: {address}{path}")
    processes = processes or min(cpu_budget().count, MOST_PROCESSES)
    click.echo(f"This web server holds up to {processes * CONNECTIONS} database connections.")
    options = f"--bind={bind}", f"--workers={processes}", f"--threads={THREADS}"
    gunicorn = [sys.executable, "-P", "-m", "gunicorn", *options, f"--pythonpath={paths.ROOT}"]
    os.execv(sys.executable, [*gunicorn, "credence.wsgi"])


@click.command()
def worker() -> None:
    """Run the Celery workers and the sweep."""
    start_django()
    from django.core.management import call_command

    call_command("worker")
