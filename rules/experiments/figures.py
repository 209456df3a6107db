"""The look of every figure. matplotlib is slow to import, so nothing that counts imports this."""

from itertools import cycle

from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

INK = "#333333"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b07d00", "#56b4e9", "#000000", "#777777")
"""After Okabe and Ito, for colour blindness. Lines also differ in their dashes."""
_DASHES = ("-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (9, 2)))


def panels(rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. It touches no global state, so threads may each draw."""
    figure = Figure(figsize=(4.8 * columns, 3.6 * rows), dpi=150, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    dashes = [dash for dash, _ in zip(cycle(_DASHES), COLOURS)]
    for panel in axes:
        panel.set_prop_cycle(cycler(color=COLOURS) + cycler(linestyle=dashes))
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(colors=INK, labelsize="small")
        panel.grid(axis="y", color="#e5e5e5")
    return figure, axes


def percentages(panel: Axes, label: str, top: float | None = 1) -> None:
    """Show shares up the side of a panel, from 0."""
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.set(ylabel=label, ylim=(0, top))


def literal(text: str) -> str:
    """A user's text as a label. matplotlib would read $…$ as a formula, and hide a leading _."""
    visible = f" {text}" if text.startswith("_") else text
    return visible.replace("$", r"\$")
