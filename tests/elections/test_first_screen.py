"""The top of the results page: who won, how sure that is, the ranked list and the warnings."""

import re

import pytest

from tests.elections.steps import close, listed_winners, standings, text_of, vote, words

pytestmark = [pytest.mark.any_database, pytest.mark.full_analysis]

FOUR = ("Ash", "Birch", "Cedar", "Damson")
CYCLE = ("4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")


def page(client, election, path=""):
    return client.get(f"/v/{election.pk}/results/{path}").text


def sure(markup):
    return text_of(re.search(r'<p class="sure">(.*?)</p>', markup)[1])


def lines(markup):
    """Each warning's line and its evidence."""
    found = re.findall(r'id="caution-[^"]+"><summary>(.*?)</summary>(.*?)</details>', markup)
    return [(text_of(line), text_of(evidence)) for line, evidence in found]


def test_a_landslide_is_called_clear_and_its_page_is_quiet(client, election):
    shown = page(client, close(election, "60: Ash Birch Cedar", "9: Birch Ash", "5: Cedar Ash"))
    assert (
        sure(shown)
        == "A clear result: Ash is over 99% likely to win with many more voters like these."
    )
    assert standings(shown) == [
        ("Ash", True, "over 99%", "beats Birch 65 to 9"),
        ("Birch", False, "under 1%", "loses to Ash 9 to 65"),
        ("Cedar", False, "under 1%", "loses to Ash 5 to 69"),
    ]
    assert not re.search("Worth knowing|narrow win|Nobody beats everyone", shown)


@pytest.mark.parametrize("rule", ["fb1", "kemeny", "irv"])
def test_with_26_to_25_the_headline_is_the_winners_bar_and_the_loser_has_less(client, make, rule):
    shown = page(client, close(make(rule=rule), "26: Ash Birch Cedar", "25: Birch Ash Cedar"))
    ash, birch = (int(chance[:-1]) for _, _, chance, _ in standings(shown)[:2])
    assert 60 > ash > 50 > birch >= 99 - ash
    assert re.findall(r"\d+%", sure(shown)) == [f"{ash}%"]
    assert round(float(re.search(r'<rect width="([\d.]+)%"', shown)[1])) in (ash - 1, ash, ash + 1)
    assert "A narrow win is still a win." in shown


@pytest.mark.parametrize(
    "ballots", [["1: Ash"], ["3: Ash Birch"], ["4: Ash Birch", "1: Birch"], ["3: Ash", "1: Birch"]]
)
def test_a_wide_lead_on_few_ballots_is_not_called_narrow_or_close(client, election, ballots):
    assert not re.search("narrow win|close result", page(client, close(election, *ballots)))


def test_those_who_tie_have_equal_chances_and_share_a_place(client, make):
    shown = page(client, close(make(FOUR), "5: Ash Birch", "5: Birch Ash"))
    first, second, third, fourth = standings(shown)
    assert (first[1], second[1], first[2], third[2]) == (True, False, second[2], fourth[2])
    assert first[3] == f"level with {second[0]}, 5 each"
    assert sure(shown) == f"Each is {first[2]} likely to win with many more voters like these."
    assert re.findall(r'<li value="(\d)"', shown) == list("1133")


def test_several_winners_are_a_list(client, make):
    election = close(make(FOUR, seats=2, rule="kemeny"), "9: Cedar Ash Birch", "4: Cedar Birch Ash")
    shown = page(client, election)
    cedar, ash, birch, _ = standings(shown)
    assert listed_winners(shown) == [["Cedar", "Ash"]]
    assert f"the least sure, Ash, is {ash[2]} likely to win" in sure(shown)
    assert [row[3] for row in (cedar, ash, birch)] == [
        "beats Birch 13 to 0",
        "beats Birch 9 to 4",
        "loses to Ash 4 to 9",
    ]


def test_stv_draws_its_rounds(client, make):
    ballots = ("12: Ash Cedar", "4: Birch", "2: Cedar", "2: Damson Birch")
    answer = client.get(f"/v/{close(make(FOUR, seats=2, rule='stv'), *ballots).pk}/results/")
    assert "The dashed line is the quota of 7." in words(answer)
    assert "Ash Wins in round 1 Round 1: 12 12 Round 2: 7 7 " in words(answer)
    strips = {strip.name: strip for strip in answer.context["contests"][0].evidence.rounds.strips}
    start, after_surplus = strips["Cedar"].columns[:2]
    assert (start.height, start.gained) == (16.7, 0)
    assert (after_surplus.height, after_surplus.gained) == (58.3, 41.7)
    assert standings(answer.text)[0][3] == "12 first choices"
    assert standings(answer.text)[1][:2] == ("Cedar", True)


