"""`credence experiment calibration`: claimed against actual accuracy."""

from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

import rules
from credence.cli.experiment.output import plot_option, print_table, save, seed_option
from rules.calibration import (
    SIZES,
    TRIALS,
    TRUTHS,
    WHOSE,
    Band,
    Row,
    Truth,
    by_band,
    by_size,
    run_trials,
)
from rules.registry import REFERENCE_RULE, RULES
from rules.settings import UNRANKED, Unranked


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--rule", type=click.Choice(list(RULES)), default=REFERENCE_RULE, help="The rule that counts."
)
@click.option(
    "--seats",
    type=click.IntRange(1),
    help="The seats to fill. By default, the file's own if the rule can fill them, or else 1.",
)
@click.option(
    "--truth",
    type=click.Choice(TRUTHS),
    default="ballots",
    help="The right winners are those of all a file's ballots, or its first candidates.",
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
    rule: str,
    seats: int | None,
    truth: Truth,
    sizes: tuple[int, ...],
    trials: int,
    unranked: Unranked,
    seed: int,
    plot: Path | None,
) -> None:
    """Count subsamples of ballot files, and compare the confidence claimed with the accuracy."""
    readings = [_read(file) for file in files]
    profiles = [reading.profile for reading in readings]
    stated = [(RULES[rule].many_seats and reading.seats) or 1 for reading in readings]
    total = trials * sum(profile.ballots >= size for profile in profiles for size in sizes)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Counting subsamples", total=total)
        try:
            done = run_trials(
                profiles,
                truth,
                sizes,
                trials=trials,
                rule=rule,
                seats=seats or stated,
                unranked=unranked,
                seed=seed,
                watch=lambda: bar.advance(task),
            )
        except rules.InputError as error:
            raise click.ClickException(str(error)) from None
    rows, found = by_size(done), by_band(done)
    if not rows:
        raise click.ClickException(
            f"No file gave {min(sizes):,} ballots with one winner. Try fewer --ballots."
        )
    for whose, each in found.items():
        title = f"{WHOSE[whose]}, by band. Brier score {each.brier:.4f}"
        print_table(title, ["Band", "Claims", "Said", "Right", "Excess"], map(_band, each.bands))
    headings = "Ballots Files Trials Right Probability Stability Confidence Excess"
    print_table(f"{WHOSE['winner']}, by size", headings.split(), map(_cells, rows))
    if undecided := sum(not trial.winner for trial in done):
        click.echo(f"Left out of the winner's figures, as tied or not settled: {undecided:,}.")
    if plot:
        from rules.experiments import plots

        save(plots.calibration(found), plot)


def _read(file: Path) -> rules.Reading:
    try:
        return rules.read(file)
    except (rules.InputError, OSError) as error:
        reason = getattr(error, "strerror", error)
        raise click.ClickException(f"{click.format_filename(file)}: {reason}") from None


def _band(band: Band) -> list[str]:
    shares = f"{band.said:.1%}", f"{band.right:.1%}", f"{100 * (band.said - band.right):+.1f}"
    return [f"{100 * band.low:.0f}–{band.high:.0%}", f"{band.claims:,}", *shares]


def _cells(row: Row) -> list[str]:
    shares = row.right, row.probability, row.stability, row.confidence
    return [
        *(f"{number:,}" for number in (row.ballots, row.profiles, row.trials)),
        *("" if share is None else f"{share:.1%}" for share in shares),
        f"{100 * (row.confidence - row.right):+.1f}",
    ]
