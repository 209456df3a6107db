import pytest

import rules
from rules.analyses.counterexamples import TABLE
from tests.rules.profiles import typed

EXAMPLES = [
    pytest.param(cell.counterexample, id=f"{row.rule}-{row.learned}-{principle}")
    for row in TABLE
    for principle, cell in row.cells.items()
    if cell.answer == "no"
]


def test_the_table_is_the_papers_with_the_learned_rules_marked():
    answers = {
        (row.rule, row.learned): "".join(cell.answer[0] for cell in row.cells.values())
        for row in TABLE
    }
    assert answers == {
        ("kemeny", False): "yyyyynn",
        ("fb1", False): "yyynnny",
        ("fb2", False): "yyynnny",
        ("fb1", True): "yyunnny",
        ("fb2", True): "yyunnny",
        ("thurstone", True): "yyunnny",
    }


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_no_has_ballots_that_break_the_principle(example):
    shown = example.counted()
    *districts, whole = shown.examples
    winners = whole.outcome.results[example.rule].winners
    names = whole.outcome.tally.candidates

    def most(says):
        return (
            2 * sum(n for n, ranking in whole.ballots if says(ranking))
            > whole.outcome.tally.ballots
        )

    if example.principle == "majority":
        assert most(lambda ranking: ranking[0] == "Ash")
    elif example.principle == "condorcet":
        assert all(most(lambda r, b=b: r.index("Ash") < r.index(b)) for b in names[1:])
    elif example.principle == "consistent":
        assert [d.outcome.results[example.rule].winners for d in districts] == [("Ash",)] * 2
        assert (sum(d.outcome.tally.wins for d in districts) == whole.outcome.tally.wins).all()
    else:
        profile = typed(names, *(f"{n}: {' '.join(ranking)}" for n, ranking in whole.ballots))
        risk = rules.count(profile, ["fb1"], phi=example.phi).results["fb1"].risk
        assert risk[winners[0]] > min(risk.values()) + 0.01
    assert ("Ash" in winners) == (example.principle == "least-risk")
    assert "Ash" in shown.finding
    assert winners[0] in shown.finding
