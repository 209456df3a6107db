from itertools import combinations

import pytest

from rules.exports import graph_layout as graph
from tests.rules.profiles import names, random_margins


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("m", range(2, graph.MAX_NODES + 1))
def test_no_label_or_box_overlaps_another_or_leaves_the_picture(m, seed):
    drawn = graph.layout(list(names(m)), random_margins(seed, m, largest=9999).tolist(), [])
    boxes = [(node.x, node.y, 56, 22) for node in drawn.nodes]
    boxes += [(edge.label_x, edge.label_y, edge.label_width / 2, 9) for edge in drawn.edges]
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert abs(x - x2) >= w + w2 or abs(y - y2) >= h + h2
    assert all(w <= x <= drawn.width - w and h <= y <= drawn.height - h for x, y, w, h in boxes)


def test_an_arrow_points_at_the_loser():
    drawn = graph.layout(["Left", "Right"], [[0, -3], [3, 0]], ["Right"])
    tip = float(drawn.edges[0].head.split(",")[0])
    assert drawn.nodes[0].x < tip < drawn.width / 2
    assert drawn.edges[0].title == "Right beats Left by 3"
