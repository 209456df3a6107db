"""A small count runs its kernels as plain Python, and gets what the compiled ones get."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest

import rules
from rules import kernels
from rules.documents import plain
from tests.server import ROOT


def made_up(seed):
    """With ties, short ballots, and counts too large for a short integer or a plain double."""
    draw = random.Random(seed)
    names = list("ABCDE"[: draw.randint(2, 5)])
    rankings = []
    for _ in range(draw.randint(1, 7)):
        first, *rest = draw.sample(names, draw.randint(1, len(names)))
        rankings.append([[first, *rest[:1]], *rest[1:]] if draw.random() < 0.3 else [first, *rest])
    most = draw.choice([1, 3, 10**6])
    return rules.Profile.from_rankings(names, rankings, [draw.randint(1, most) for _ in rankings])


def flat(value, path=""):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, part in parts for k, v in flat(part, f"{path}/{key}").items()}
    return {path: value}


@pytest.mark.parametrize("seed", range(6))
def test_both_ways_give_one_answer(seed, monkeypatch):
    profile, answers = made_up(seed), []
    settings = {"unranked": ("last", "ignored")[seed % 2], "phi": (None, 0.5, 0.9)[seed % 3]}
    monkeypatch.setattr(kernels, "always_compile", lambda: None)
    for seconds in (0, math.inf):
        monkeypatch.setattr(kernels._uncompiled, "seconds_left", seconds)
        outcome = rules.count(profile, list(rules.RULES), **settings)
        explained = rules.explain(outcome, ("kemeny", "fb1", "irv", "schulze")[seed % 4])
        answers.append(flat([outcome.document(), plain(explained)]))
    compiled, uncompiled = answers
    assert uncompiled == {
        path: pytest.approx(value, rel=1e-7, abs=1e-9) if isinstance(value, float) else value
        for path, value in compiled.items()
    }


def test_a_kernel_is_compiled_for_a_large_array_and_from_then_on(monkeypatch):
    class Dispatcher:
        def __call__(self, numbers):
            return "compiled"

    monkeypatch.setattr(kernels._uncompiled, "seconds_left", 1)
    monkeypatch.setattr(kernels, "_dispatcher", lambda function: Dispatcher())
    kernel = kernels.kernel_beyond(5)(lambda numbers: "plain")
    ways = [kernel((np.zeros(size), np.zeros(2))) for size in (2, 3, 2)]
    assert ways == ["plain", "compiled", "compiled"]


def test_a_small_count_does_not_import_numba():
    script = (
        "import math, sys, rules; rules.kernels._uncompiled.seconds_left = math.inf;"
        "rules.count(rules.Profile.from_rankings('ABC', map(list, ['ABC', 'BCA', 'CAB', 'BA'])));"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"False"
