import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from credence.cli.experiment import experiment
from rules.experiments import judging


def run(line, *more):
    return CliRunner().invoke(experiment, [*line.split(), *map(str, more)])


def test_asymptotics_prints_the_same_tables_each_time_and_draws_them(tmp_path):
    line = "asymptotics --profiles 10 --mallows-profiles 10"
    text = run(line, "--plot", tmp_path / "a.svg").stdout
    rows = [row.split() for row in text.splitlines() if row.strip()[:1].isdigit()]
    assert [row[0] for row in rows[:20]] == [f"{n:,}" for n in range(100, 2001, 100)]
    assert {len(row) for row in rows} == {10}
    assert text == run(line).stdout != run(line, "--seed", 1).stdout
    assert "g against Kemeny" in (tmp_path / "a.svg").read_text()


def test_urns_prints_the_gaps_and_the_polls_and_draws_them(tmp_path):
    done = run("urns --steps 500 --runs 3 --polls 3 --comparisons 16 --plot", tmp_path / "u.svg")
    text = " ".join(done.stdout.split())
    assert "Steps two-draw three-draw fast" in text
    assert " 500 0." in text
    assert "50 f_B¹ on random pairs over 16" in text
    assert all(title in (tmp_path / "u.svg").read_text() for title in ("Scissors", "50 options"))


def test_judging_prints_each_method_beside_its_claims_and_draws_them(tmp_path, monkeypatch):
    monkeypatch.setattr("rules.experiments.judging.ENTRIES", 30)
    monkeypatch.setattr("rules.experiments.judging._MOST", 100)
    for marks in ("_JURY_MARKS", "_FLAWED_MARKS", "_POLL_MARKS"):
        monkeypatch.setattr(judging, marks, dict.fromkeys(getattr(judging, marks), (60,)))
    done = run("judging --juries 1 --polls 1 --plot", tmp_path / "j.svg")
    text = " ".join(done.stdout.split())
    assert re.search(r"Credence \d+ \(\d+\) \d+ \(\d+\) at 100 Dealt evenly", text)
    assert re.search(r"Crowd-BT, one backwards \d+ How often", text)
    assert re.search(r"Three-draw urn \d+ \(\d+\) Random pairs", text)
    assert "A pairwise poll" in (tmp_path / "j.svg").read_text()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("judging --juries 0 --polls 0", "nothing to measure"),
        ("urns --plot figure.txt", "must end in one of"),
        ("asymptotics --plot nowhere/figure.png", "no folder nowhere"),
        ("urns --steps 1000000000", "can run 1 to 100,000,000 steps"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(line, advice):
    done = run(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert advice in done.stderr


def test_the_command_line_starts_without_the_experiments_or_matplotlib():
    code = "import sys, credence.cli, credence.cli.experiment; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "rules.registry" in loaded
    assert "matplotlib" not in loaded
    assert "rules.experiments" not in loaded
