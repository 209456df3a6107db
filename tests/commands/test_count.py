import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import rules
from credence.cli import credence
from credence.cli.experiment.calibration import calibration

FILE = "# ALTERNATIVE NAME 1: [bold]Ash\n# ALTERNATIVE NAME 2: Birch\n3: 1,2\n1: 2\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "trees.soi"
    path.write_text(FILE)
    return path


def count(*arguments):
    return CliRunner().invoke(credence, ["count", *map(str, arguments)])


def test_tables_name_the_winner_and_keep_names_as_text(file):
    text = " ".join(count(file, "--phi", "0.5").stdout.split())
    assert "4 ballots, 2 candidates" in text
    assert "Most likely best (f_B¹) [bold]Ash φ = 0.5; exact" in text
    assert "[bold]Ash 1 80.0% 0.2 80.0% 0.2 0" in text


def test_names_are_printed_whatever_the_terminals_encoding(tmp_path):
    (tmp_path / "votes.txt").write_text("Dvořák > Zoë", "utf-8")
    command = [sys.executable, "-m", "credence", "count", tmp_path / "votes.txt", "--rule", "borda"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    )
    assert "Dvořák" in done.stdout.decode()


def test_json_is_the_librarys_document_one_to_a_line(file):
    done = count(file, file, "--json", "--rule", "fb2", "--unranked", "ignored")
    direct = rules.count(rules.read(file).profile, ["fb2"], unranked="ignored").document(str(file))
    assert [json.loads(line) for line in done.stdout.splitlines()] == [direct, direct]


def test_a_bad_file_is_reported_and_the_rest_go_on(file, tmp_path):
    (tmp_path / "bad.soi").write_text(FILE + "1: 9\n")
    done = count(tmp_path / "bad.soi", tmp_path / "absent.soi", tmp_path, file, "--json")
    assert (done.exit_code, len(done.stdout.splitlines())) == (1, 1)
    assert done.stderr.replace(str(tmp_path), "").splitlines() == [
        "/bad.soi: Line 5: “9” is not the number of a candidate in this file.",
        "/absent.soi: No such file or directory",
        ": Is a directory",
    ]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--phi=1", "above 0 and below 1"),
        ("--phi=half", "above 0 and below 1"),
        ("--rule=plurality", "'plurality' is not one of"),
        ("--seats=0", "1 or more"),
        ("--time-limit=0", "seconds above 0"),
    ],
)
def test_a_bad_option_is_explained(file, option, message):
    done = count(file, option)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_seats_that_a_file_cannot_fill_are_reported(file):
    done = count(file, "--seats", 2)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "2 candidates for 2 seats" in done.stderr


def test_explain_adds_the_analyses_to_tables_and_documents(file):
    text = " ".join(count(file, "--explain", "--rule", "irv", "--rule", "fb1").stdout.split())
    assert "How sure is Instant runoff (IRV)?" in text
    assert "Least expected rank: [bold]Ash." in text
    document = json.loads(count(file, "--explain", "--json").stdout)
    assert document["explanation"]["rule"] == "fb1"
    assert document["results"]["g"]["stability"] == pytest.approx(0.78, abs=0.02)  # Beta(3.4, 1.8).
    assert f"[bold]Ash {document['confidence']['value']:.0%}" in text
    assert document["confidence"]["chances"]["[bold]Ash"] == document["confidence"]["value"]


def test_calibration_takes_a_rule_and_seats_and_draws_a_diagram(file, tmp_path):
    given = [str(file), "--ballots=3", "--trials=2", "--rule=stv"]
    done = CliRunner().invoke(calibration, [*given, f"--plot={tmp_path / 'bands.svg'}"])
    assert (done.exit_code, "Brier" in (tmp_path / "bands.svg").read_text()) == (0, True)
    assert (
        "2 candidates for 2 seats" in CliRunner().invoke(calibration, [*given, "--seats=2"]).stderr
    )


def test_calibration_gives_a_row_for_each_size_that_the_files_have(file):
    done = CliRunner().invoke(calibration, [str(file), "--ballots=3", "--ballots=9", "--trials=4"])
    assert done.stdout.split()[-8:-4] == ["3", "1", "4", "100.0%"]
    assert "The winner's figure, by band. Brier score 0." in done.stdout
    assert "No file gave 10 ballots" in CliRunner().invoke(calibration, [str(file)]).stderr
