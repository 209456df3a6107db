"""`credence experiment calibration`: claimed against actual accuracy."""

from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

import rules
from credence.cli.experiment.output import plot_option, print_table, save, seed_option
from rules.calibration import SIZES, TRIALS, TRUTHS, Row, Truth, calibrate
from rules.settings import UNRANKED, Unranked


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--truth",
    type=click.Choice(TRUTHS),
    default="ballots",
    help="The right winner is that of all a file's ballots, or its first candidate.",
)
@click.option(
    "--ballots",
    "sizes",
    metavar="N",
    multiple=True,
    type=click.IntRange(1),
    default=SIZES,
    help="The size of a subsample. Repeat it for several.",
)
@click.option(
    "--trials",
    type=click.IntRange(1),
    default=TRIALS,
    help="Subsamples of each file and size.",
)
@click.option(
    "--unranked",
    type=click.Choice(UNRANKED),
    default="last",
    help="As for count.",
)
@seed_option
@plot_option
def calibration(
    files: tuple[Path, ...],
    truth: Truth,
    sizes: tuple[int, ...],
    trials: int,
    unranked: Unranked,
    seed: int,
    plot: Path | None,
) -> None:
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
    headings = "Ballots Files Trials Right Probability Stability Confidence Excess"
    print_table("Confidence claimed, against accuracy", headings.split(), map(_cells, rows))
    if undecided := sum(row.undecided for row in rows):
        click.echo(f"Left out, as tied or not settled: {undecided:,}.")
    if plot:
        from rules.experiments import plots

        save(plots.calibration(rows), plot)


def _read(file: Path) -> rules.Profile:
    try:
        return rules.read(file).profile
    except (rules.InputError, OSError) as error:
        reason = getattr(error, "strerror", error)
        raise click.ClickException(f"{click.format_filename(file)}: {reason}") from None


def _cells(row: Row) -> list[str]:
    shares = row.right, row.probability, row.stability, row.confidence
    return [
        *(f"{number:,}" for number in (row.ballots, row.profiles, row.trials)),
        *(f"{share:.1%}" for share in shares),
        f"{100 * (row.confidence - row.right):+.1f}",
    ]
