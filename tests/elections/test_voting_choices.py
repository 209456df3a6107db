"""Motions, None of the above, statements and no opinion, on the page and through the API."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

import rules
from elections.ballots import casting
from elections.lifecycle import amendments, drafts, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import BallotBox, Candidate
from rules.ballots.edits import without
from rules.formats import orders
from tests.elections.forms import Form
from tests.elections.steps import NAMES, audited, close, filled, ranking, record_of, stored, words

pytestmark = pytest.mark.usefixtures("no_analysis")

NONE = "None of the above"


def path_of(election):
    return f"/v/{election.pk}/"


def reviewed(browser, election, typed=(), under=""):
    return Form.on(browser, path_of(election) + under, "Review").send(typed, follow=True)


def sent(browser, review):
    assert "Your ballot is in" in words(Form(browser, review, "Send").send(follow=True))
    return stored()


def by_api(election, method="post", **body):
    return getattr(APIClient(), method)(f"/api/v1/elections/{election.pk}/ballots/", body)


@pytest.mark.parametrize(
    ("choice", "said", "button", "marks"),
    [
        ("For", "Chair For", "Send my ballot", [[0]]),
        ("Against", "Chair Against", "Send my ballot", [[1]]),
        ("Abstain", "Chair Abstain", "Send my ballot", []),
        (None, "which counts as abstaining", "Send a blank ballot", []),
    ],
)
def test_a_motion_is_reviewed_changed_and_sent(client, make, choice, said, button, marks):
    election = make([], kind="motion")
    review = reviewed(client, election, {"motion-1": choice} if choice else {})
    assert said in words(review)
    assert button in words(review)
    again = Form(client, review, "Change it").send(follow=True)
    assert Form(client, again, "Review").fields.get("motion-1", [None]) == [choice]
    assert sent(client, review) == [[marks]]


def test_a_motion_shows_its_text_refuses_another_choice_and_can_be_replaced(client, make):
    election = make([], kind="motion", text="Raise the **dues**. <script>")
    page = client.get(path_of(election))
    assert "<strong>dues</strong>. &lt;script&gt;" in page.text
    assert "For Against Abstain To be carried, it needs more than half of those" in words(page)
    assert "Choose For, Against or" in words(reviewed(client, election, {"motion-1": "Yes"}))
    sent(client, reviewed(client, election, {"motion-1": "For"}))
    phone = Client()
    phone.post(path_of(election) + "replace/", {"key": client.cookies["ballot"].value})
    assert sent(phone, reviewed(phone, election, {"motion-1": "Against"}, "replace/")) == [[[[1]]]]


@pytest.mark.any_database
def test_the_ballot_gives_each_threshold_and_cap_in_words(organiser, make_roll):
    said = {
        "at least 2/3 of those voting": {"threshold": "2/3"},
        "all of those voting": {"threshold": "1/1"},
        "more than half of everyone on the roll": {"threshold_of": "roll"},
        "at least 3/5 of everyone on the roll": {"threshold": "3/5", "threshold_of": "roll"},
    }
    contests = [ContestPlan("Dues", [], kind="motion", **each) for each in said.values()]
    capped = {"rule": "kemeny", "affiliations": {"Ash": "<Acme>", "Birch": "Bolt"}}
    contests += [
        ContestPlan("Board", NAMES, cap=1, **capped),
        ContestPlan("Audit", NAMES, cap=1, caps={"<Acme>": 2, "Bolt": 0}, **capped),
    ]
    page = organiser.get(f"/elections/{make_roll(1, contests, opened=False).pk}/preview/")
    assert re.findall(r"it needs (.*?)\.", words(page)) == list(said)
    assert "<Acme>" not in page.text
    for sentence in (
        "Ash <Acme>",
        "Board At most 1 winner can be from any one affiliation.",
        "At most 2 winners can be from <Acme>.",
        "No winner can be from Bolt.",
        "At most 1 winner can be from each other affiliation.",
    ):
        assert sentence in words(page)


@pytest.mark.any_database
def test_the_api_takes_only_a_motions_three_rankings(make):
    election = make([], kind="motion")
    for wrong in ([["For"], ["Against"]], [["For", "Against"]], [["Abstain"]], [[]], [["for"]]):
        answer = by_api(election, rankings=[wrong])
        assert answer.status_code == 400
        assert '[["For"]], [["Against"]], or [] to abstain' in answer.json()["rankings"][0]
    for right in ([["For"]], [["Against"]], []):
        assert by_api(election, rankings=[right]).status_code == 201
    assert sorted(stored()) == [[[]], [[[0]]], [[[1]]]]


@pytest.mark.parametrize(
    ("contest", "means"),
    [
        ({}, "An option can win only if more voters rank it above this than below."),
        ({"rule": "irv"}, "If this wins, nothing is chosen."),
        ({"rule": "stv", "seats": 2}, "that seat and any later ones stay empty."),
    ],
)
@pytest.mark.any_database
def test_none_of_the_above_is_last_explained_and_ranked(client, make, contest, means):
    election = make(none_of_the_above=True, no_opinion=True, **contest)
    for page in (Client().get(path_of(election)) for _ in range(5)):
        assert re.findall(r'class="name"[^>]*>(.+?)<', page.text)[3:] == [NONE]
    assert means in words(page)
    assert sorted(re.findall(r'name="no-opinion-1-(\d)"', page.text)) == ["0", "1", "2"]
    assert sent(client, reviewed(client, election, {"Birch": 1, NONE: 2})) == [[[[1], [3]]]]


def test_a_line_is_in_the_row_a_short_statement_in_the_page_and_a_long_one_a_link(client, make):
    told = {"Ash": "Tall & <b>grey</b>", "Birch": "I am *silver*."}
    page = client.get(path_of(make(descriptions=told))).text
    assert "<span>Tall &amp; &lt;b&gt;grey&lt;/b&gt;</span>" in page
    assert (page.count('class="reading"'), "<em>silver</em>" in page) == (1, True)

    election = make(descriptions=told | {"Cedar": "Evergreen. " * 1_000})
    page = client.get(path_of(election)).text
    assert not re.search("silver|Evergreen", page)
    links = re.findall(r'class="reading" href="(.+?)" target="_blank"', page)
    about = [re.search("silver|Evergreen", client.get(link).text)[0] for link in links]
    assert sorted(about) == ["Evergreen", "silver"]


def test_many_statements_are_neither_read_nor_sent(client, make):
    election = make([f"Tree {n}" for n in range(25)])
    Candidate.objects.update(description="Leaf. " * 3_000)
    with CaptureQueriesContext(connection) as made:
        page = client.get(path_of(election))
    assert "Leaf" not in page.text
    (reading,) = (query["sql"] for query in made if '"elections_candidate"' in query["sql"])
    assert re.findall(r'(.)"elections_candidate"."description"', reading) == ["("]


def test_no_opinion_is_ticked_reviewed_kept_and_sent(client, make):
    election, tick = make(no_opinion=True), {"no-opinion-1-1": "on"}
    both = reviewed(client, election, filled(1, 2) | tick)
    assert "Birch: Give a number or tick “No opinion”, not both." in words(both)
    review = Form(client, both, "Review").send(filled(1, ""), follow=True)
    assert "Ash Tied for last: Cedar. No opinion: Birch." in words(review)
    assert tick.keys() <= Form.on(client, path_of(election), "Review").fields.keys()
    assert sent(client, review) == [[[[0], [], [2]]]]


@pytest.mark.any_database
def test_one_name_and_no_opinion_on_the_rest_is_queried(client, make):
    typed = filled(1) | {"no-opinion-1-1": "on", "no-opinion-1-2": "on"}
    assert "compares nobody" in words(reviewed(client, make(no_opinion=True), typed))
    assert "compares nobody" not in words(
        reviewed(client, make(no_opinion=True, rule="irv"), typed)
    )
    assert "No opinion:" not in words(reviewed(client, make(), typed))


@pytest.mark.any_database
def test_the_api_refuses_no_opinion_where_it_makes_no_sense(make):
    offers = make(no_opinion=True, none_of_the_above=True)
    for election, no_opinion, reason in [
        (make(), [["Birch"]], "this contest does not offer that"),
        (offers, [["Ash"]], "“Ash” is both ranked and given no opinion"),
        (offers, [[NONE]], "can be ranked or left unranked"),
        (offers, [["Oak"]], "“Oak” is not a candidate"),
        (offers, [[], []], "1 list, not 2"),
        (offers, ["Birch"], "Expected a list"),
    ]:
        answer = by_api(election, rankings=[[["Ash"]]], no_opinion=no_opinion)
        assert (answer.status_code, list(answer.json())) == (400, ["no_opinion"])
        assert reason in str(answer.json())
    assert stored() == []


def test_no_opinion_is_part_of_what_the_api_resends_and_replaces(make):
    election, body = make(no_opinion=True), {"rankings": [[["Ash"]]], "secret": "s" * 22}
    tries = [[["Birch"]], [[" Birch "]], [[]]]
    assert [by_api(election, **body, no_opinion=t).status_code for t in tries] == [201, 200, 409]
    assert by_api(election, "put", **body, no_opinion=[["Cedar"]]).status_code == 200
    assert stored() == [[[[0], [], [1]]]]


TABLE = """Ash,Birch,Cedar,Damson
1,No opinion,2,
2,1,No opinion,No opinion
,1,,No opinion
No opinion,No opinion,,
1,1,3,4
No opinion,,2,1
"""
SAME_BY_NAME = [
    ("Ash Cedar", "Birch"),
    ("Birch Ash", "Cedar Damson"),
    ("Birch", "Damson"),
    ("", "Ash Birch"),
    ("Ash=Birch Cedar Damson", ""),
    ("Damson Cedar", "Ash"),
]


@pytest.mark.parametrize("gone", [(), ("Damson",)])
@pytest.mark.parametrize("unranked", ["last", "ignored"])
def test_no_opinion_is_sealed_as_a_table_gives_it(owner, client, unranked, gone):
    names = (*NAMES, "Damson")
    contest = ContestPlan("Chair", names, rule="kemeny", unranked=unranked, no_opinion=True)
    election = transitions.open_voting(drafts.create(owner, Plan("Chair", [contest])))
    for ranked, passed_on in SAME_BY_NAME:
        casting.cast(election, [ranking(ranked)], casting.new_secret(), "", [passed_on.split()])
    for name in gone:
        amendments.withdraw(election, 1, name, owner)
    close(election)

    box = BallotBox.objects.get().counts
    table = without(rules.read_bytes(TABLE.encode()).profile, gone)
    assert without(rules.Profile(names, orders.read_counts(box, 4)), gone) == table
    assert ("4" in box) == (not gone)
    record = record_of(election)
    assert not audited(record).differences
    wins = record["contests"][0]["result"]["wins"]
    assert wins == rules.count(table, "kemeny", unranked=unranked).tally.wins.tolist()
    export = client.get(path_of(election) + "results/1/downloads/ballots.csv").getvalue()
    exported = rules.count(rules.read_bytes(export).profile, "kemeny", unranked=unranked)
    assert exported.tally.wins.tolist() == wins
