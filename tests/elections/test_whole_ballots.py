"""Motions, None of the above, caps and disqualification, from the form to a verified record."""

import copy
import csv

import pytest
from django.test import Client

from elections.counts import seats
from elections.errors import Refused
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from elections.models import Election
from rules import InputError
from rules.election.settings import NONE_OF_THE_ABOVE as NONE
from tests.elections.forms import Form
from tests.elections.steps import (
    audit_of,
    audited,
    contest_page,
    logged,
    record_of,
    standings,
    vote,
    words,
)
from tests.elections.steps import close as close_with_text

PEOPLE = ["Ash", "Birch", "Cedar", "Damson", "Elm", "Fir"]
ACME = dict.fromkeys(["Ash", "Birch", "Cedar"], "Acme")


@pytest.fixture(autouse=True)
def _a_dash_is_none_of_the_above(monkeypatch):
    def ranking(text):
        return [[NONE if place == "-" else place] for place in text.split()]

    monkeypatch.setattr("tests.elections.steps.ranking", ranking)


def close(election, *lines):
    election = close_with_text(election, *lines)
    assert audit_of(election).differences == ()
    return election


def results(election):
    return Client().get(f"/api/v1/elections/{election.pk}/results/").json()["contests"]


def page(election, path=""):
    return Client().get(f"/v/{election.pk}/results/{path}")


def motion(**settings):
    return ContestPlan("Bylaws", (), kind="motion", **settings)


def committee(**settings):
    usual = {"seats": 4, "rule": "schulze", "none_of_the_above": True, "cap": 2}
    return ContestPlan("Committee", PEOPLE, affiliations=ACME, **usual | settings)


def created(script, access="roll", **contest):
    body = {"title": "AGM", "access": access, "contests": [{"title": "T"} | contest]}
    return script.post("/api/v1/elections/", body)


@pytest.mark.parametrize(
    ("settings", "details", "votes", "carried", "needed"),
    [
        ({}, {}, (3, 3, 1), False, 4),
        ({}, {}, (1, 0, 6), True, 1),
        ({}, {}, (0, 0, 2), False, 1),
        ({}, {}, (0, 0, 0), False, 1),
        ({}, {"quorum": 8}, (7, 0, 0), False, 4),
        ({"threshold": "2/3"}, {}, (6, 4, 0), False, 7),
        ({"threshold": "2/3"}, {}, (6, 3, 1), True, 6),
        ({"threshold_of": "roll"}, {}, (5, 0, 0), False, 6),
        ({"threshold": "1/2", "threshold_of": "roll"}, {}, (5, 0, 1), True, 5),
    ],
)
@pytest.mark.any_database
def test_a_motion_is_carried_or_not(make_roll, settings, details, votes, carried, needed):
    lines = [f"{n}: {side}" for n, side in zip(votes, ["For", "Against", ""], strict=True)]
    election = close(make_roll(10, [motion(**settings)], **details), *lines)
    (found,) = results(election)
    counts = dict(zip(["for", "against", "abstain"], votes, strict=True))
    assert found["motion"] == counts | {"carried": carried}
    assert (found["votes_needed"], found["elected"]) == (needed, [])
    sheet = words(page(election, "sheet/"))
    assert f"Bylaws: The motion is {'' if carried else 'not '}carried." in sheet
    assert "For: {}. Against: {}. Abstentions: {}.".format(*votes) in sheet
    assert ("The quorum was missed" if details else f"Needed to carry it: {needed} vote") in sheet
    assert "elected" not in sheet + words(page(election))


@pytest.mark.any_database
def test_a_motion_reads_as_one_on_every_page_and_in_every_file(make_roll, organiser):
    election = close(make_roll(5, [motion(threshold="2/3")]), "3: For", "2: Against")
    for path in ("/", election.get_absolute_url(), election.get_absolute_url() + "projector/"):
        assert "not carried" in words(organiser.get(path)).lower()
    assert "ballots." in page(election, "1/downloads/").text
    table = b"".join(page(election, "1/downloads/results.csv").streaming_content)
    (row,) = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert (row["for"], row["votes_needed"], row["carried"].lower()) == ("3", "4", "false")
    what_if = organiser.post(f"/v/{election.pk}/results/1/what-if/", {"phi": "0.5"})
    assert what_if.status_code == 400
    assert page(election, "1/matrix/").status_code == 404


