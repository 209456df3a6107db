"""Closing the gap that the linear relaxation leaves, by integer programming."""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.kemeny.triangles import Relaxation

_SCRIPT = Path(__file__).with_name("highs_process.py")


@dataclass(frozen=True)
class News:
    """No order costs less than `bound`. `x` meets the target and the cuts, but may be no order."""

    bound: float = 0
    x: Floats | None = None


def within(target: int, relaxation: Relaxation, cuts: Ints, budget: Budget) -> Iterator[News]:
    """Look for a whole-number x that obeys these cuts and costs at most `target`."""
    costs, reduced = relaxation.costs, relaxation.reduced_costs
    # Going against a reduced cost larger than the gap would overshoot the target.
    fixed = np.abs(reduced) > target - relaxation.bound + 1e-6
    x = np.where(fixed | (costs == 0), reduced < 0, costs < 0).astype(float)
    pairs, columns = np.unique(cuts[:, :3], return_inverse=True)
    outside = float(relaxation.constant + costs @ x - costs[pairs] @ x[pairs])
    problem = {
        "costs": costs[pairs],
        "lowest": np.where(fixed, x, 0)[pairs],
        "highest": np.where(fixed, x, 1)[pairs],
        "triangles": columns.reshape(-1, 3),
        "target": target - outside,
    }
    for news in _run(problem, budget):
        if "x" in news:
            x[pairs] = news["x"]
            yield News(x=x)
        else:
            yield News(target + 1 if "impossible" in news else news["bound"] + outside)


def _run(problem: dict[str, Any], budget: Budget) -> Iterator[dict[str, Any]]:
    pipe, ended = subprocess.PIPE, threading.Event()
    command = [sys.executable, "-P", str(_SCRIPT)]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as process:
        assert process.stdin
        assert process.stdout
        pickle.dump(problem, process.stdin)
        process.stdin.flush()

        def keep_time() -> None:
            while budget.remaining and not ended.wait(0.05):
                pass
            process.kill()

        threading.Thread(target=keep_time, daemon=True).start()
        try:
            yield from (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
            if process.wait() and budget.remaining:
                raise RuntimeError(f"HiGHS ended with status {process.returncode}.")
        finally:
            ended.set()
