"""A rule is one module and one row: these two are declared here and nowhere else."""

import csv
import json
import re
from dataclasses import dataclass

import pytest
from rich.console import Console

import rules
from credence.cli.tables import report
from rules.counts.warnings import Warnings
from rules.election.outcome import ContestOutcome
from rules.models.model import Model
from rules.registry import RULES, Rule
from rules.results.probabilities import ProbabilityResult
from rules.results.scores import ScoreResult, top
from tests.elections.steps import audit_of, audited, close, record_of, words
from tests.rules.profiles import typed

pytestmark = pytest.mark.any_database

BALLOTS = ("5: Ash Birch", "3: Birch Ash", "2: Cedar Ash")


def by_firsts(kind, field, values, tally, seats):
    winners, tied = top(values, seats)
    return kind(
        winners=tally.names(winners),
        tied=tally.names(tied),
        settled=True,
        ranking=tally.names(top(values, len(values))[0]),
        **{field: dict(zip(tally.candidates, values, strict=True))},
    )


def plurality(tally, settings, budget):
    return by_firsts(ScoreResult, "score", tally.firsts.tolist(), tally, settings.seats)


def dictator(tally, settings, budget):
    shares = (tally.firsts / tally.firsts.sum()).tolist()
    return by_firsts(ProbabilityResult, "probability", shares, tally, settings.seats)


@dataclass(frozen=True)
class OneVoterKnows(Model):
    assumption = "one voter knows best"


@pytest.fixture(autouse=True)
def _rows(monkeypatch):
    for row in (
        Rule("plurality", "Most firsts", "P", "Counts firsts.", "Crude.", plurality, ScoreResult),
        Rule(
            "dictator",
            "One",
            "D",
            "Asks one.",
            "Odd.",
            dictator,
            ProbabilityResult,
            OneVoterKnows(),
        ),
    ):
        monkeypatch.setitem(RULES, row.id, row)


def everywhere(client, election):
    base = f"/v/{election.pk}/results/"
    files = {
        name: client.get(f"{base}1/downloads/{name}").getvalue().decode("utf-8-sig")
        for name in ("results.csv", "results.json", "probabilities.svg", "graph.svg")
    }
    return files | {"page": words(client.get(base)), "sheet": words(client.get(base + "sheet/"))}


def on_the_command_line(rule):
    counted = rules.count(typed("ABC", "5: A B", "3: B A", "2: C A"), [rule]).report()
    console = Console(width=120, record=True, quiet=False)
    console.print(report(ContestOutcome.of_file(counted, Warnings(), rule), "", "text"))
    return " ".join(console.export_text().split())


def test_a_rule_with_a_score(client, make):
    election = close(make(rule="plurality"), *BALLOTS)
    shown = everywhere(client, election)
    assert "Most firsts (P). Counts firsts. Score 5." in shown["page"]
    assert "Option Score Ash 5 Birch 3 Cedar 2" in shown["sheet"]
    assert shown["page"].count("Defeats total") == 1  # That is g's.
    assert "Most firsts (P) A Score 5" in on_the_command_line("plurality")
    assert json.loads(shown["results.json"])["analysis"]["confidence"]["value"] > 0
    assert audit_of(election).differences == ()


def test_a_rule_with_only_a_probability(client, make):
    election = close(make(rule="dictator"), *BALLOTS)
    shown = everywhere(client, election)
    assert "If one voter knows best, it goes by the probability that" in shown["page"]
    assert re.search(r"One D risk Ash 1st \S+ \S+ 50.0% Birch 2nd \S+ \S+ 70.0%", shown["page"])
    assert ("50.0%" in shown["probabilities.svg"], "φ" in shown["probabilities.svg"]) == (
        True,
        False,
    )
    assert "φ" not in shown["sheet"]
    rows = [r for r in csv.DictReader(shown["results.csv"].splitlines()) if r["rule"] == "dictator"]
    assert [(row["probability"], row["phi"]) for row in rows] == [
        ("0.5", ""),
        ("0.3", ""),
        ("0.2", ""),
    ]
    analysis = json.loads(shown["results.json"])["analysis"]
    assert (analysis["explanation"]["curve"], analysis["confidence"]["probability"]) == (None, 0.5)
    assert "A 50.0% 0.5" in on_the_command_line("dictator")
    record = record_of(election)
    assert audited(record).differences == ()
    record["contests"][0]["result"]["results"]["dictator"]["probability"]["Ash"] = 0.9
    assert "“probability” of Ash" in audited(record).differences[0]
