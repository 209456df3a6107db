"""The layout of the weighted majority graph, for a few candidates."""

import math
import textwrap
from dataclasses import dataclass
from itertools import combinations

from rules.election.outcome import ContestOutcome

MAX_NODES = 6
WIDTH = 400
_HALF_WIDTH, _HALF_HEIGHT = 56, 22
_LETTERS = 13

Point = complex


@dataclass(frozen=True)
class Node:
    """A candidate's box, by its centre. `lines` holds each line of the name with its baseline."""

    name: str
    x: int
    y: int
    lines: list[tuple[str, int]]
    wins: bool


@dataclass(frozen=True)
class Edge:
    """An arrow from the winner of a pair to the loser, or a dashed line if they are level."""

    title: str
    line: str
    head: str
    weight: str
    label: str
    label_x: int
    label_y: int
    label_width: int


@dataclass(frozen=True)
class Graph:
    """Candidates stand clockwise round an ellipse, the leader first."""

    nodes: list[Node]
    edges: list[Edge]
    height: int
    width: int = WIDTH


def of_leaders(outcome: ContestOutcome) -> Graph:
    """The graph that the page and the SVG file both draw."""
    count = outcome.count
    names = list(count.order[:MAX_NODES])
    at = [count.candidates.index(name) for name in names]
    return layout(names, [[count.margins[a][b] for b in at] for a in at], list(outcome.starred))


def layout(names: list[str], margins: list[list[int]], winners: list[str]) -> Graph:
    """Place the candidates, and put each margin where it is clear of the other arrows."""
    centres = _centres(len(names))
    pairs = [
        (a, b) if margins[a][b] >= 0 else (b, a) for a, b in combinations(range(len(names)), 2)
    ]
    lines = [(_exit(centres[a], centres[b]), _exit(centres[b], centres[a])) for a, b in pairs]
    largest = max(1, *(margins[a][b] for a, b in pairs))
    edges: list[Edge] = []
    taken: list[Point] = []
    for (a, b), (start, end) in zip(pairs, lines, strict=True):
        margin = margins[a][b]
        spot = _clearest(start, end, [line for line in lines if line != (start, end)], taken)
        taken.append(spot)
        weight = 1.25 + 2.75 * margin / largest
        ahead = (end - start) / abs(end - start)
        base = end - ahead * (7 + 1.5 * weight) if margin else end
        wing = ahead * 1j * (3.5 + weight * 0.75)
        outcome = f"beats {names[b]} by {margin:,}" if margin else f"is level with {names[b]}"
        edges.append(
            Edge(
                title=f"{names[a]} {outcome}",
                line=_points(start, base),
                head=_points(end, base + wing, base - wing) if margin else "",
                weight=f"{weight:.1f}",
                label=f"{margin:,}",
                label_x=round(spot.real),
                label_y=round(spot.imag),
                label_width=10 + 7 * len(f"{margin:,}"),
            )
        )
    nodes = [_node(name, at, name in winners) for name, at in zip(names, centres, strict=True)]
    return Graph(nodes, edges, height=max(node.y for node in nodes) + _HALF_HEIGHT + 4)


def _centres(count: int) -> list[Point]:
    left, top = _HALF_WIDTH + 4, _HALF_HEIGHT + 4
    if count == 2:
        return [complex(left, top), complex(WIDTH - left, top)]
    turns = [2 * math.pi * i / count for i in range(count)]
    across = (WIDTH / 2 - left) / max(map(math.sin, turns))
    down = {3: 120, 4: 140}.get(count, 185)
    return [
        complex(WIDTH / 2 + across * math.sin(t), top + down * (1 - math.cos(t))) for t in turns
    ]


def _exit(centre: Point, towards: Point) -> Point:
    """Where the line from a box's centre leaves the box, with a little air."""
    step = towards - centre
    return centre + step / max(
        abs(step.real) / (_HALF_WIDTH + 3), abs(step.imag) / (_HALF_HEIGHT + 3)
    )


def _clearest(
    start: Point, end: Point, others: list[tuple[Point, Point]], labels: list[Point]
) -> Point:
    crowd = [a + (b - a) * i / 30 for a, b in others for i in range(31)]

    def clearance(spot: Point) -> float:
        from_lines = [abs(spot - point) for point in crowd]
        from_labels = [abs(spot - label) / 2 for label in labels]
        return min(24, abs(spot - end) - 8, abs(spot - start), *from_lines, *from_labels, 24)

    shares = (0.46, 0.4, 0.54, 0.33, 0.6, 0.26, 0.67, 0.2, 0.74, 0.15)
    return max((start + (end - start) * share for share in shares), key=clearance)


def _node(name: str, centre: Point, wins: bool) -> Node:
    lines = textwrap.wrap(name, _LETTERS)
    if len(lines) > 2:
        lines = [lines[0], " ".join(lines[1:])[: _LETTERS - 1] + "…"]
    y = round(centre.imag)
    baselines = [y + 5] if len(lines) == 1 else [y - 3, y + 13]
    return Node(name, round(centre.real), y, list(zip(lines, baselines, strict=False)), wins)


def _points(*points: Point) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