def test_a_pair_that_nobody_compared_is_not_level(client, make):
    election = close(make(FOUR, unranked="ignored"), "3: Ash Birch", "3: Cedar Damson")
    everywhere = [page(client, election, path) for path in ("", "1/matrix/", "sheet/")]
    everywhere.append(page(client, election, "1/pair/?a=Ash&b=Cedar"))
    assert not re.search(r"\blevel\b", text_of("".join(everywhere)))
    assert not re.search(r'class="(edge )?level[^"]*"( title|>\s*<title)', "".join(everywhere))
    assert standings(everywhere[0])[0][3].startswith("not compared with")
    assert everywhere[1].count('aria-label="not compared"') == 8
    assert "Nobody compared Ash with Cedar." in everywhere[3]


def test_a_warning_is_one_line_with_its_evidence_on_request(client, election):
    assert (
        "Majorities run in a circle.",
        "Majorities run in a circle, so nobody beats everyone: Ash beats Birch by 3 votes, "
        "Birch beats Cedar by 5 votes and Cedar beats Ash by 1 vote.",
    ) in lines(page(client, close(election, *CYCLE)))


def test_no_warning_runs_to_many_lines_of_names(client, make):
    names = [f"Proposal_to_amend_the_bylaws_of_the_society_in_article_{n}" for n in "ABCDEFGHI"]
    turns = [f"{2 + n % 3}: {' '.join(names[n:] + names[:n])}" for n in range(9)]
    found = lines(page(client, close(make(names, seats=4, phi=0.9), *turns)))
    assert len(found) > 1
    assert all(len(line) <= 60 and len(evidence) <= 330 for line, evidence in found)


@pytest.mark.parametrize("rule", ["kemeny", "irv"])
def test_phi_stands_only_with_the_models_where_the_rule_has_none(client, make, rule):
    election = close(make(rule=rule), *CYCLE)
    parts = re.split(r'(?=<section|<details class="fold")', page(client, election))
    with_phi = {re.search(r'id="([a-z]+)', part)[1] for part in parts if "φ" in part}
    assert with_phi <= {"models", "rules", "model", "about"}
    assert "φ" not in page(client, election, "sheet/")


def test_it_says_plainly_when_the_winner_is_not_the_likeliest(client, make):
    shown = page(client, close(make("ABCDEF", phi=0.75), "6: A B C D E F", "4: B C D E F A"))
    b, a = standings(shown)[:2]
    assert sure(shown) == (
        f"B is {b[2]} likely to win with many more voters like these. A is likelier, at {a[2]}."
    )
    assert "The result stands" in shown


@pytest.mark.parametrize("rule", ["top-cycle", "bipartisan", "maximal-lottery"])
def test_after_a_lot_the_headline_is_still_the_winners_bar(client, make, rule):
    shown = page(client, close(make(rule=rule), *CYCLE))
    name, wins, chance, _ = standings(shown)[0]
    assert wins
    assert sure(shown).startswith(f"{name} is {chance} likely to win")


def test_all_who_tie_in_a_runoff_share_first_place(client, make):
    turns = ("2: Ash Birch Cedar", "2: Birch Cedar Ash", "2: Cedar Ash Birch")
    shown = page(client, close(make(rule="irv"), *turns))
    assert re.findall(r'<li value="(\d)"', shown) == list("111")


def test_a_live_tie_ticks_nobody_who_ties_and_its_rounds_are_one_way(client, make):
    election = make(FOUR, live=True, seats=2, rule="stv")
    vote(election, "2: Ash Birch", "1: Cedar", "1: Birch")
    shown = page(client, election)
    assert [name for name, wins, *_ in standings(shown) if wins] == ["Ash"]
    assert shown.count('class="tag">Tied<') == 2
    assert "this is one way that it can go" in shown


def test_borda_gives_points_as_its_fact(client, make):
    ballots = ("6: Ash Birch Cedar Damson", "4: Birch Cedar Damson Ash")
    shown = page(client, close(make(FOUR, rule="borda"), *ballots))
    assert [fact for *_, fact in standings(shown)[:2]] == ["24 points", "18 points"]


def test_a_percentage_in_a_name_is_not_taken_for_the_chance(client, make):
    shown = page(client, close(make(["10%", "20%"]), "40: 10%"))
    assert re.findall("<b>(.*?)</b>", re.search('class="sure">.*', shown)[0]) == ["over 99%"]
