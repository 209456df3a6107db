"""The options, tables and figures that the experiments share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich import box
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")


def _figure_file(context: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """Refuse a name that cannot be written before the work, and not after it."""
    if file and file.suffix.lower() not in _FORMATS:
        raise click.BadParameter(f"The name must end in one of {', '.join(_FORMATS)}.")
    if file and not file.parent.is_dir():
        raise click.BadParameter(f"There is no folder {click.format_filename(file.parent)}.")
    return file


plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_figure_file,
    help="Also draw a figure, as PNG, SVG or PDF.",
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, help="For the draws.")


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Figures are aligned to the right."""
    table = Table(box=box.SIMPLE_HEAD, padding=0)
    for heading in headings:
        table.add_column(heading, justify="left" if heading == "Method" else "right")
    for row in rows:
        table.add_row(*row)
    Console(highlight=False).print(title, table)


def save(figure: "Figure", file: Path) -> None:
    """Write a figure in the format of the file's name."""
    try:
        figure.savefig(file)
    except OSError as error:
        raise click.FileError(click.format_filename(file), error.strerror) from None
