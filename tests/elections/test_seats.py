import hashlib

import pytest

from elections.ballots import sealing
from elections.counts import attempts, queueing, seats
from elections.errors import Conflict, Refused
from elections.lifecycle import amendments
from elections.lifecycle.plans import ContestPlan
from elections.models import Election
from tests.elections.forms import Form
from tests.elections.steps import (
    NAMES,
    audit_of,
    close,
    contest_page,
    count_of,
    logged,
    vote,
    words,
)

FIVE = (*NAMES, "Damson", "Elm")


def results(client, election):
    return words(client.get(f"/v/{election.pk}/results/"))


def holders(election):
    """Who sits, which the record must bear out."""
    verdict = audit_of(election)
    assert verdict.differences == ()
    found = [list(names) for _, names in verdict.elected]
    assert found == list(seats.ledger(election).holders.values())
    return found


@pytest.fixture
def agm(make_roll):
    """Ash is everyone's favourite for the chair and for the committee."""

    def agm(committee=FIVE, **details):
        contests = [
            ContestPlan("Chair", ["ASH", "Birch", "Damson"], rule="kemeny"),
            ContestPlan("Committee", committee, rule="fb1", seats=2, excludes=(1,)),
        ]
        election = make_roll(contests=contests, **details)
        return close(election, f"3: ASH Birch Damson | {' '.join(committee)}")

    return agm


def test_the_chair_takes_no_committee_seat(client, agm):
    election = agm()
    assert holders(election) == [["ASH"], ["Birch", "Cedar"]]
    assert "Ash won an earlier contest" in results(client, election)
    sheet = words(client.get(f"/v/{election.pk}/results/sheet/"))
    assert "AGM Chair: ASH is elected." in sheet
    assert "3 preferred ASH to Birch, and 0 the reverse." in sheet
    assert "Committee: Birch and Cedar are elected." in sheet


def test_those_left_with_a_seat_each_are_elected_unopposed(client, agm, owner):
    election = agm(committee=NAMES)
    assert "2 are elected Birch Cedar No other candidate was left" in results(client, election)
    seats.decline(election, 2, "Birch", owner)
    assert holders(election) == [["ASH"], ["Cedar"]]
    assert "the recount found nobody to fill that seat" in results(client, election)


def test_a_declined_seat_is_refilled_in_public_and_nobody_is_unseated(client, organiser, agm):
    election = agm()
    for choice in ("2:Birch", "1:ASH"):
        organiser.post(f"/elections/{election.pk}/decline/", {"candidate": choice})
    assert holders(election) == [["Birch"], ["Cedar", "Damson"]]
    assert logged(election)[-4:-2] == [
        "Birch declined a seat in “Committee”.",
        "The recount of “Committee” elected Damson. It passed over Ash, for holding another seat.",
    ]
    page = results(client, election)
    assert "2 are elected Cedar Damson Birch declined, and the recount elected Damson." in page


def test_a_recount_for_the_chair_passes_over_the_committee(agm, owner):
    election = agm()
    seats.decline(election, 1, "ASH", owner)
    assert holders(election) == [["Damson"], ["Birch", "Cedar"]]


def test_under_stv_a_minoritys_declined_seat_stays_with_that_minority(make_roll, owner):
    election = make_roll(10, [ContestPlan("Committee", FIVE, rule="stv", seats=2)])
    close(election, "6: Ash Birch Cedar", "4: Damson Elm")
    seats.decline(election, 1, "Damson", owner)
    assert holders(election) == [["Ash", "Elm"]]


def test_only_a_winner_can_decline_and_only_between_counts(agm, owner, request):
    election = agm()
    with pytest.raises(Refused, match="“Elm” holds no seat"):
        seats.decline(election, 2, "Elm", owner)
    request.getfixturevalue("messages")
    for _ in range(2):
        seats.decline(election, 2, "Birch", owner)
    with pytest.raises(Conflict, match="Wait until"):
        seats.decline(election, 2, "Cedar", owner)


@pytest.mark.any_database
def test_a_tie_is_reported_and_the_documented_lot_decides(client, make_roll):
    election = make_roll(2)
    trackers = sorted(r.tracker for r in vote(election, "1: Ash Birch", "1: Birch Ash"))

    def sha256(*lines):
        return hashlib.sha256("".join(line + "\n" for line in lines).encode()).hexdigest()

    log = client.get(f"/v/{election.pk}/log/").text
    assert sha256(election.seed) in log
    assert election.seed not in log
    winner = min(
        "Ash", "Birch", key=lambda name: sha256(sha256(election.seed, "1", *trackers), name)
    )
    page = results(client, close(election))
    assert f"Ash and Birch tie for first place. The lot elects {winner}." in page
    assert election.seed in page
    assert holders(election) == [[winner]]


