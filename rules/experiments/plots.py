"""The experiments' figures."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rules.calibration import WHOSE, Reliability
from rules.experiments import figures
from rules.experiments.asymptotics import PAIRS, PHIS, Disagreement
from rules.experiments.judging import Series
from rules.experiments.polling import TARGET, Progression
from rules.registry import RULES
from rules.tournaments.urns import Trajectory

_CORNERS = np.array([[0.5, 0.75**0.5], [0, 0], [1, 0]])


def asymptotics(rows: Sequence[Disagreement]) -> Figure:
    """A panel for each pair of rules. The first is the paper's Figure 5."""
    figure, axes = figures.panels(1, len(PAIRS))
    for pair, (panel, (a, b)) in enumerate(zip(axes, PAIRS, strict=True)):
        for phi in PHIS:
            own = [row for row in rows if row.phi == phi]
            shares = [row.differ[pair] / row.profiles for row in own]
            panel.plot([row.ballots for row in own], shares, marker=".", label=f"φ = {phi}")
        panel.set(title=f"{RULES[a].symbol} against {RULES[b].symbol}", xlabel="Ballots")
        figures.percentages(panel, "Profiles with different winners", top=None)
        panel.legend(frameon=False)
    return figure


def calibration(found: Mapping[str, Reliability]) -> Figure:
    """A reliability diagram: honest chances lie on the diagonal."""
    figure, (panel,) = figures.panels()
    for (whose, each), marker in zip(found.items(), "o.", strict=False):
        said, right = [band.said for band in each.bands], [band.right for band in each.bands]
        panel.plot(said, right, marker=marker, label=f"{WHOSE[whose]}, Brier {each.brier:.3f}")
    panel.plot([0, 1], [0, 1], color=figures.INK, linestyle="-", linewidth=0.6, zorder=1)
    panel.set(xlabel="Chance claimed, by band", xlim=(0, 1.02))
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    figures.percentages(panel, "Came true", top=1.02)
    panel.legend(frameon=False)
    return figure


def judging(sound: list[Series], flawed: list[Series], polled: list[Series]) -> Figure:
    """A panel for each that was measured. Crosses are what Credence claimed."""
    kinds = [
        ("A jury", "Looks", "True top five found", sound),
        ("A jury with flawed judges", "Looks", "True top five found", flawed),
        ("A pairwise poll", "Answers", "Polls that find the best", polled),
    ]
    kinds = [kind for kind in kinds if kind[-1]]
    figure, axes = figures.panels(1, len(kinds))
    for panel, (title, work, found, measured) in zip(axes, kinds, strict=True):
        for each in measured:
            marks = [score.work for score in each.scores]
            (line,) = panel.plot(marks, [s.found for s in each.scores], marker=".", label=each.name)
            if each.stop:
                panel.plot(marks, [s.claimed for s in each.scores], "x", color=line.get_color())
        ticks = sorted({round(score.work) for each in measured for score in each.scores})
        panel.set(title=title, xscale="log", xlabel=f"{work}. Crosses are the chances claimed")
        panel.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        panel.minorticks_off()
        figures.percentages(panel, found)
        panel.legend(
            frameon=False, fontsize="x-small", ncols=1 + len(measured) // 4, loc="lower right"
        )
    return figure


def urns(runs: Sequence[Trajectory], polls: Sequence[Progression] = ()) -> Figure:
    """The urns side by side, over their triangles if there are three candidates, over the polls."""
    drawings = [_shares, _triangle] if len(runs[0].game.candidates) == 3 else [_shares]
    rows = len(drawings) + 1 if polls else len(drawings)
    figure, axes = figures.panels(rows, len(runs))
    unused = iter(axes)
    for draw in drawings:
        for run in runs:
            draw(next(unused), run)
    for _, curves in groupby(polls, lambda curve: curve.options):
        _polls(next(unused), list(curves))
    for panel in unused:
        panel.set_visible(False)
    return figure


def _shares(panel: Axes, run: Trajectory) -> None:
    names, optimal, shares = run.game.candidates, run.game.optimal, run.shares
    shown = np.argsort(-optimal, kind="stable")[: len(figures.COLOURS)]
    for c in sorted(shown):
        (line,) = panel.plot(run.steps[1:], shares[1:, c], label=figures.literal(names[c][:30]))
        panel.axhline(optimal[c], color=line.get_color(), linewidth=0.6)
    panel.set(title=f"The {run.urn} urn", xscale="log", xlabel="Steps. Thin lines are optimal")
    figures.percentages(panel, "Share of the balls")
    panel.legend(frameon=False, fontsize="small", ncols=3, loc="upper center")


def _triangle(panel: Axes, run: Trajectory) -> None:
    path = run.shares @ _CORNERS
    panel.fill(*_CORNERS.T, facecolor="none", edgecolor=figures.INK)
    panel.plot(*path.T, linewidth=1)
    panel.plot(*path[-1], "o", color=figures.COLOURS[0], label="Last shares")
    panel.plot(*run.game.optimal @ _CORNERS, "*", markersize=11, label="Optimal")
    for name, (x, y) in zip(run.game.candidates, _CORNERS, strict=True):
        panel.text(x, y + (0.03 if y else -0.07), figures.literal(name[:30]), ha="center")
    panel.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.1, 0.97))
    panel.set_axis_off()
    panel.legend(frameon=False, fontsize="small", loc="upper right")


def _polls(panel: Axes, curves: list[Progression]) -> None:
    for curve in curves:
        panel.plot(curve.comparisons, curve.right, marker=".", label=curve.method)
    panel.axhline(TARGET, color=figures.INK, linewidth=0.6)
    panel.set(title=f"{curves[0].options} options", xscale="log", xlabel="Comparisons")
    figures.percentages(panel, "Polls that find the best", top=1.02)
    panel.legend(frameon=False, fontsize="small", loc="lower right")
