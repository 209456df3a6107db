"""The layout of the weighted majority graph, for a few candidates."""

import math
import textwrap
from dataclasses import dataclass
from itertools import combinations
from unicodedata import east_asian_width

from rules.election.outcome import ContestOutcome
from rules.prose import labels
from rules.prose.values import clipped

MAX_NODES = 6
WIDTH = 400
_HALF_WIDTH, _HALF_HEIGHT = 56, 22
_LETTERS = 14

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
    from_winner: bool


@dataclass(frozen=True)
class Graph:
    """Candidates stand clockwise round an ellipse, the leader first."""

    nodes: list[Node]
    edges: list[Edge]
    height: int
    width: int = WIDTH

    @property
    def has_gaps(self) -> bool:
        """Whether some pair was not compared."""
        return len(self.edges) < math.comb(len(self.nodes), 2)


def of_leaders(outcome: ContestOutcome) -> Graph:
    """The graph that the page and the SVG file both draw."""
    count = outcome.count
    names = list(count.order[:MAX_NODES])
    at = [count.candidates.index(name) for name in names]
    return layout(names, [[count.wins[a][b] for b in at] for a in at], list(outcome.starred))


def layout(names: list[str], wins: list[list[int]], winners: list[str]) -> Graph:
    """Place the candidates, and put each margin where it is clear of the other arrows.

    `wins[a][b]` ballots have a above b. A pair that no ballot compares has no edge.
    """
    centres = _centres(len(names))
    pairs = [
        (a, b) if wins[a][b] >= wins[b][a] else (b, a)
        for a, b in combinations(range(len(names)), 2)
        if wins[a][b] or wins[b][a]
    ]
    lines = [(_exit(centres[a], centres[b]), _exit(centres[b], centres[a])) for a, b in pairs]
    largest = max([1, *(wins[a][b] - wins[b][a] for a, b in pairs)])
    edges: list[Edge] = []
    taken: list[Point] = []
    for (a, b), (start, end) in zip(pairs, lines, strict=True):
        margin = wins[a][b] - wins[b][a]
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
                from_winner=margin > 0 and names[a] in winners,
            )
        )
    short = labels.distinct(names, _in_two_lines)
    nodes = [
        _node(name, short[name], at, name in winners)
        for name, at in zip(names, centres, strict=True)
    ]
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
        return min(24, abs(spot - end) - 8, abs(spot - start), *from_lines, *from_labels)

    shares = (0.46, 0.4, 0.54, 0.33, 0.6, 0.26, 0.67, 0.2, 0.74, 0.15)
    return max((start + (end - start) * share for share in shares), key=clearance)


def _in_two_lines(name: str) -> str:
    """As much as fits in a box. A word that is too long is cut, and never split between lines."""
    letters = _LETTERS // 2 if any(east_asian_width(c) in "WF" for c in name) else _LETTERS
    lines = textwrap.wrap(name, letters, break_long_words=" " not in name and letters < _LETTERS)
    both = filter(None, [*lines[:1], " ".join(lines[1:])])
    return "\n".join(clipped(line, letters) for line in both)


def _node(name: str, label: str, centre: Point, wins: bool) -> Node:
    lines, y = label.split("\n"), round(centre.imag)
    baselines = [y + 5] if len(lines) == 1 else [y - 3, y + 13]
    return Node(name, round(centre.real), y, list(zip(lines, baselines, strict=False)), wins)


def _points(*points: Point) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
