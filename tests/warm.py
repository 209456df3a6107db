"""Compiles the usual kernels, so that tests which start side by side need not wait for them."""

import random

import rules
from rules.tournaments import urns
from rules.tournaments.games import CYCLES

if __name__ == "__main__":
    for size, seats in ((4, 1), (4, 2), (14, 1), (30, 1)):
        names = [str(number) for number in range(size)]
        rankings = [random.Random(seed).sample(names, size) for seed in range(3)]
        profile = rules.Profile.from_rankings(names, [names, *rankings], [2, 1, 1, 1])
        able = [rule.id for rule in rules.RULES.values() if rule.can_fill(seats)]
        outcome = rules.count(profile, able, seats=seats, time_limit=1)
        rules.explain(outcome, "fb1", time_limit=2)
    rules.count(rules.Profile.from_rankings(2, [[0, 1]]), ["thurstone"])
    urns.run(CYCLES["three"].game, "three-draw", 10)