def test_a_live_motion_says_how_it_stands(make):
    election = make((), live=True, kind="motion")
    assert "Results appear with the first ballot" in words(page(election))
    vote(election, "2: For", "1: Against")
    assert "So far, the motion would be carried." in words(page(election))


@pytest.mark.parametrize(
    ("contest", "access", "refusal"),
    [
        ({"kind": "motion", "threshold": "3/2"}, "roll", "is no threshold"),
        ({"kind": "motion", "threshold_of": "roll"}, "open", "Without a roll"),
        ({"kind": "motion", "candidates": ["A", "B"]}, "roll", "has no candidates"),
        ({"kind": "motion", "seats": 2}, "roll", "cannot have the setting"),
        ({"kind": "motion", "none_of_the_above": True}, "roll", "cannot have the setting"),
        ({"candidates": ["A", "B"], "threshold": "2/3"}, "roll", "Only a motion"),
        ({"candidates": ["A"]}, "roll", "at least two"),
        ({"candidates": [], "none_of_the_above": True}, "roll", "at least two"),
        ({"candidates": ["A"], "none_of_the_above": True, "seats": 2}, "roll", "That is only"),
        ({"candidates": ["A", "none of the above"], "none_of_the_above": True}, "roll", "already"),
        ({"candidates": PEOPLE, "cap": 1, "seats": 2, "rule": "stv"}, "roll", "Remove the cap"),
        ({"candidates": PEOPLE, "caps": {"A": 1}, "rule": "irv"}, "roll", "Remove the cap"),
        ({"candidates": PEOPLE, "caps": {"A": 1, "a": 2}}, "roll", "each affiliation once"),
        ({"candidates": PEOPLE, "voters_can_add": True}, "roll", "only in a poll"),
    ],
)
@pytest.mark.any_database
def test_a_contest_that_cannot_be_decided_is_refused(script, contest, access, refusal):
    answer = created(script, access, **contest)
    assert answer.status_code == 400
    assert refusal in str(answer.json())


@pytest.mark.parametrize(
    "contest",
    [{"kind": "motion", "threshold": "60%"}, {"candidates": ["A"], "none_of_the_above": True}],
)
def test_an_answer_can_be_sent_back_and_a_copy_is_the_same(script, contest):
    made = created(script, "open", **contest).json()
    path = f"/api/v1/elections/{made['id']}/"
    assert script.patch(path, {"contests": made["contests"]}).json()["contests"] == made["contests"]
    (copied,) = script.post(path + "copy/").json()["contests"]
    assert copied | {"id": 0} == made["contests"][0] | {"id": 0}
    assert script.post(path + "open/").status_code == 200


@pytest.mark.parametrize(
    ("names", "warning"),
    [
        (["Ash", "None of the above"], "Offer None of the above"),
        (["Ash", "Birch", "Re-open nominations (RON)"], "Offer None of the above"),
        (["YES", "no", "Abstain"], "add a motion"),
        (["Yes, adopt it", "No, keep the old one"], "add a motion"),
        (["Ron Ash", "Noel Yesterday", "Nobody's Fool"], None),
    ],
)
@pytest.mark.any_database
def test_an_organiser_who_types_them_as_candidates_is_warned(script, organiser, names, warning):
    found = created(script, candidates=names).json()["warnings"]
    assert [warning in each for each in found] == [True] * bool(warning)
    form = Form.on(organiser, "/elections/new/?kind=poll", "Start the poll")
    shown = words(form.send({"title": "Poll", "candidates": "\n".join(names)}, follow=True))
    assert Election.objects.get(title="Poll").state == ("draft" if warning else "open")
    assert (warning or "Close voting") in shown


@pytest.mark.parametrize(
    ("affiliations", "warning"),
    [
        (["Independent", "Acme"], "The cap applies to “Independent” too."),
        (["N/A", "n/a"], "For no cap, leave an affiliation empty."),
        (["Red Hat", "RedHat, Inc."], "are capped apart"),
        (["Acme", "ACME", "Bolt"], None),
    ],
)
@pytest.mark.any_database
def test_affiliations_that_a_cap_would_misread_are_pointed_out(script, affiliations, warning):
    named = dict(zip(PEOPLE, affiliations, strict=False))
    found = created(script, candidates=PEOPLE, cap=1, affiliations=named).json()["warnings"]
    assert [warning in each for each in found] == [True] * bool(warning)


