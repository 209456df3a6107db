"""A judge's page and a pairwise voter's, as plain forms and as their script uses them."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from elections.judging import chair, judges, pairs
from elections.lifecycle import amendments, restoration, transitions
from elections.lifecycle.plans import ContestPlan
from elections.limits import MAX_NOTE_LENGTH
from tests.elections.steps import everything, form_of, typed_into, words

pytestmark = pytest.mark.any_database

ENTRIES = ["Ash", "Birch", "Cedar", "<Damson>"]


class Device:
    def __init__(self, election, code=None):
        self.browser, self.path = Client(), f"/v/{election.pk}/"
        self.page = self.post({"key": code}) if code else self.get()
        self.mark = form_of(self.page)

    def get(self, page=""):
        return self.browser.get(self.path + page, follow=True)

    def post(self, fields, page=""):
        return self.browser.post(self.path + page, fields, follow=True)

    def press(self, *steps, **fields):
        for step in steps:
            self.page = self.post(self.mark | fields | {"step": step})
        return self.page

    def script(self, step, **fields):
        sent = self.mark | fields | {"step": step}
        return self.browser.post(self.path, sent, headers={"Desk-Only": "1"})


def offered(page, verb):
    return re.findall(rf'name="step" value="({verb} [\d ]+)"', page.text)


@pytest.fixture
def judged(make_roll, no_analysis):
    return lambda kind, **more: make_roll(2, [ContestPlan("AGM", ENTRIES, kind=kind)], **more)


@pytest.fixture
def jury(judged):
    return judged("jury")


@pytest.fixture
def judge(jury):
    return Device(jury, jury.codes[0])


@pytest.fixture
def poll(make, no_analysis):
    return make(kind="pairs")


def ranked(jury):
    return " ".join("=".join(place) for place in judges.read(jury, jury.codes[0]).ranking)


def test_a_judge_ranks_every_entry_by_the_gaps_and_gets_a_later_one(jury, judge, owner):
    assert "not secret from the chair" in words(judge.page)
    order = []
    for size in range(4):
        gaps = offered(judge.page, "place")
        assert len(gaps) == size + 1
        order.insert(size // 2, ENTRIES[int(gaps[0].split()[1])])
        judge.press(gaps[size // 2], gaps[size // 2])
        assert f"is in place {size // 2 + 1} of {size + 1}" in words(judge.page)
    assert ranked(jury) == " ".join(order)
    assert "Nothing is left" in words(judge.page)
    assert "<Damson>" not in judge.page.text
    chair.add_entry(jury, "Elm", owner)
    before = everything()
    assert "data-deals" in judge.get().text
    assert everything() == before
    assert "Where does Elm belong?" in words(judge.press("next"))


def test_moving_offers_only_the_gaps_that_change_something(jury, judge):
    judge.press("place 0", "place 1", "place 2")
    assert offered(judge.press("lift 1"), "move") == ["move 1 0", "move 1"]
    assert offered(judge.press("lift 2"), "move") == ["move 2 0", "move 2 1"]
    judge.press("move 2 0", "place 2")
    assert ranked(jury) == "Cedar Ash Birch"
    judges.move(jury, jury.codes[0], "Ash", "Birch", tied=True)
    assert offered(judge.press("lift 0"), "move") == ["move 0 2", "move 0 1", "move 0"]


def test_skips_and_conflicts_can_be_taken_back(jury, judge):
    judge.press("place 0", "place 1", "conflict 0")
    assert ranked(jury) == "Birch"
    judge.press(offered(judge.page, "unconflict")[0])
    assert ranked(jury) == "Ash Birch"
    assert "Nothing is left" in words(judge.press("skip 2", "conflict 3"))
    assert "Where does Cedar belong?" in words(judge.press("unskip 2"))
    assert "Where does <Damson> belong?" in words(judge.press("unconflict 3"))


def test_a_note_goes_with_any_step_and_a_stale_page_does_not_wipe_it(jury, judge):
    other = Device(jury, jury.codes[0])
    judge.press("place 0", about=0, noted="", note="Bold </textarea>")
    other.press("place 0", about=0, noted="", note="")
    assert typed_into(other.press("read 0"), "note") == "Bold </textarea>"
    assert "Bold" not in Device(jury, jury.codes[1]).press("place 0", "read 0").text
    saved = judge.script("note 0", note="Bolder")
    assert (saved.status_code, saved["Step-State"]) == (204, "answered")
    refused = judge.script("note 0", note="x" * (MAX_NOTE_LENGTH + 1))
    assert "x" * (MAX_NOTE_LENGTH + 1) in refused.text
    assert judges.read(jury, jury.codes[0]).notes == {"Ash": "Bolder"}


def test_an_entry_that_goes_while_it_is_on_screen(jury, judge, owner):
    judge.press("place 0", "place 1")
    amendments.withdraw(jury, 1, "Ash", owner)
    chair.bar(jury, jury.voters.first().pk, "<Damson>", owner)
    refused = judge.press("place 3")
    assert "“<Damson>” was not ranked" in words(refused)
    assert offered(refused, "place") == ["place 2 1", "place 2"]
    judge.press("place 2 0")
    assert ranked(jury) == "Cedar Birch"


@pytest.mark.parametrize("kind", ["jury", "pairs"])
def test_steps_that_no_page_offers_change_nothing(judged, kind):
    election = judged(kind)
    device, before = Device(election, election.codes[0]), everything()
    for step in ("", "place", "place 9", "place -1", "skip ²", "left 1 1", "tie 0 1 2", "9" * 5000):
        assert "out of date" in words(device.press(step))
    assert device.get("?read=x&lift=99&latest=%00").status_code == 200
    assert everything() == before


def test_an_old_tab_cannot_judge_as_the_next_person(jury, judge):
    judge.post({"key": jury.codes[1]})
    assert judge.script("place 0")["Step-State"] == "stuck"
    assert not any(judges.read(jury, code).ranking for code in jury.codes)
    assert "Enter your judging code" in words(judge.post({}, "leave/"))
    assert "not valid" in words(judge.post({"key": "0" * 12}))


def test_before_the_opening_and_in_a_pause_a_step_is_to_be_kept(judged):
    jury = judged("jury", opened=False)
    assert "Judging has not opened" in words(Device(jury, jury.codes[0]).page)
    transitions.open_voting(jury)
    judge = Device(jury, jury.codes[0])
    restoration.hold(timezone.now())
    assert judge.script("place 0")["Step-State"] == "paused"
    assert "Half a thought" in words(judge.press("place 0", about=0, note="Half a thought"))
    assert not ranked(jury)


def test_after_the_close_a_judge_reads_their_own_work_and_the_results(judged):
    jury = judged("jury", results_for="voters")
    judge = Device(jury, jury.codes[0])
    judge.press("place 0", "place 1", about=0, noted="", note="Bold")
    transitions.close_voting(jury)
    assert judge.press("place 1").status_code == 200
    assert judge.press("place 2").status_code == 409
    assert 'id="key"' in Device(jury).page.text
    assert Device(jury).get("results/").status_code == 403
    later = Device(jury, jury.codes[0])
    assert "1 Ash Bold 2 Birch" in words(later.page)
    assert not offered(later.get("?lift=0"), "move")
    assert "Bold" in words(later.press("read 0"))
    assert later.get("results/").status_code == 200


def test_a_voter_answers_every_pair_and_undoes_the_last(poll):
    before, voter = everything(), Device(poll)
    assert everything() == before
    voter.press("next")
    for verb in ("left", "skip", "tie"):
        [step] = offered(voter.page, verb)
        assert offered(voter.get(), verb) == [step]
        voter.press(step, step)
        assert voter.page.redirect_chain == [(voter.path, 302)]
    assert "You have seen every pair Thank you. 2 answers" in words(voter.page)
    assert offered(voter.press(*offered(voter.get(), "undo")), "tie") == [step]
    assert pairs.read(poll, voter.browser.cookies["ballot"].value).answered == 1
    for page in ("receipt/", "replace/"):
        assert "Which is better?" in words(voter.get(page))
    assert "standings/" not in voter.page.text


def test_the_side_that_is_chosen_wins_and_its_tracker_is_listed(poll, owner):
    voter = Device(poll)
    voter.press("right 0 1", "left 1 2")
    amendments.withdraw(poll, 1, "Cedar", owner)
    assert "has been withdrawn" in words(voter.press("left 0 2"))
    tracker = voter.page.context["tracker"]
    transitions.close_voting(poll)
    assert voter.get().context["tracker"] == tracker
    assert "was counted" in words(voter.post({"tracker": tracker}, "check/"))
    assert "Birch wins" in words(voter.get("results/"))


def test_on_a_roll_a_second_device_carries_on(judged):
    poll = judged("pairs")
    first = Device(poll, poll.codes[0])
    first.press(*offered(first.page, "left"))
    second = Device(poll, poll.codes[0])
    assert "1 answer" in words(second.page)
    assert offered(second.page, "left") == offered(first.page, "left")


def test_a_ballots_other_pages_lead_a_judge_nowhere_wrong(smtp, jury, judge):
    judge.press("place 0")
    for page in ("receipt/", "replace/"):
        assert judge.get(page).redirect_chain == [(judge.path, 302)]
    assert "out of date" in words(judge.post(judge.mark | {"add": 1, "option-1": "Elm"}))
    judge.post({"contest": jury.contests.get().pk, "name": "Elm"}, "suggest/")
    assert jury.contests.get().names == tuple(ENTRIES)
    judge.post({"email": "voter1@example.org"}, "lost-link/")
    again = Device(jury, smtp.link_to("voter1").split("#")[1])
    assert "1 Ash" in words(again.page)


@pytest.mark.parametrize(("kind", "asks"), [("jury", "Where does Ash"), ("pairs", "Ash, or Birch")])
def test_a_draft_is_previewed_with_nothing_to_press(judged, organiser, kind, asks):
    page = organiser.get(f"/elections/{judged(kind, opened=False).pk}/preview/")
    assert asks in words(page)
    assert '<fieldset id="desk" disabled>' in page.text
