"""A jury, through the API and the functions that it shares with the pages."""

import json
import random
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from elections import codes, throttles
from elections.ballots import sealing
from elections.errors import Conflict, Refused
from elections.judging import chair as chairing
from elections.judging import judges
from elections.lifecycle import drafts, restoration, transitions
from elections.lifecycle.plans import ContestPlan
from elections.mail import lost_links
from elections.models import Bar, Board, Election, Judgement, Note
from elections.roll import voters
from tests.elections.judging_steps import Chair, Person, people
from tests.elections.pictures import square
from tests.elections.steps import ENTRIES, at_once, audited, everything, logged, on_disk

pytestmark = pytest.mark.usefixtures("no_analysis")

API = "/api/v1/elections/"


def ids(election):
    return list(election.voters.values_list("pk", flat=True))


def new(script, **contest):
    given = {"title": "Prize", "kind": "jury", "candidates": ["A", "B", "C"]} | contest
    return script.post(API, {"title": "Prize", "contests": [given], **given.pop("election", {})})


def test_a_whole_jury_ends_in_a_verified_record_with_the_last_standings_winners(script):
    draw, names = random.Random(1), [f"Entry {n}" for n in range(12)]
    made = new(script, candidates=names, seats=3, descriptions={"Entry 0": "First"}).json()
    election = Election.objects.get(pk=made["id"])
    chair = Chair(script, election)
    script.post(f"{API}{election.pk}/voters/", {"voters": [{"name": n} for n in "WXYZ"]})
    roll = chair.do("codes", again=True)["voters"]
    chair.do("bar", judge=roll[0]["id"], entry="Entry 11")
    chair.do("minimum", looks=2)
    chair.do("open")
    panel = [(Person(election, each["code"]), {}) for each in roll]
    for turn in range(8):
        if turn == 3:
            chair.do("add-entry", name="Entry 12", link="example.org")
            chair.do("withdraw", candidate="Entry 10")
        for person, seen in panel:
            entry = person.next().json()["entry"]
            seen[entry] = int(entry.split()[1]) + draw.gauss(0, 1)
            assert person.put(ranking=sorted(seen, key=seen.get, reverse=True)).status_code == 200
    assert "Entry 11" not in panel[0][1]
    assert min(row["looks"] for row in chair.get()["standings"]) >= 2
    last = chair.do("set-aside", judge=roll[3]["id"])
    assert last["fresh"]
    assert last["advice"]["headline"]
    assert [each["aside"] for each in last["judges"]] == [False, False, False, True]
    assert last["judges"][1]["agreement"] > 0.5
    record = chair.close()
    (result,) = chair.get("results")["contests"]
    assert set(result["elected"]) == {row["name"] for row in last["standings"][:3]}
    assert record["election"]["ballots"] == len(record["trackers"]) == 3
    assert not any(f'"{name}"' in json.dumps(record) for name in "WXYZ")
    assert chair.get()["judges"] == last["judges"]


@pytest.mark.any_database
@pytest.mark.parametrize(
    ("contest", "field"),
    [
        ({"election": {"access": "open"}}, "access"),
        ({"election": {"live_results": True}}, "live_results"),
        ({"rule": "borda"}, "rule"),
        ({"goal": "order"}, "goal"),
        ({"kind": "ranked", "goal": "order"}, "goal"),
        ({"none_of_the_above": True}, "none_of_the_above"),
        ({"kind": "pairs", "voters_can_add": True}, "voters_can_add"),
        ({"seats": 3}, "seats"),
        ({"candidates": ["A"]}, "candidates"),
        ({"candidates": list(map(str, range(1001)))}, "contests"),
        ({"kind": "ranked", "candidates": list(map(str, range(201)))}, "contests"),
    ],
)
def test_what_cannot_go_with_judging_is_refused(script, contest, field):
    answer = new(script, **contest)
    assert (answer.status_code, list(answer.json())) == (400, [field])