@pytest.mark.any_database
def test_no_caution_names_winners_whom_the_restrictions_forbid(make_roll):
    groups = dict.fromkeys(["Ash", "Birch"], "Acme")
    capped = ContestPlan("A", PEOPLE[:3], seats=2, rule="fb1", cap=1, affiliations=groups)
    with_none = ContestPlan("B", PEOPLE[:3], seats=2, rule="schulze", none_of_the_above=True)
    lines = "3: Ash Cedar | Ash Birch", "1: Birch Cedar | Ash Birch", "3: | - Ash"
    sheet = words(page(close(make_roll(7, [capped, with_none]), *lines), "sheet/"))
    assert "A: Ash and Cedar are elected." in sheet or "A: Cedar and Ash are elected." in sheet
    assert "would elect" not in sheet


def test_the_forms_set_it_all_up(organiser):
    new = Form.on(organiser, "/elections/new/?kind=motion")
    typed = {"title": "Bylaws", "needs": "own", "threshold": "60%", "threshold_of": "roll"}
    new.send(typed)
    election = Election.objects.get()
    base = election.get_absolute_url()
    Form.on(organiser, base + "motions/new/").send({"title": "Dues", "needs": "2/3"})
    contest = {"title": "Board", "candidates": "Ash\nnone of the above", "rule": "fb1"}
    contest |= {"none_of_the_above": "on", "cap": "2", "caps": "Acme, Inc.: 1\n"}
    Form.on(organiser, base + "contests/new/").send(contest)
    for number in (1, 2, 3):  # Saving a page as it is changes nothing.
        assert Form.on(organiser, contest_page(election, number)).send().status_code == 302
    first, second, board = (each.frozen for each in election.contests.all())
    assert (election.access, first.threshold, first.threshold_of) == ("roll", "3/5", "roll")
    assert (second.is_motion, second.threshold) == (True, "2/3")
    assert (board.candidates, board.cap, board.caps) == (("Ash", NONE), 2, {"Acme, Inc.": 1})
    assert "nobody has an affiliation yet" in words(organiser.get(base))
    assert "Single transferable" not in words(organiser.get(contest_page(election, 3) + "rule/"))


@pytest.fixture
def board(make_roll):
    lines = "5: Ash Birch Cedar Damson - Elm Fir", "2: Birch Ash Cedar Elm Damson - Fir"
    return close(make_roll(9, [committee()]), *lines)


@pytest.mark.any_database
def test_the_result_names_who_was_passed_over_and_why(board):
    (found,) = results(board)
    assert (found["elected"], found["vacant"]) == (["Ash", "Birch", "Damson"], 1)
    assert [(each["name"], each["reason"]) for each in found["passed_over"]] == [
        ("Cedar", "cap"),
        ("Elm", "did-not-beat-none"),
        ("Fir", "did-not-beat-none"),
    ]
    chances = found["confidence"]["chances"]
    assert chances["Cedar"] < 0.1 < 0.5 < min(chances["Damson"], chances[NONE])
    sheet = words(page(board, "sheet/"))
    assert "Committee: Ash, Birch and Damson are elected. One seat stays vacant." in sheet
    assert "4 seats, 6 candidates and None of the above" in sheet
    for text in (sheet, words(page(board))):
        assert "Cedar is passed over, since Acme has reached its cap of 2." in text
        assert "Elm and Fir are passed over, for not beating “None of the above”." in text
    assert [(name, wins) for name, wins, *_ in standings(page(board).text)] == [
        *[("Ash", True), ("Birch", True), ("Cedar", False), ("Damson", True)],
        *[(NONE, False), ("Elm", False), ("Fir", False)],
    ]


@pytest.mark.parametrize("rule", ["fb1", "stv", "irv", "markov"])
@pytest.mark.any_database
def test_nothing_ever_says_that_none_of_the_above_is_elected(make_roll, rule):
    chair = ContestPlan("Chair", ["Ash"], rule=rule, none_of_the_above=True)
    election = close(make_roll(9, [chair]), "5: - Ash", "2: Ash")
    assert results(election)[0]["elected"] == []
    for text in (words(page(election)), words(page(election, "sheet/"))):
        assert "Nobody is elected. One seat stays vacant." in text
        assert not any(f"{NONE} {verb}" in text for verb in ("is elected", "wins", "Wins"))


