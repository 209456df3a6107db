import numpy as np
import pytest

from rules.solvers.numerics.octaves import condensed


@pytest.mark.parametrize("theta", [1e-12, 1e-8, 1e-5, 1e-3, 0.1, 30])
def test_a_few_points_stand_for_very_many_margins(theta):
    rows = (10 ** np.random.default_rng(0).uniform(-1, 8, (7, 1000))).astype(np.int64)
    points, weights = condensed(rows)
    assert len(points) < 500
    assert weights @ np.logaddexp(0, -theta * points) == pytest.approx(
        np.logaddexp(0, -theta * rows).sum(axis=1), rel=0, abs=1e-10
    )
