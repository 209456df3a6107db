"""`credence count`: count ballot files, with no database."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

import rules
from credence.cli.explained import explained
from credence.cli.tables import report
from rules import prose
from rules.counting import check_rules
from rules.registry import DEFAULT_RULES
from rules.settings import DEFAULT_TIME_LIMIT, UNRANKED, Settings, Unranked, parse_phi


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--rule",
    "chosen",
    multiple=True,
    type=click.Choice(list(rules.RULES), case_sensitive=False),
    default=DEFAULT_RULES,
    show_default=True,
    help="A rule to count by. Repeat it for several.",
)
@click.option(
    "--phi",
    metavar="P|auto",
    default="auto",
    show_default=True,
    help="How noisy voters are, from near 0 (almost always right) to near 1 (almost guessing). "
    "auto learns it from the ballots.",
)
@click.option(
    "--unranked",
    type=click.Choice(UNRANKED, case_sensitive=False),
    default="last",
    show_default=True,
    help="Candidates left off a ballot tie for last, or take part in no comparison.",
)
@click.option(
    "--seats", metavar="K", type=int, default=1, show_default=True, help="How many to elect."
)
@click.option(
    "--time-limit",
    metavar="S",
    type=float,
    default=DEFAULT_TIME_LIMIT,
    show_default=True,
    help="Seconds for each file. A rule that needs longer says who may still win.",
)
@click.option(
    "--explain",
    is_flag=True,
    help="Then analyse how sure the result is, for as long again. It concerns fb1, or the first "
    "rule named.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one result document per line.")
def count(
    files: tuple[Path, ...],
    chosen: tuple[str, ...],
    phi: str,
    unranked: Unranked,
    seats: int,
    time_limit: float,
    explain: bool,
    as_json: bool,
) -> None:
    """Count PrefLib files. A bad file is reported, the rest go on, and the exit status is 1."""
    try:
        settings = Settings(parse_phi(phi), unranked, time_limit, seats)
        check_rules(chosen, settings)
    except rules.InputError as error:
        raise click.UsageError(str(error)) from None
    failed = False
    for file in files:
        shown = click.format_filename(file)
        try:
            reading = rules.read(file)
            for repair in reading.repairs:
                click.echo(f"{shown}: {repair}", err=True)
            with _progress_bar(told=set()) as watch:
                outcome = rules.count(reading.profile, chosen, **vars(settings), watch=watch)
        except (rules.InputError, OSError) as error:
            click.echo(f"{shown}: {getattr(error, 'strerror', error)}", err=True)
            failed = True
            continue
        document, page = (
            outcome.document(shown),
            Console(highlight=False, markup=False, emoji=False),
        )
        if not as_json:
            page.print(report(document, reading.title))
        if explain:
            rule = "fb1" if chosen == DEFAULT_RULES else chosen[0]
            with _progress_bar(told=set(chosen)) as watch:
                explanation = rules.explain(outcome, rule, time_limit=time_limit, watch=watch)
            document = explanation.added_to(document)
        if as_json:
            click.echo(json.dumps(document, allow_nan=False))
        elif explain:
            page.print(explained(document))
        if not all(result.final for result in outcome.results.values()):
            click.echo(
                f"{shown}: Not all is settled or proven. A longer --time-limit may do it.", err=True
            )
    sys.exit(int(failed))


@contextmanager
def _progress_bar(told: set[str]) -> Iterator[Callable[[rules.Progress], None]]:
    """A bar on the terminal, and each winner not yet `told` as it comes, if work takes a while."""
    console = Console(stderr=True)
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("", total=1)

    def watch(progress: rules.Progress) -> None:
        bar.update(task, completed=progress.fraction, description=progress.stage)
        bar.start()
        for rule, result in progress.so_far.results.items():
            if rule not in told and console.is_terminal:
                told.add(rule)
                verdict = prose.verdict(vars(result))
                console.print(Text(f"{rules.RULES[rule].label}: {verdict}", style="dim"))

    try:
        yield watch
    finally:
        if bar.live.is_started:
            bar.stop()
