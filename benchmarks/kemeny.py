"""Kemeny's rule, against other libraries and on the hardest files."""

import importlib.util
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import rules
from benchmarks.measuring import (
    blurred,
    heading,
    profiles,
    row,
    timed,
    timed_if_quick,
    timed_within,
)
from rules.budget import Budget
from rules.solvers.kemeny.best_orders import best_orders

HARD = (
    "00015-00000004.soc",
    "00043-00000088.soc",
    "00043-00000174.soc",
    "00050-00000001.soc",
    "00051-00000007.soi",
)
PEER_SECONDS = 10

Solver = Callable[[rules.Profile, rules.Tally], int | None]
"""Gives the proven least distance."""


def by_credence(profile: rules.Profile, tally: rules.Tally, seconds: float = 60) -> int | None:
    found = best_orders(tally.margins, Budget(seconds), seats=0)
    return None if found.gap else tally.distance(found.order)


def by_igraph(profile: rules.Profile, tally: rules.Tally) -> int:
    import igraph

    arcs = np.argwhere(tally.margins > 0)
    weights = tally.margins[tuple(arcs.T)]
    graph = igraph.Graph(len(tally.margins), arcs.tolist(), directed=True)
    return tally.unavoidable + int(weights[graph.feedback_arc_set(weights.tolist(), "ip_cg")].sum())


def _corankco(profile: rules.Profile, tally: rules.Tally) -> int:
    import corankco
    from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

    rankings = [[set(place) for place in r] for r, n in profile.counts.items() for _ in range(n)]
    # Unranked candidates come last, and a tie in the answer costs more than either order.
    scheme = corankco.ScoringScheme([[0, 1, 0, 0, 1, 0], [2, 2, 0, 2, 2, 2]])
    data = corankco.Dataset.from_raw_list(rankings)
    # Its default exact solver needs CPLEX. This one uses CBC.
    solver = ExactAlgorithmPulp()
    answer = solver.compute_consensus_rankings(data, scheme, True)
    order = [c.value for place in answer.consensus_rankings[0] for c in place]
    return tally.distance(order + [c for c in range(len(tally.margins)) if c not in order])


def _pref_voting(profile: rules.Profile, tally: rules.Tally) -> int:
    from pref_voting.other_methods import kemeny_young_rankings
    from pref_voting.profiles import Profile

    orders = [[c for (c,) in ranking] for ranking in profile.counts]
    return int(kemeny_young_rankings(Profile(orders, list(profile.counts.values())))[1])


def against_peers(folder: Path) -> None:
    """One proven order, from the tally. pref_voting tries all m! orders, so it gets small files."""
    peers: dict[str, Solver] = {"igraph": by_igraph, "corankco": _corankco}
    _compare(list(profiles(folder, 26, 1000)), peers)
    full = [(name, p) for name, p in profiles(folder, 7, 11) if name.endswith(".soc")]
    _compare(full, {"pref_voting": _pref_voting})


def _compare(files: list[tuple[str, rules.Profile]], peers: dict[str, Solver]) -> None:
    peers = {name: peer for name, peer in peers.items() if importlib.util.find_spec(name)}
    for solver, m in [
        (by_credence, 12),
        (by_credence, 40),
        *((peer, 5) for peer in peers.values()),
    ]:
        warm = blurred(m, 7, m / 2)
        solver(warm, rules.Tally.of(warm))
    heading("File", "Candidates", "Credence, s", *(f"{name}, s" for name in peers))
    both: dict[str, list[tuple[float, float]]] = {name: [] for name in peers}
    for name, profile in files:
        tally = rules.Tally.of(profile)
        seconds, distance = timed_if_quick(partial(by_credence, profile, tally))
        cells: list[object] = []
        for peer, solver in peers.items():
            theirs = timed_within(PEER_SECONDS, partial(solver, profile, tally))
            if theirs and theirs[1] != distance:
                raise SystemExit(f"{name}: {peer} gives {theirs[1]}, and Credence {distance}.")
            both[peer] += [(seconds, theirs[0])] if theirs else []
            cells.append(theirs[0] if theirs else f"over {PEER_SECONDS}")
        row(name, len(tally.margins), "not proven" if distance is None else seconds, *cells)
    for peer, pairs in both.items():
        ours, theirs = np.sum(pairs, axis=0) if pairs else (np.nan, np.nan)
        print(
            f"\n{peer} finishes {len(pairs)} of {len(files)}, in {theirs:.3g} s. "
            f"Credence takes {ours:.3g} s on those: {theirs / ours:.3g} times faster.\n"
        )


def hard_files(folder: Path) -> None:
    """The whole rule, and the shortest time limit tried that settles the winners."""
    rules.count(blurred(40, 7, 20), ["kemeny"])
    heading("File", "Candidates", "Seconds", "Proven", "Settled", "Settled within, s")
    for name in HARD:
        count = partial(rules.count, rules.read(folder / name).profile, ["kemeny"])
        seconds, outcome = timed(count)
        result = outcome.results["kemeny"]
        limits = (s for s in (1, 2, 5, 10, 20, 60) if count(time_limit=s).results["kemeny"].settled)
        row(name, len(result.ranking), seconds, result.proven, result.settled, next(limits, "–"))