@pytest.mark.any_database
def test_a_jury_is_alone_and_its_answer_can_be_sent_back(script):
    made = new(script).json()
    assert (made["access"], made["contests"][0]["rule"]) == ("roll", "thurstone")
    path, contests = f"{API}{made['id']}/", made["contests"]
    assert script.patch(path, {"contests": contests}).json()["contests"] == contests
    second = {"title": "Chair", "candidates": ["A", "B"]}
    assert "cannot share" in script.patch(path, {"contests": [*contests, second]}).text


def test_a_thousand_entries_are_dealt_in_a_few_small_queries(script, make_jury, messages):
    names = [f"Entry {n}" for n in range(1000)]
    made = new(script, candidates=names, descriptions=dict.fromkeys(names, "Words. " * 50))
    assert made.status_code == 201
    jury = make_jury(2, names)
    first, second = people(jury)
    first.next()
    with CaptureQueriesContext(connection) as queries:
        assert second.next().status_code == 200
    assert len(queries) <= 15
    assert "at most 1,000" in Chair(script, jury).post("add-entry", name="One more").text


def test_judges_are_dealt_different_entries_until_a_hold_lapses(make_jury, messages, later):
    jury = make_jury(6, ENTRIES)
    *five, sixth = people(jury)
    dealt = at_once(*(lambda each=each: each.next().json()["entry"] for each in five))
    assert sorted(dealt) == list(ENTRIES)
    assert [each.next().json()["entry"] for each in five] == dealt
    for person, entry in zip(five[1:], dealt[1:], strict=True):
        person.ranks(entry)
    later(minutes=11, sweeping=False)
    assert sixth.next().json()["entry"] == dealt[0]


def test_a_judge_who_skips_or_ranks_everything_is_done_until_they_revisit(jury, messages):
    judge = people(jury)[0]
    judge.ranks("Ash Birch", conflicts=["Cedar"])
    for _ in range(2):
        judge.put(skip=judge.next().json()["entry"])
    assert judge.next().status_code == 204
    assert judge.next(revisit=True).json()["entry"] in ("Damson", "Elm")


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        (["Ash Birch", "Birch Cedar Ash", "Ash Birch"], "Birch Cedar Ash"),
        (["Ash Birch", "Birch Ash", "Ash Birch"], "Ash Birch"),
        (["Ash Birch Cedar", "Cedar Ash"], "Cedar Birch Ash"),
        (["Ash", "Birch Ash", "Ash Cedar"], "Birch Ash Cedar"),
        (["Ash=Birch Cedar", "Cedar Elm Ash"], "Cedar Elm Ash=Birch"),
        (["Ash Birch", ""], "Ash Birch"),
    ],
)
def test_a_ranking_never_loses_an_acknowledged_entry(jury, chair, messages, sent, stored):
    assert list(map(people(jury)[0].ranks, sent))[-1] == stored
    assert chair.looks() == dict.fromkeys(stored.replace("=", " ").split(), 1)


def test_steps_from_two_devices_all_survive_and_may_come_twice(jury, chair, messages):
    code = jury.codes[0]
    judges.place(jury, code, "Ash")
    both = code, *codes.mint(jury, [jury.voters.first()], "reminder")
    steps = [partial(judges.place, jury, c, name, "Ash") for name in ENTRIES[1:] for c in both]
    at_once(*steps, *(partial(judges.submit, jury, other, ENTRIES) for other in jury.codes[2:]))
    assert chair.looks() == dict.fromkeys(ENTRIES, 2)
    judges.move(jury, code, "Birch")
    assert judges.place(jury, code, "Birch", "Ash").ranking[-2:] == (("Ash",), ("Birch",))
    with pytest.raises(Conflict, match="not in your ranking"):
        judges.place(jury, jury.codes[1], "Ash", "Birch")


