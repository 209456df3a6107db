from itertools import combinations

import pytest

from rules.exports import graph_layout as graph
from rules.prose import labels
from tests.rules.profiles import names, random_margins


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("m", range(2, graph.MAX_NODES + 1))
def test_no_label_or_box_overlaps_another_or_leaves_the_picture(m, seed):
    drawn = graph.layout(
        list(names(m)), (random_margins(seed, m, largest=9999).clip(0) + 1).tolist(), []
    )
    boxes = [(node.x, node.y, 56, 22) for node in drawn.nodes]
    boxes += [(edge.label_x, edge.label_y, edge.label_width / 2, 9) for edge in drawn.edges]
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert abs(x - x2) >= w + w2 or abs(y - y2) >= h + h2
    assert all(w <= x <= drawn.width - w and h <= y <= drawn.height - h for x, y, w, h in boxes)


def test_an_arrow_points_at_the_loser():
    drawn = graph.layout(["Left", "Right"], [[0, 1], [4, 0]], ["Right"])
    tip = float(drawn.edges[0].head.split(",")[0])
    assert drawn.nodes[0].x < tip < drawn.width / 2
    assert drawn.edges[0].title == "Right beats Left by 3"


def test_a_level_pair_has_a_line_and_one_that_nobody_compared_has_none():
    drawn = graph.layout(["A", "B", "C"], [[0, 2, 0], [2, 0, 0], [0, 0, 0]], [])
    assert ([edge.title for edge in drawn.edges], drawn.has_gaps) == (["A is level with B"], True)


@pytest.mark.parametrize(
    ("candidates", "telling"),
    [
        ([f"Proposal to amend the bylaws, option {x}" for x in "ABC"], ["A", "B", "C"]),
        (
            [
                f"Committee for the {side} region, seat {n}"
                for side in ("north", "south")
                for n in (1, 2)
            ],
            ["north", "north", "south", "south"],
        ),
        ([f"Donaudampfschifffahrtsgesellschaft{x}" for x in ("en", "s")], ["en", "s"]),
        ([f"東京都渋谷区の大きな会議場で開催する第{n}案" for n in "一二"], ["一", "二"]),
        (
            [
                "Move the meeting to the old town hall",
                "Move the meeting to the old town hall annex",
            ],
            ["", "annex"],
        ),
    ],
)
def test_long_names_stay_distinct(candidates, telling):
    wins = [[1] * len(candidates)] * len(candidates)
    boxes = [[line for line, _ in node.lines] for node in graph.layout(candidates, wins, []).nodes]
    assert len(set(map(tuple, boxes))) == len(candidates)
    assert all(len(box) <= 2 and max(map(len, box)) <= 14 for box in boxes)
    assert [part in " ".join(box) for part, box in zip(telling, boxes, strict=True)] == [
        True
    ] * len(boxes)


def test_only_names_that_nothing_else_tells_apart_are_numbered():
    found = labels.distinct(["A", "Longer one", "Longer two"], lambda text: text[:4])
    assert list(found.values()) == ["A", "1. L", "2. L"]
