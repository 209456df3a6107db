"""How long the confidence and the other analyses take, against the winner alone."""

import random
import statistics
import time
from dataclasses import replace

from benchmarks.measuring import heading, row
from benchmarks.trials.client import PATIENCE, require
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.polls import Poll

_SHAPES = [(20, 30), (20, 500), (40, 30), (40, 500)]
"""Candidates and voters."""
_PARTS = ("elected", "confidence", "analysis")
_ELECTIONS = 5


def after_the_close(set_up: str) -> None:
    """Medians of five elections, each with ballots of its own."""
    heading("Candidates", "Voters", "Winner, s", "Confidence, s", "Ratio", "Worst", "Analyses, s")
    with installed(set_up) as site:
        for shape in _SHAPES:
            waits = [_waits(site, seed, *shape) for seed in range(_ELECTIONS)]
            winner, confidence, analyses = map(statistics.median, zip(*waits, strict=True))
            ratios = [sure / won for won, sure, _ in waits]
            row(*shape, winner, confidence, statistics.median(ratios), max(ratios), analyses)


def _waits(site: Installation, seed: int, candidates: int, voters: int) -> list[float]:
    """Each voter blurs one order by as many places as it has, so the majorities go in circles."""
    poll = Poll(site.client, seed, [f"Candidate {n}" for n in range(candidates)]).open(voters)
    draw = random.Random(seed)
    for voter in poll.voters:
        order = sorted(range(candidates), key=lambda c: draw.gauss(c, candidates))
        poll.vote(replace(voter, orders=[tuple(order)]), site.client.api)
    site.settle()
    start, waits = time.perf_counter(), list[float]()
    poll.do("close")
    while len(waits) < len(_PARTS):
        answer = site.client.api("GET", f"{poll.id}/results/").expect(200, 202)
        waited = time.perf_counter() - start
        require(waited < PATIENCE, "It never came.")
        result = answer.json["contests"][0] if answer.status == 200 else {}
        waits += [waited for part in _PARTS[len(waits) :] if result.get(part)]
        time.sleep(0.02 + waited / 50)
    return waits