@pytest.mark.any_database
def test_a_tie_across_the_last_seat_is_reported(client, make_roll):
    election = make_roll(2, [ContestPlan("Committee", FIVE, rule="fb1", seats=2)])
    close(election, "1: Ash Birch Cedar", "1: Ash Cedar Birch")
    ((first, drawn),) = holders(election)
    assert (first, drawn in ("Birch", "Cedar")) == ("Ash", True)
    assert f"Birch and Cedar tie for the last seat. The lot elects {drawn}." in results(
        client, election
    )


@pytest.mark.parametrize(("ballots", "elected"), [(2, []), (3, ["Ash"])])
def test_a_missed_quorum_elects_nobody_and_blanks_count_towards_it(
    client, make_roll, ballots, elected
):
    election = make_roll(9, quorum=25, quorum_in_percent=True)
    close(election, "1: Ash", f"{ballots - 1}: ")
    assert holders(election) == [elected]
    missed = "Nobody is elected. The quorum was missed: 2 ballots, where 3 were needed."
    page = results(client, election)
    assert (missed in page, "Ash wins" in page) == (not elected, bool(elected))


def test_no_lot_is_drawn_where_nobody_voted(make_roll):
    assert holders(close(make_roll(), "2: ")) == [[]]


def test_a_withdrawal_is_logged_and_keeps_the_rest_of_each_ballot(client, organiser, make_roll):
    election = make_roll(5)
    vote(election, "2: Ash Cedar Birch", "2: Birch")
    organiser.post(f"/elections/{election.pk}/withdraw/", {"candidate": "1:Ash"})
    close(election, "1: Cedar Birch")
    assert "Withdrew Ash from “Chair”." in logged(election)
    assert election.contests.get().box.counts == "2: 2\n3: 3,2"
    assert holders(election) == [["Cedar"]]
    assert "Ash withdrew." in results(client, election)


def test_the_last_candidate_cannot_withdraw(make_roll, owner):
    election = make_roll()
    for name in ("Ash", "Birch"):
        amendments.withdraw(election, 1, name, owner)
    with pytest.raises(Conflict, match="last candidate"):
        amendments.withdraw(election, 1, "Cedar", owner)


def test_a_later_contest_waits_for_the_one_that_it_excludes(client, agm, messages):
    election = agm()
    sealing.seal(election.pk)
    assert "Waiting for an earlier contest" in results(client, election)
    attempts.run(count_of(election).pk)
    assert queueing.binding(election).count() == 2
    assert Election.objects.get().published_at is None


def test_contests_are_added_edited_and_removed_on_the_page(organiser, draft):
    base = f"/elections/{draft.pk}/contests/"
    committee = {"title": "Committee", "candidates": "Ash\nElm\nOak", "seats": 2}
    organiser.post(base + "new/", {"title": "Treasurer", "candidates": "Elm\nOak"})
    committee["excludes"] = [contest.pk for contest in draft.contests.all()]
    organiser.post(base + "new/", committee)
    Form.on(organiser, contest_page(draft, 3) + "describe/").send({"Elm": "Sturdy"})
    Form.on(organiser, contest_page(draft, 3)).send({"candidates": "Elm\nOak\nYew"})
    page = organiser.post(contest_page(draft) + "remove/", follow=True)
    assert "Whoever wins “Treasurer”. Standing in both: Elm and Oak." in words(page)
    last = draft.contests.last()
    assert (last.number, last.settings.excludes, last.descriptions) == (2, (1,), {"Elm": "Sturdy"})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seats": 3}, "With 3 options for 3 winners there is nothing to decide"),
        ({"seats": 3, "access": "roll"}, "With 3 candidates for 3 seats there is nothing to"),
        ({"seats": 2, "rule": "irv"}, "fills one seat only"),
        ({"access": "roll", "results": "live"}, "Live results cannot go with a roll"),
        ({"quorum": "25%"}, "Without a roll, give the quorum as a number"),
        ({"quorum": "half"}, "Give a whole number"),
    ],
)
@pytest.mark.any_database
def test_settings_that_cannot_work_are_refused(organiser, fields, message):
    page = organiser.post("/elections/new/", {"title": "T", "candidates": "A\nB\nC"} | fields)
    assert message in words(page)
    assert not Election.objects.exists()


@pytest.mark.any_database
def test_a_tie_within_a_runoff_is_drawn_there_and_the_rounds_agree(client, make_roll):
    election = make_roll(7, [ContestPlan("Chair", NAMES, rule="irv")])
    close(election, "3: Ash", "2: Birch Cedar", "2: Cedar Birch")
    ((winner,),) = holders(election)
    loser = ({"Birch", "Cedar"} - {winner}).pop()
    page = results(client, election)
    assert f"The lot elects {winner}." in page
    assert f"so the lot decides. {loser} is excluded. {winner} is elected." in page
