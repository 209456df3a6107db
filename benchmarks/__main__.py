"""The benchmarks' command line."""

from pathlib import Path

import click

from benchmarks import (
    bylaws,
    commands,
    exact,
    judging,
    kemeny,
    limits,
    reading,
    sampling,
    tournaments,
    variants,
)

BENCHMARKS = {
    "kemeny": kemeny.against_peers,
    "hard": kemeny.hard_files,
    "variants": variants.both_rules,
    "exact": exact.against_log_space,
    "learned": exact.cost_of_learning,
    "sampling": sampling.against_plain,
    "coverage": sampling.coverage,
    "reading": reading.scaling,
    "tables": reading.tables,
    "refusals": reading.refusals,
    "start": commands.first_counts,
    "explain": commands.explaining,
    "bylaws": bylaws.against_peers,
    "transfers": bylaws.speed,
    "limits": limits.sweep,
    "tournaments": tournaments.solutions,
    "held-out": judging.held_out,
    "comparisons": judging.comparisons,
    "urns": tournaments.urns,
}


@click.command()
@click.argument("name", type=click.Choice(list(BENCHMARKS)))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(name: str, folder: Path) -> None:
    """Run a benchmark on a FOLDER of PrefLib files, and print a Markdown table."""
    BENCHMARKS[name](folder)


if __name__ == "__main__":
    main()