def test_a_disqualification_is_logged_as_one_and_its_recount_keeps_the_cap(board, script, owner):
    path = f"/api/v1/elections/{board.pk}/disqualify/"
    assert script.post(path, {"candidate": "Damson", "reason": " \u200b"}).status_code == 400
    for _ in range(2):
        reason = {"candidate": "Damson", "reason": "<b>Dues</b> {unpaid}"}
        assert script.post(path, reason).status_code == 200
    (found,) = results(board)
    assert (found["elected"], found["vacant"]) == (["Ash", "Birch"], 2)
    recount = found["recounts"][0]
    assert (recount["declined"], recount["disqualified"]) == (None, "Damson")
    told = (
        "Disqualified Damson from a seat in “Committee”, giving the reason “<b>Dues</b> {unpaid}”."
    )
    assert told in logged(board)
    sheet = page(board, "sheet/")
    assert "Damson was disqualified (“<b>Dues</b> {unpaid}”)" in words(sheet)
    assert "<b>Dues" not in sheet.text
    assert "declined" not in words(sheet) + words(page(board))
    with pytest.raises(Refused, match="was disqualified already"):
        seats.decline(board, 1, "Damson", owner)

    seats.decline(board, 1, "Ash", owner)
    assert results(board)[0]["elected"] == ["Birch", "Cedar"]
    record = record_of(board)
    assert audited(record).differences == ()
    record["recounts"][0] |= {"declined": "Damson", "disqualified": None, "reason": None}
    assert audited(record).differences


def test_under_stv_a_declined_seat_can_go_to_none_of_the_above(make_roll, owner):
    plan = committee(rule="stv", cap=None, seats=2)
    election = close(make_roll(12, [plan]), "5: Ash -", "5: Birch", "2: Cedar")
    seats.decline(election, 1, "Ash", owner)
    assert results(election)[0]["elected"] == ["Birch"]
    assert audit_of(election).differences == ()


def test_withdrawals_do_not_seat_anyone_whom_voters_reject(make_roll, owner):
    election = make_roll(3, [committee(seats=5, cap=None), motion()])
    for name in ("Damson", "Elm", "Fir"):
        amendments.withdraw(election, 1, name, owner)
    for number, name in ((1, NONE), (2, "Against")):
        with pytest.raises(Refused, match="cannot withdraw"):
            amendments.withdraw(election, number, name, owner)
    close(election, "3: Ash Birch - Cedar | For")
    assert (results(election)[0]["elected"], results(election)[0]["vacant"]) == (PEOPLE[:2], 3)


def test_a_cap_holds_where_there_is_a_seat_for_everyone(make_roll, owner):
    election = make_roll(3, [committee(none_of_the_above=False, rule="fb1")])
    for name in ("Elm", "Fir"):
        amendments.withdraw(election, 1, name, owner)
    close(election, "3: Cedar Birch Ash Damson")
    seats.decline(election, 1, "Damson", owner)
    assert results(election)[0]["elected"] == ["Cedar", "Birch"]
    assert "Ash is passed over, since Acme" in words(page(election)).partition("declined")[2]
    assert audit_of(election).differences == ()


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


@pytest.mark.any_database
def test_each_altered_part_of_these_results_and_settings_is_noticed(make_roll, owner):
    election = make_roll(
        9, [committee(caps={"Bolt": 1}), motion(threshold="2/3", text="Raise it.")]
    )
    record = record_of(close(election, "5: Ash Birch Cedar Damson - | For", "3: Ash | Against"))
    new = {"selection", "motion", "votes_needed", "threshold", "threshold_of", "kind", "text"}
    new |= {"cap", "caps", "affiliations", "none_of_the_above"}
    tried = [(path, value) for path, value in leaves(record["contests"]) if new & set(path)]
    assert len(tried) > 40
    for (*above, key), value in tried:
        fake = copy.deepcopy(record)
        holder = fake["contests"]
        for step in above:
            holder = holder[step]
        other = {bool: not value, str: "3/5"}.get(type(value))
        holder[key] = (value or 0) + 1 if other is None else other
        try:
            assert audited(fake).differences, (above, key)
        except InputError:
            continue