def test_a_conflict_a_bar_and_a_withdrawal_hide_an_entry(jury, chair, messages):
    judge, who = people(jury)[0], ids(jury)[0]
    assert judge.ranks("Ash Birch Cedar Damson", conflicts=["Elm"]) == "Ash Birch Cedar Damson"
    judge.put(conflicts=["Ash"])
    chair.do("bar", judge=who, entry="Birch")
    chair.do("withdraw", candidate="Cedar")
    assert judge.ranks("Ash Birch Cedar Damson Elm") == "Damson"
    assert (chair.looks(), judge.next().status_code) == ({"Damson": 1}, 204)
    chair.do("lift-bar", judge=who, entry="Birch")
    assert judge.put(no_conflicts=["Ash"]).json()["ranking"] == ["Ash", "Birch", "Damson"]
    assert chair.looks() == {"Ash": 1, "Birch": 1, "Damson": 1}


def test_a_judgement_at_the_close_is_counted_or_refused(make_jury, script):
    jury = make_jury(6)
    rank = [partial(judges.submit, jury, code, ["Ash", "Birch"]) for code in jury.codes]
    rank[0]()
    done = at_once(*rank[1:3], partial(transitions.close_voting, jury), *rank[3:])
    counted = 1 + sum(isinstance(each, judges.Desk) for each in done)
    assert Chair(script, jury).close()["election"]["ballots"] == counted


def test_after_the_close_only_a_repeat_succeeds(jury, chair):
    first, second, _ = people(jury)
    first.ranks("Ash")
    first.ranks("Birch=Cedar Ash", notes={"Ash": "Thin"})
    chair.close()
    assert first.ranks("Birch=Cedar Ash", notes={"Ash": "Thin"}) == first.ranks("Ash")
    late = first.put(ranking=["Ash", "Birch", "Cedar"]), first.put(notes={"Ash": ""})
    assert {each.status_code for each in (*late, second.put(ranking=["Ash"]), first.next())} == {
        409
    }
    assert judges.read(jury, jury.codes[0]).notes == {"Ash": "Thin"}


@pytest.mark.any_database
def test_a_wrong_request_names_its_fault_and_changes_nothing(jury, election, client, messages):
    judge, before = people(jury)[0], everything()
    for body, field in (
        ({}, "ranking"),
        ({"ranking": ["Oak"]}, "ranking"),
        ({"ranking": ["Ash", ["Ash"]]}, "ranking"),
        ({"ranking": "Ash"}, "ranking"),
        ({"ranking": [[["Ash"]]]}, "ranking"),
        ({"ranking": ["Ash"], "notes": {"Oak": "Tall"}}, "notes"),
        ({"notes": {"Ash": "Tall", "Birch": "x" * 5001}}, "notes"),
        ({"rankings": [["Ash"]]}, "rankings"),
        ({"pair": ["Ash", "Birch"]}, "pair"),
        ({"skip": True}, "skip"),
        ({"ranking": ["Ash"], "code": "0000-0000-0000"}, "code"),
    ):
        answer = judge.put(**body)
        assert (answer.status_code, list(answer.json())) == (400, [field]), body
    assert "next/" in client.post(f"{API}{jury.pk}/ballots/").json()["detail"]
    assert "ballots/" in Person(election).next().json()["detail"]
    assert client.get(f"{API}{jury.pk}/standings/").status_code == 401
    assert everything() == before


@pytest.mark.any_database
def test_wrong_codes_are_throttled(jury, monkeypatch):
    monkeypatch.setattr(throttles, "GUESSES", throttles.Rate("wrong codes", 2, 10))
    stranger = Person(jury, "0000-0000-0000")
    tries = stranger.next(), stranger.put(ranking=["Ash"]), stranger.next()
    assert [each.status_code for each in tries] == [400, 400, 429]


