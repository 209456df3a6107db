"""The features of the command line. Each time includes starting Python."""

import subprocess
import sys

from benchmarks.features.inputs import RULES, Inputs
from benchmarks.features.rows import Row, Stopwatch
from benchmarks.trials.client import require
from benchmarks.trials.installation import Installation
from benchmarks.trials.polls import Poll
from tests.server import ROOT


def use(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    """The backup holds one closed election of the size."""
    folder, blt = inputs.folder, inputs.blt
    poll = Poll(site.client, 0, inputs.names).open(inputs.size.ballots)
    site.run("benchmarks.trials.stuffing", "ballots", poll.id)
    poll.do("close")
    poll.get("results/")
    (folder / "record.json").write_text(site.client.api("GET", f"{poll.id}/record/").text)
    site.settle()
    commands = {
        Row.READ_BLT: ["count", blt, "--rule=borda"],
        Row.READ_TABLE: ["count", inputs.table, "--rule=borda"],
        Row.COUNT: ["count", blt],
        Row.SEATS: ["count", blt, "--seats=3"],
        Row.PHI: ["count", blt, "--phi=0.9"],
        **{row: ["count", blt, *(f"--rule={id}" for id in ids)] for row, ids in RULES.items()},
        Row.LOG: ["count", inputs.log],
        Row.EXPLAIN: ["count", blt, "--explain"],
        Row.EXPORT: ["export", blt, "--to=csv"],
        Row.FIGURES: ["count", blt, "--save", folder / "figures"],
        Row.VERIFY: ["verify", folder / "record.json"],
        Row.BACKUP: ["backup", folder / "backup"],
        Row.RESTORE: ["restore", folder / "backup"],
    }
    for feature, arguments in commands.items():
        data = {"CREDENCE_DATA": str(folder / "restored")} if feature is Row.RESTORE else {}
        with timing(feature):
            ran = subprocess.run(
                [sys.executable, "-m", "credence", *arguments],
                cwd=ROOT,
                env=site.environment | data,
                capture_output=True,
                text=True,
            )
        require(ran.returncode == 0, ran.stdout[-500:] + ran.stderr)
    site.client.api("DELETE", f"{poll.id}/").expect(204)
