"""What someone has typed is neither lost nor changed."""

import re
from datetime import UTC, datetime

import pytest
from django.test import Client

from elections.errors import Conflict
from elections.lifecycle import amendments, drafts, matching, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election
from elections.roll import voters
from elections.roll.entries import Entry
from elections.views import booth
from tests.elections.forms import Form
from tests.elections.steps import NAMES, close, contest_page, filled, send, stored, words

pytestmark = pytest.mark.usefixtures("no_analysis")


def ranks(browser, path):
    fields = Form.on(browser, path, "Review").fields
    return [fields[name][0] for name in sorted(fields) if name.startswith("rank-")]


@pytest.mark.any_database
def test_going_back_to_the_ballot_shows_what_was_reviewed(client, election):
    path = f"/v/{election.pk}/"
    review = Form.on(client, path, "Review").send(filled(2, "", 1), follow=True)
    assert ranks(client, path) == ["2", "", "1"]
    assert Form(client, review, "Change it").send().url == path
    review = Form.on(client, path, "Review").send(filled(1, 1, ""), follow=True)
    assert ranks(client, path) == ["1", "1", ""]
    other = Client()
    other.cookies["draft"] = client.cookies["draft"]
    assert ranks(other, path) == ["", "", ""]
    Form(client, review, "Send").send()
    assert (stored(), client.cookies["draft"].value) == ([[[[0, 1]]]], "")


@pytest.mark.any_database
def test_a_ranking_too_long_for_a_cookie_still_comes_back(client, election, monkeypatch):
    monkeypatch.setattr(booth, "_LONGEST_DRAFT", 10)
    review = Form.on(client, f"/v/{election.pk}/", "Review").send(filled(2, "", 1), follow=True)
    page = Form(client, review, "Change it").send()
    assert Form(client, page, "Review").fields["rank-1-0"] == ["2"]


@pytest.fixture
def replacing(client, election):
    """Another browser, which has opened a ballot's private link."""
    send(client, f"/v/{election.pk}/", 1)
    phone = Client()
    phone.post(f"/v/{election.pk}/replace/", {"key": client.cookies["ballot"].value})
    return phone


@pytest.mark.parametrize("had_looked", [True, False])
def test_a_browser_that_replaced_a_ballot_is_offered_no_other(replacing, election, had_looked):
    path = f"/v/{election.pk}/"
    if had_looked:
        replacing.get(path)
    send(replacing, path + "replace/", "", 1)
    del replacing.cookies["receipt"]
    assert "Your ballot is in" in words(replacing.get(path, follow=True))
    assert stored() == [[[[1]]]]


@pytest.mark.parametrize("step", ["reload", "review", "change", "send"])
def test_a_replacement_that_the_close_overtakes_says_that_the_earlier_ballot_stands(
    replacing, election, step
):
    path = f"/v/{election.pk}/replace/"
    form = Form.on(replacing, path, "Review")
    if step in ("change", "send"):
        form = Form(replacing, form.send(filled("", 1), follow=True), step.title())
    close(election)
    page = replacing.get(path) if step == "reload" else form.send()
    assert "Your earlier ballot stands" in words(page)
    assert "not counted" not in words(page)


@pytest.mark.any_database
def test_a_script_may_fill_in_the_zone_only_until_one_is_chosen_or_sent(organiser, draft):
    def is_guessed(page):
        return "data-unchosen" in re.search(r'<select name="time_zone"[^>]*', page.text)[0]

    form = Form.on(organiser, "/elections/new/?kind=poll", "Save as a draft")
    assert is_guessed(organiser.get(form.path))
    refused = form.send({"title": "T", "closes_at": "2099-01-01T12:00"})
    assert (is_guessed(refused), Form(organiser, refused).fields["time_zone"]) == (False, ["UTC"])
    assert not is_guessed(organiser.get(f"/elections/{draft.pk}/edit/"))
    transitions.open_voting(draft)
    assert not is_guessed(organiser.get(f"/elections/{draft.pk}/extend/"))


@pytest.mark.parametrize("moment", [(2099, 6, 1, 12, 0, 59), (2099, 10, 25, 1, 30)])
def test_editing_a_title_leaves_the_deadline_exactly_as_it_was(organiser, owner, moment):
    deadline, contests = datetime(*moment, tzinfo=UTC), [ContestPlan("T", NAMES)]
    draft = drafts.create(owner, Plan("T", contests, time_zone="Europe/London", closes_at=deadline))
    Form.on(organiser, f"/elections/{draft.pk}/edit/").send({"title": "New"})
    assert Election.objects.values_list("title", "closes_at").get() == ("New", deadline)


def test_a_text_that_fits_its_box_is_not_refused_for_its_line_breaks(organiser, draft):
    Form.on(organiser, contest_page(draft) + "describe/").send({"Ash": "a\r\n" * 999 + "bc"})
    assert len(draft.contests.get().descriptions["Ash"]) == 2_000


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Ash", "Ash Marlow", True),
        ("A. Marlow", "Ash Marlow", True),
        ("Marlow, Ines", "Inès Marlow", True),
        ("Al", "Alan", True),
        ("Tmo", "Tom", True),
        ("Zoe", "Zoë", True),
        ("Ines Marlow", "Dr Ines Marlow-Reyes (Treasurer)", True),
        ("Ann Lee", "Bob Lee", False),
        ("Plan A", "Plan B", False),
        ("Bob", "Zed", False),
    ],
)
def test_a_corrected_name_is_told_from_someone_elses(old, new, same):
    assert bool(matching.likeness(old, new)) == same