def test_each_action_is_logged_once_and_names_no_judge(jury, chair, script, messages):
    people(jury)[0].ranks("Ash Birch")
    who, before = {"judge": ids(jury)[0]}, len(logged(jury))
    for what, body in (
        ("add-entry", {"name": "Oak"}),
        ("bar", who | {"entry": "Oak"}),
        ("lift-bar", who | {"entry": "Oak"}),
        ("minimum", {"looks": 3}),
        ("set-aside", who),
    ):
        assert chair.do(what, **body) == chair.do(what, **body)
    assert (chair.looks(), Election.objects.get().turnout) == ({}, 0)
    chair.do("take-back", **who)
    assert (chair.looks(), Election.objects.get().turnout) == ({"Ash": 1, "Birch": 1}, 1)
    assert logged(jury)[before:] == [
        "Added “Oak” to “Prize”.",
        "Barred a judge from “Oak”.",
        "Lifted a judge's bar from “Oak”.",
        "Asked for at least 3 looks at each entry.",
        "Set aside a judge who had ranked 2 entries. Their ranking does not count.",
        "Took back a judge who was set aside. Their ranking counts again.",
    ]
    assert chair.post("add-entry", name="ASH").status_code == 409
    script.post(f"{API}{jury.pk}/add-entry/", {"name": "Yew", "file": square()}, "multipart")
    people(jury)[1].put(skip=[*ENTRIES, "Oak"])
    assert people(jury)[1].next().json()["picture"].startswith("http")


@pytest.mark.any_database
def test_verify_holds_the_chairs_actions_to_the_record(jury, chair):
    people(jury)[0].ranks("Ash Birch")
    chair.do("add-entry", name="Oak")
    for what in ("set-aside", "take-back"):
        chair.do(what, judge=ids(jury)[0])
    for what in ("bar", "lift-bar"):
        chair.do(what, judge=ids(jury)[0], entry="Oak")
    record = chair.close()
    for action, problem in (
        ("added-entry", "names an entry that there was not"),
        ("set-aside", "never set aside"),
        ("barred", "never set"),
    ):
        log = [entry for entry in record["log"] if entry["action"] != action]
        assert problem in " ".join(audited(record | {"log": log}).differences)


@pytest.mark.any_database
@pytest.mark.parametrize("gone", [0, 3, 4])
def test_a_jury_closes_with_few_entries_left_or_no_judgement(make_jury, script, gone):
    jury = make_jury(seats=2)
    chair = Chair(script, jury)
    for person, text in zip(people(jury)[:gone], ("Elm Damson", "Ash"), strict=False):
        person.ranks(text)
    for name in ENTRIES[:gone]:
        chair.do("withdraw", candidate=name)
    assert len(chair.get()["standings"]) == 5 - gone
    assert people(jury)[2].next().status_code == 200
    assert chair.close()["election"]["ballots"] == min(gone, 2)


def test_the_roll_can_change_while_judging_goes_on(jury, chair, script, owner):
    first, second, _ = ids(jury)
    old = people(jury)[0]
    old.ranks("Ash Birch")
    people(jury)[1].put(notes={"Ash": "Later"})
    assert "Set them aside" in script.delete(f"{API}{jury.pk}/voters/{first}/").text
    assert script.delete(f"{API}{jury.pk}/voters/{second}/").status_code == 204
    code = chair.do(f"voters/{first}/replace-code", show=True)["code"]
    assert old.next().status_code == 400
    assert Person(jury, code).next().json()["ranking"] == ["Ash", "Birch"]
    late = script.post(f"{API}{jury.pk}/voters/", {"voters": [{"name": "Late"}]}).json()["voters"]
    Person(jury, late[0]["code"]).ranks("Cedar Ash")
    chair.do("extend", closes_at="2099-01-01T12:00")
    assert (chair.close()["election"]["ballots"], Note.objects.count()) == (2, 0)


