"""One integer program in HiGHS, run as a process of its own so that it can be stopped at once.

HiGHS hears an interrupt only between its linear programs, which can take many seconds. This script
reads a pickled problem, and prints a JSON object on a line for each thing that it learns: a
`bound`, an `x` that meets the target, or that the target is `impossible`. It imports nothing of
Credence, and so starts quickly.
"""

import json
import os
import pickle
import sys
import threading
from typing import Any

import highspy
import numpy as np

_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.99,
    "mip_max_leaves": 100_000,  # Bounds the memory of the search tree.
    # Local search finds orders faster than HiGHS can. Its work is the proof.
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


def solve(costs: Any, lowest: Any, highest: Any, triangles: Any, target: float) -> None:
    """Seek whole numbers x with 0 ≤ x[a] + x[b] − x[c] ≤ 1 for each triangle, within the target."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in (_OPTIONS | {"objective_bound": target + 0.5}).items():
        highs.setOptionValue(option, value)
    columns, rows = np.arange(len(costs)), len(triangles)
    highs.addVars(len(costs), lowest, highest)
    highs.changeColsCost(len(costs), columns, costs)
    highs.changeColsIntegrality(len(costs), columns, np.ones(len(costs), np.uint8))
    starts, entries = 3 * np.arange(rows), np.tile([1.0, 1.0, -1.0], rows)
    highs.addRows(rows, np.zeros(rows), np.ones(rows), 3 * rows, starts, triangles.ravel(), entries)
    best = -np.inf

    def between_steps(event: Any) -> None:
        nonlocal best
        if event.data_out.mip_dual_bound > best:
            best = event.data_out.mip_dual_bound
            _say(bound=min(best, target))
        if event.data_out.mip_primal_bound < target + 0.5:
            event.interrupt()

    highs.cbMipInterrupt.subscribe(between_steps)
    highs.run()
    info, finished = highs.getInfo(), highspy.HighsModelStatus
    feasible = info.primal_solution_status == highspy.kSolutionStatusFeasible
    if feasible and info.objective_function_value < target + 0.5:
        _say(x=np.round(highs.getSolution().col_value).tolist())
    elif highs.getModelStatus() in (finished.kOptimal, finished.kInfeasible):
        _say(impossible=True)


def _say(**news: object) -> None:
    print(json.dumps(news), flush=True)


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    problem = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    solve(**problem)
