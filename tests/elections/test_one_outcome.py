"""Every page and file is a view of one outcome, so they all agree."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from credence.cli.verify import verify
from elections.counts import seats
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from elections.models import Count
from rules.election.lot import Lot
from tests.elections.steps import NAMES, close, listed_winners, record_of, standings, text_of, words

pytestmark = pytest.mark.any_database

FIVE = (*NAMES, "Damson", "Elm")
NAME = "|".join(FIVE)
SOME = rf"(?:(?:{NAME})(?:, | and )?)+"
WHOLE = " ".join(FIVE)


def chair(names=NAMES, rule="kemeny"):
    return ContestPlan("Chair", names, rule=rule)


def committee(names=FIVE, rule="fb1", excludes=(1,)):
    return ContestPlan("Committee", names, rule=rule, seats=2, excludes=excludes)


def drawn(election, number, tied):
    trackers = election.trackers.values_list("pk", flat=True)
    return Lot.of(election.seed, number, trackers).draw(tied, 1)[0]


def with_lots(make_roll, owner):
    contests = [chair(), committee(excludes=()), chair(rule="irv")]
    election = close(
        make_roll(2, contests),
        "1: Ash Birch | Elm Ash Birch | Birch",
        "1: Birch Ash | Elm Birch Ash | Cedar",
    )
    first, second = (drawn(election, number, ["Ash", "Birch"]) for number in (1, 2))
    return election, [{first}, {"Elm", second}, {drawn(election, 3, ["Birch", "Cedar"])}]


def with_a_missed_quorum(make_roll, owner):
    election = make_roll(5, [chair(), committee()], quorum=4)
    return close(election, f"3: Ash Birch | {WHOLE}"), [set(), set()]


def with_an_exclusion(make_roll, owner):
    election = close(make_roll(3, [chair(), committee()]), f"3: Ash Birch | {WHOLE}")
    return election, [{"Ash"}, {"Birch", "Cedar"}]


def with_unopposed_seats(make_roll, owner):
    election = make_roll(3, [chair(NAMES[:2]), committee(NAMES)])
    amendments.withdraw(election, 1, "Ash", owner)
    return close(election, "3: Birch | Birch Cedar"), [{"Birch"}, {"Ash", "Cedar"}]


def with_a_decline(make_roll, owner):
    election = make_roll(10, [committee(rule="stv", excludes=())])
    seats.decline(close(election, "6: Ash Birch Cedar", "4: Damson Elm"), 1, "Damson", owner)
    return election, [{"Ash", "Elm"}]


def with_a_chair_who_moves_to_the_committee(make_roll, owner):
    """Ash gives up the chair, which stays empty until Birch gives up a committee seat to Ash."""
    election = make_roll(3, [chair(NAMES[:2]), committee(rule="borda")])
    close(election, f"3: Ash Birch | {WHOLE}")
    seats.decline(election, 1, "Ash", owner)
    seats.decline(election, 2, "Birch", owner)
    return election, [{"Birch"}, {"Ash", "Cedar"}]


def said_to_be_elected(text):
    claims = re.findall(rf"({SOME}) (?:is elected|are elected|wins)\b|lot elects ({SOME})", text)
    return set(re.findall(NAME, str(claims)))


def elected_on_the_page(article):
    said = said_to_be_elected(text_of(article).split("The first count")[0])
    return said.union(*listed_winners(article))


def parts(page, tag):
    return re.findall(rf"<{tag}\b.*?</{tag}>", page.text, re.S)


def download(client, election, number, name):
    answer = client.get(f"/v/{election.pk}/results/{number}/downloads/{name}")
    return answer.getvalue().decode("utf-8-sig") if answer.status_code == 200 else None


def rows(client, election, number=1):
    return list(csv.DictReader(download(client, election, number, "results.csv").splitlines()))


def starred(text):
    return set(re.findall(rf"({NAME}) ★", text))


@pytest.mark.parametrize(
    "held",
    [
        with_lots,
        with_a_missed_quorum,
        with_an_exclusion,
        with_unopposed_seats,
        with_a_decline,
        with_a_chair_who_moves_to_the_committee,
    ],
)
def test_the_same_people_are_elected_everywhere(held, make_roll, owner, client, organiser):
    election, elected = held(make_roll, owner)
    base, numbers = f"/v/{election.pk}/results/", range(1, len(elected) + 1)
    articles = parts(client.get(base), "article")
    sheet = parts(client.get(base + "sheet/"), "section")
    projector = parts(organiser.get(f"/elections/{election.pk}/projector/"), "section")
    api = client.get(f"/api/v1/elections/{election.pk}/results/").json()["contests"]
    files = [json.loads(download(client, election, n, "results.json")) for n in numbers]
    record = record_of(election)
    checked = CliRunner().invoke(verify, ["-"], input=json.dumps(record))
    found = {
        "page": [elected_on_the_page(each) for each in articles],
        "sheet": [said_to_be_elected(text_of(each)) for each in sheet],
        "projector": [said_to_be_elected(text_of(each)) for each in projector],
        "API": [set(contest["elected"]) for contest in api],
        "CSV": [
            {row["candidate"] for row in rows(client, election, n) if row["elected"] == "yes"}
            for n in numbers
        ],
        "record": [set(contest["elected"]) for contest in record["contests"]],
        "verify": [set(re.findall(NAME, checked.output.splitlines()[n])) for n in numbers],
    }
    assert found == dict.fromkeys(found, elected)
    assert (files, checked.exit_code) == (api, 0)
    for number, names, contest, article in zip(numbers, elected, api, articles, strict=True):
        figures = [
            download(client, election, number, f"{f}.svg") for f in ("graph", "probabilities")
        ]
        if not contest["results"]:
            assert figures == [None, None]
            continue
        graph, bars = (" ".join(ElementTree.fromstring(each).itertext()) for each in figures)
        assert said_to_be_elected(graph) == said_to_be_elected(bars) == names
        ticked = {name for name, wins, *_ in standings(article) if wins}
        assert starred(bars) == ticked == names & set(contest["candidates"])


@pytest.mark.parametrize(
    ("held", "number", "outcomes"),
    [
        (with_unopposed_seats, 1, {"Ash": "withdrew", "Birch": "elected-unopposed"}),
        (
            with_unopposed_seats,
            2,
            {"Ash": "elected-unopposed", "Birch": "excluded", "Cedar": "elected-unopposed"},
        ),
        (with_a_missed_quorum, 1, dict.fromkeys(NAMES, "no-quorum")),
        (
            with_a_chair_who_moves_to_the_committee,
            2,
            {"Ash": "elected-by-recount", "Birch": "declined", "Cedar": "elected"}
            | dict.fromkeys(FIVE[3:], "not-elected"),
        ),
    ],
)
@pytest.mark.usefixtures("no_analysis")
def test_the_table_says_what_became_of_everyone(held, number, outcomes, make_roll, owner, client):
    election, _ = held(make_roll, owner)
    table = rows(client, election, number)
    assert {row["candidate"]: row["outcome"] for row in table} == outcomes
    assert {row["quorate"] for row in table} == {str(held is not with_a_missed_quorum)}


@pytest.mark.usefixtures("no_analysis")
def test_the_sheet_labels_each_count_and_bars_no_sitting_member(make_roll, owner, client):
    election, _ = with_a_chair_who_moves_to_the_committee(make_roll, owner)
    sheet = client.get(f"/v/{election.pk}/results/sheet/")
    chairs, committees = map(text_of, parts(sheet, "section"))
    assert "The first count, before any recount It elected Birch and Cedar." in committees
    assert "The recount after Birch declined Birch declined, and the recount elected" in committees
    assert "It passed over Birch, for holding a seat in “Committee”." in chairs
    assert "Birch declined a seat in “Committee”, which freed them for an empty one here" in chairs
    assert "could not win" not in words(sheet) + words(client.get(f"/v/{election.pk}/results/"))


def test_the_sheet_gives_phi_and_the_warnings(client, make):
    election = close(make(phi=0.9), "6: Cedar Birch Ash", "4: Birch Ash Cedar")
    sheet = words(client.get(f"/v/{election.pk}/results/sheet/"))
    assert "Birch is elected." in sheet
    assert "Most likely best (fB¹), with φ = 0.9." in sheet
    assert "Cedar beats every other candidate head to head, yet Most likely best" in sheet


def test_the_page_and_the_figures_show_the_same_numbers_and_graph(client, make):
    names = list("ABCDEFG")
    election = make(names, rule="fb2", seats=2)
    close(election, "5: A B C D E F G", "3: C B G F", "2: G D A")
    page = client.get(f"/v/{election.pk}/results/").text
    bars, graph = (download(client, election, 1, f"{f}.svg") for f in ("chances", "graph"))
    on_page = [(name, chance) for name, _, chance, _ in standings(page)]
    assert on_page == re.findall(r">(\w)(?: ★)?</text>\n[^>]*>([^<]+%)<", bars)
    assert len(on_page) == len(names)
    arrows = r"<title>(\w (?:beats|and|is level with) [^<]*)</title>"
    assert re.findall(arrows, page) == re.findall(arrows, graph)
    assert len(re.findall(arrows, page)) == 15


def test_comparing_two_stays_within_a_what_if(client, election):
    base = f"/v/{close(election, '3: Ash Birch', '2: Birch').pk}/results/1/"
    what_if = client.post(base + "what-if/", {"phi": "0.5"}, follow=True)
    (form,) = (each for each in parts(what_if, "form") if "Compare the two" in each)
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
    official = words(client.get(base + "pair/", {"a": "Ash", "b": "Birch"}))
    compared = words(client.get(base + "pair/", {"a": "Ash", "b": "Birch"} | hidden))
    assert ("what-if" in official, "truly the better" in official) == (False, True)
    assert ("what-if, with φ = 0.5" in compared, "truly the better" in compared) == (True, False)


@pytest.mark.usefixtures("no_analysis")
def test_exported_ballots_say_which_rule_and_phi_they_lose(client, make):
    base = f"/v/{close(make(rule='fb2', phi=0.8), '1: Ash').pk}/results/1/downloads/"
    note = "The file cannot say that the rule is Most likely unbeaten (fb2), with phi = 0.8."
    assert words(client.get(base)).count(note) == 4
    assert client.get(base + "ballots.blt")["Credence-Notes"] == note


def test_nothing_that_is_stored_holds_a_sentence(client, make_roll, owner):
    election = make_roll(9, [chair(rule="irv"), chair(rule="borda")])
    close(
        election,
        *(f"{n}: {r} | {r}" for n, r in enumerate(("Ash Birch", "Birch Cedar", "Cedar Ash"), 2)),
    )
    stored = json.dumps([*Count.objects.values_list("document", "stage")])
    shown = client.get(f"/api/v1/elections/{election.pk}/results/").text
    for key in ('"message"', '"action"', '"notes"'):
        assert (key in stored, key in shown) == (False, True)
    assert set(election.log.values_list("text", flat=True)) == {""}