@pytest.mark.any_database
def test_a_bar_in_a_draft_stays_with_its_entry(make_jury, owner):
    jury = make_jury(opened=False)
    for name in ("Birch", "Elm"):
        chairing.bar(jury, ids(jury)[0], name, owner)
    with pytest.raises(Refused, match="not on the roll"):
        chairing.bar(jury, 0, "Ash", owner)
    for names in (["Brich", "Ash", "Elm"], ["Brich", "Ash", "Oak"]):
        contest = ContestPlan("Prize", names, kind="jury")
        drafts.revise(jury, lambda plan, contest=contest: plan.with_contest(1, contest))
    assert [bar.candidate.name for bar in Bar.objects.all()] == ["Brich"]
    voters.clear(jury, owner)
    assert not Bar.objects.exists()


def test_notes_reach_no_organiser_and_go_with_the_voters(jury, chair, owner):
    judge = people(jury)[0]
    judge.ranks("Ash Birch", notes={"Ash": "A private remark"})
    chair.do("minimum", looks=2)
    assert "private remark" not in json.dumps([chair.get(), chair.close(), chair.get("voters")])
    copy = drafts.copy(jury, owner, with_roll=True)
    assert (copy.is_jury, copy.contests.get().least_looks, copy.turnout) == (True, 2, 0)
    before = chair.get()["standings"]
    chair.do("erase-voters")
    assert (Note.objects.count(), Judgement.objects.count(), chair.get()["judges"]) == (0, 0, [])
    assert chair.get()["standings"] == before
    assert b"private remark" not in on_disk()


def test_deleting_leaves_nothing(jury, chair, owner):
    people(jury)[0].ranks("Ash Birch", notes={"Ash": "Tall"})
    chair.do("bar", judge=ids(jury)[0], entry="Elm")
    chair.close()
    transitions.delete(jury, owner)
    assert not any(model.objects.exists() for model in (Bar, Board, Judgement, Note))


def test_sealing_twice_changes_nothing(jury, chair, messages):
    people(jury)[0].ranks("Ash Birch")
    chair.do("close")
    stale = Election.objects.get()
    sealing.seal(jury.pk)
    done = everything()["elections_tracker"], everything()["elections_ballotbox"]
    sealing._fill_boxes(stale)
    assert (everything()["elections_tracker"], everything()["elections_ballotbox"]) == done


@pytest.mark.parametrize("afresh", [False, True])
def test_a_restored_jury_is_paused_and_then_kept_or_begun_afresh(smtp, make_jury, script, afresh):
    jury = make_jury(1)
    chair, (judge,) = Chair(script, jury), people(jury)
    judge.ranks("Ash Birch", notes={"Ash": "Tall"})
    restoration.hold(timezone.now())
    assert "paused" in judge.put(ranking=["Cedar"]).json()["detail"]
    chair.do("resume", results_seen=afresh)
    assert ("judge again" if afresh else "check your ranking") in smtp.messages[-1].get_content()
    assert chair.looks() == ({} if afresh else {"Ash": 1, "Birch": 1})
    assert judge.ranks("Cedar") == ("Cedar" if afresh else "Ash Birch Cedar")
    assert judges.read(jury, jury.codes[0]).notes == {"Ash": "Tall"}
    assert chair.close()["election"]["ballots"] == 1


@pytest.mark.any_database
def test_mail_tells_a_judge_the_truth_and_each_link_finds_their_work(smtp, make_jury, script):
    jury = make_jury(2)
    chair, invitation = Chair(script, jury), smtp.messages[0].get_content()
    assert smtp.messages[0]["Subject"] == "You are invited to judge: AGM"
    assert "can see your ranking" in invitation
    assert "vote" not in invitation.lower().replace("voter 1", "")
    people(jury)[0].ranks("Ash Birch")
    chair.do("remind")
    assert [each["To"] for each in smtp.messages[2:]] == ["voter2@example.org"]
    lost_links.ask(jury, "voter1@example.org", "")
    chair.do(f"voters/{ids(jury)[0]}/replace-code")
    lost, replaced = (each.get_content().split("the code ")[1][:14] for each in smtp.messages[3:])
    assert Person(jury, lost).next().status_code == 400
    assert Person(jury, replaced).next().json()["ranking"] == ["Ash", "Birch"]
