"""The features of `import rules`."""

import rules
from benchmarks.features.inputs import RULES, Inputs
from benchmarks.features.rows import Row, Stopwatch
from benchmarks.trials.installation import Installation
from rules.framework import RANK, mallows
from rules.judging import Jury
from rules.tournaments import urns
from rules.tournaments.games import CYCLES


def use(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    """A count here starts from a profile. Through the other interfaces it reads the file too."""
    with timing(Row.READ_BLT):
        profile = rules.read(inputs.blt).profile
    with timing(Row.READ_TABLE):
        rules.read(inputs.table)
    with timing(Row.COUNT):
        outcome = rules.count(profile)
    with timing(Row.EXPLAIN, after=Row.COUNT):
        rules.explain(outcome, "fb1")
    with timing(Row.SEATS):
        rules.count(profile, seats=3)
    with timing(Row.PHI):
        rules.count(profile, phi=0.9)
    for feature, ids in RULES.items():
        with timing(feature):
            rules.count(profile, ids)
    with timing(Row.LOG):
        rules.count(rules.read(inputs.log).profile, ["thurstone"], unranked="ignored")
    with timing(Row.FRAMEWORK):
        RANK.decide(mallows(outcome.tally))
    with timing(Row.URNS):
        for urn in ("two-draw", "three-draw"):
            urns.run(CYCLES["three"].game, urn, inputs.size.steps)
    _judge(inputs, timing)


def _judge(inputs: Inputs, timing: Stopwatch) -> None:
    looks, jury, poll = inputs.size.looks, Jury(inputs.entries, 3), Jury(inputs.entries)
    seen: list[list[str]] = [[] for _ in range(10)]
    with timing(Row.LOOK, looks):
        for judge in (look % len(seen) for look in range(looks)):
            seen[judge].append(jury.next_entry(judge))
            jury.record(judge, inputs.ranked(seen[judge]))
    with timing(Row.STANDINGS):
        jury.standings()
    with timing(Row.VERDICT):
        rules.count(jury.profile, ["thurstone"], unranked="ignored", seats=3)
    with timing(Row.PAIR, looks):
        for voter in (look % len(seen) for look in range(looks)):
            poll.compare(voter, *inputs.ranked(poll.next_pair(voter)))