def test_a_description_that_loses_its_name_can_be_given_to_another(organiser, make):
    draft = make(["Bob", "Ash"], opened=False, descriptions={"Bob": "Thirty years a member"})
    edit, describe = contest_page(draft), contest_page(draft) + "describe/"
    page = Form.on(organiser, edit).send({"candidates": "Robert\nAsh"}, follow=True)
    assert "It is kept under “Describe the options”" in words(page)
    assert draft.contests.get().descriptions == {}
    both = Form.on(organiser, describe).send(
        {"Give the description of “Bob” to": "Ash", "Ash": "Tall"}
    )
    assert "“Ash” has a description already" in words(both)
    Form.on(organiser, describe).send({"Give the description of “Bob” to": "Robert"})
    assert draft.contests.get().descriptions == {"Robert": "Thirty years a member"}
    assert "Give the description" not in words(organiser.get(describe))
    for names in ("Elm\nAsh", "Elm\nAsh\nRobert"):
        Form.on(organiser, edit).send({"candidates": names})
    assert draft.contests.get().descriptions == {"Robert": "Thirty years a member"}


def test_descriptions_from_a_stale_page_reach_the_right_candidates(organiser, draft):
    stale = Form.on(organiser, contest_page(draft) + "describe/")
    Form.on(organiser, contest_page(draft)).send({"candidates": "Elm\nBirch\nAsh"})
    page = stale.send({"Ash": "Tall", "Cedar": "Red"})
    assert "no longer listed: Red" in words(page)
    Form(organiser, page).send()
    assert draft.contests.get().descriptions == {"Ash": "Tall"}


def test_a_stale_page_never_excludes_another_contest_or_loses_a_removed_one(organiser, owner):
    draft = drafts.create(owner, Plan("AGM", [ContestPlan(title, NAMES) for title in "ABC"]))
    second = draft.contests.get(number=2).pk
    first, last = (Form.on(organiser, contest_page(draft, number)) for number in (1, 3))
    organiser.post(contest_page(draft) + "remove/")
    last.send({"excludes": second})
    assert draft.contests.get(title="C").settings.excludes == (1,)
    Form(organiser, first.send({"candidates": "Oak\nYew"})).send()
    assert [(c.title, c.names[0]) for c in draft.contests.all()][1:] == [("C", "Ash"), ("A", "Oak")]


@pytest.mark.parametrize("way", ["pages", "api"])
def test_a_renamed_copy_has_its_new_title_on_the_ballot(organiser, script, election, owner, way):
    copy = drafts.copy(drafts.copy(election, owner, False), owner, False)
    if way == "api":
        script.patch(f"/api/v1/elections/{copy.pk}/", {"title": "Clerk"})
    else:
        Form.on(organiser, f"/elections/{copy.pk}/edit/").send({"title": "Clerk"})
    assert "Chair" not in words(organiser.get(f"/elections/{copy.pk}/preview/"))


@pytest.mark.parametrize(("chosen", "kept"), [("", ""), ("fb1", "fb1"), ("borda", "borda")])
@pytest.mark.any_database
def test_a_draft_that_moves_to_a_roll_asks_for_a_rule_that_nobody_chose(organiser, chosen, kept):
    new = {"title": "T", "candidates": "A\nB", "rule": chosen}
    base = Form.on(organiser, "/elections/new/?kind=poll", "Save as a draft").send(new).url
    election = Election.objects.get()
    Form.on(organiser, contest_page(election)).send({"candidates": "A\nB\nC"})
    page = Form.on(organiser, base + "edit/").send({"access": "roll"}, follow=True)
    assert election.contests.get().settings.rule == kept
    assert ("Choose the rule that decides" in words(page)) == (not kept)


def test_a_copy_with_one_candidate_cannot_open(make, owner):
    election = make(["Ash", "Birch"])
    amendments.withdraw(election, 1, "Ash", owner)
    with pytest.raises(Conflict, match="Add more options to “Chair”"):
        transitions.open_voting(drafts.copy(election, owner, False))


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("MÜLLER", "Müller"),
        ("mu\u0308ller", "Müller"),
        ("Muller, Inès", "Müller"),
        ("STRASSE", "Straße"),
        ("ΟΔΥΣΣΕΑΣ", "Οδυσσέας"),
        ("100%", "100%"),
    ],
)
def test_the_roll_is_searched_without_case_or_accents(organiser, make_roll, owner, typed, found):
    election, names = make_roll(1), ["Ines Müller", "Straße", "Οδυσσέας", "100%", "1000"]
    voters.add(election, list(map(Entry, names)), owner)
    page = organiser.get(f"/elections/{election.pk}/voters/", {"find": typed})
    (listed,) = re.findall(r'voters/\d+/">([^<]*)', page.text)
    assert found in listed


@pytest.mark.any_database
def test_the_longest_ballot_is_taken_by_the_api_and_a_longer_request_is_not(script, make, owner):
    names = [f"{n:03}" + "🌳" * 197 for n in range(200)]
    plan = Plan("AGM", [ContestPlan(str(n), names) for n in range(50)])
    election, small = transitions.open_voting(drafts.create(owner, plan)), make()
    ballot = {"rankings": [[[name] for name in names]] * 50}
    answers = [script.post(f"/api/v1/elections/{e.pk}/ballots/", ballot) for e in (election, small)]
    assert [answer.status_code for answer in answers] == [201, 413]
    assert "limit of 2.5 MiB" in answers[1].json()["detail"]
    assert Client().post(f"/v/{small.pk}/", {"mark": "x" * 3_000_000}).status_code == 413
