import csv
import io
import json

import pytest
from click.testing import CliRunner

import rules
from credence.cli import credence
from tests.rules.files import BALLOTS, TEXTS, ballots
from tests.rules.test_combining import NORTH, SOUTH
from tests.rules.test_tables import TWO


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run("count a b", a="A > B", b="...") writes the files first."""
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return CliRunner().invoke(credence, command.split(), catch_exceptions=False)

    return run


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_gives_a_row_for_each_file_rule_and_phi_and_goes_on_after_a_bad_file(run, jobs):
    files = {f"f{n}": "3: [=A] > B\nB" if n != 7 else "1: A, B" for n in range(20)}
    options = f"--csv --rule fb2 --rule g --phi 0.5 --phi 0.25 --jobs {jobs}"
    done = run(f"count {' '.join(files)} {options}", **files)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["file"], row["phi"], row["rule"], row["winners"]) for row in rows] == [
        (file, phi, rule, "'=A")
        for file in files
        for phi in ("0.5", "0.25")
        for rule in ("fb2", "g")
        if file != "f7"
    ]
    assert [float(rows[n]["probability"]) for n in (0, 2)] == pytest.approx([4 / 5, 16 / 17])
    assert done.exit_code == 1
    assert "f7: Line 1: Commas give no order" in done.stderr
    assert "Counted 20 of 20 files." in done.stderr


def test_an_ambiguous_file_names_the_option_that_settles_it(run):
    assert "Give --question 1 (“Chair”) or --question 2 (“Lunch”)." in run("count f", f=TWO).stderr
    medals = "Gold,Silver,Pax\nA,B,1\nB,A,3"
    assert "Give --columns 1-2=rank (they hold names" in run("count m", m=medals).stderr
    mapped = run("count m --columns 1-2=rank --columns Pax=count --header-rows 1 --json --rule g")
    assert json.loads(mapped.stdout)["wins"] == [[0, 1], [3, 0]]
    assert "Expected a pair such as" in run("count m --columns rank").stderr
    for best, winner in (("lowest", "B"), ("highest", "A")):
        done = run(f"count f --question chair --best {best} --json --rule g")
        assert json.loads(done.stdout)["results"]["g"]["winners"] == [winner]
        assert f"The {best} number is taken as the best" in done.stderr


def test_a_files_own_settings_apply_unless_others_are_given(run):
    def settings(options):
        file = "#/Number of Seats: 2\n#/Implicit Ranking: false\nA > B > C"
        own = json.loads(run(f"count f --json --rule g {options}", f=file).stdout)["settings"]
        return own["seats"], own["unranked"]

    assert (settings(""), settings("--seats 1 --unranked last")) == ((2, "ignored"), (1, "last"))
    assert "--seats changes them" in run("count f --rule bipartisan").stderr


def test_files_counted_together_are_checked_for_consistency(run):
    done = run("count n s --together --rule kemeny", n=NORTH, s=SOUTH)
    text = " ".join(done.stdout.split())
    assert "18 ballots, 3 candidates" in text
    assert "each file alone elects A, but together they elect C." in text


def test_results_are_saved_as_json_csv_and_figures(run, tmp_path):
    printed = run("count f f --save out --json", f=NORTH).stdout.splitlines()[0]
    kinds = ("results.json", "results.csv", "graph.svg", "probabilities.svg")
    saved = {path.name for path in (tmp_path / "out").iterdir()}
    assert saved == {f"{stem}-{kind}" for stem in ("f", "f-2") for kind in kinds}
    assert (tmp_path / "out/f-results.json").read_text().strip() == printed


def test_export_converts_and_never_writes_over_a_file(run, tmp_path):
    assert (
        ballots(rules.read_bytes(run("export f --to csv", f=TEXTS["blt"]).stdout_bytes)) == BALLOTS
    )
    assert run("export f --to abif -o g --drop cy --rename Bo Bob").exit_code == 0
    assert ballots(rules.read(tmp_path / "g")) == {"Zoë > Bob": 2, "Bob > Zoë": 1, "": 1}
    assert (run("export g --to blt -o f").exit_code, ballots(rules.read("f"))) == (1, BALLOTS)
    refused = run("export h --to blt", h="A,B,C\n1,,No opinion")
    assert (refused.exit_code, refused.stdout, "Use CSV" in refused.stderr) == (1, "", True)
