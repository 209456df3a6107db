"""`credence experiment calibration`: claimed against actual accuracy."""

from collections.abc import Sequence
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

import rules
from rules.calibration import SIZES, TRIALS, TRUTHS, Row, Truth, calibrate
from rules.settings import UNRANKED, Unranked


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--truth",
    type=click.Choice(TRUTHS),
    default="ballots",
    show_default=True,
    help="The right winner is that of all a file's ballots, or its first candidate.",
)
@click.option(
    "--ballots",
    "sizes",
    metavar="N",
    multiple=True,
    type=click.IntRange(1),
    default=SIZES,
    show_default=True,
    help="The size of a subsample. Repeat it for several.",
)
@click.option(
    "--trials",
    type=click.IntRange(1),
    default=TRIALS,
    show_default=True,
    help="Subsamples of each file and size.",
)
@click.option(
    "--unranked",
    type=click.Choice(UNRANKED),
    default="last",
    show_default=True,
    help="As for count.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="For the draws.")
def calibration(
    files: tuple[Path, ...],
    truth: Truth,
    sizes: tuple[int, ...],
    trials: int,
    unranked: Unranked,
    seed: int,
) -> list[Row]:
    """Count subsamples of ballot files, and compare the confidence claimed with the accuracy."""
    profiles = [_read(file) for file in files]
    total = trials * sum(profile.ballots >= size for profile in profiles for size in sizes)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Counting subsamples", total=total)
        rows = calibrate(
            profiles,
            truth,
            sizes,
            trials=trials,
            unranked=unranked,
            seed=seed,
            watch=lambda: bar.advance(task),
        )
    if not rows:
        raise click.ClickException(
            f"No file gave {min(sizes):,} ballots with one winner. Try fewer --ballots."
        )
    Console(highlight=False).print(_table(rows))
    return rows


def _read(file: Path) -> rules.Profile:
    try:
        return rules.read(file).profile
    except (rules.InputError, OSError) as error:
        reason = getattr(error, "strerror", error)
        raise click.ClickException(f"{click.format_filename(file)}: {reason}") from None


def _table(rows: Sequence[Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    headings = "Ballots Files Trials Right Probability Stability Confidence Excess"
    for heading in headings.split():
        table.add_column(heading, justify="right")
    for row in rows:
        shares = row.right, row.probability, row.stability, row.confidence
        table.add_row(
            *(f"{number:,}" for number in (row.ballots, row.profiles, row.trials)),
            *(f"{share:.1%}" for share in shares),
            f"{100 * (row.confidence - row.right):+.1f}",
        )
    if undecided := sum(row.undecided for row in rows):
        table.caption = f"Left out, as tied or not settled: {undecided:,}."
    return table
