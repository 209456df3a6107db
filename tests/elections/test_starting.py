"""Choosing what to run, and answering only its questions."""

import re

import pytest

from elections.models import Election
from tests.elections.forms import Form
from tests.elections.steps import contest_page, logged, typed_into, words

pytestmark = pytest.mark.any_database

POLL, ELECTION = (f"/elections/new/?kind={kind}" for kind in ("poll", "election"))
DINNER = {"Question": "Dinner?", "Options": "Pizza\nSushi\nTacos"}


def in_plain_view(page):
    unfolded = re.sub(r"(?s)<details.*?</details>", "", page.text.partition('class="folded"')[0])
    return set(re.findall(r'<(?:input|textarea|select)[^>]* name="(?!csrf)(\w+)"', unfolded))


@pytest.mark.parametrize("path", ["/elections/new/", "/elections/new/?kind=raffle", "/"])
def test_a_new_organiser_is_first_asked_what_they_are_running(organiser, path):
    page = organiser.get(path)
    assert "What are you running?" in words(page)
    offered = re.findall(r'<a class="card" href="(.*?)"', page.text)
    others = [f"/elections/new/?kind={kind}" for kind in ("motion", "jury", "pairs")]
    assert offered == [POLL, ELECTION, *others, "/elections/upload/"]


def test_each_kind_asks_its_own_questions(organiser):
    poll, election = organiser.get(POLL), organiser.get(ELECTION)
    assert in_plain_view(poll) == {"title", "candidates", "seats", "closes_at", "time_zone"}
    assert in_plain_view(election) == in_plain_view(poll) | {"rule"}
    for only_a_poll, only_an_election in (('value="live"', "reminder"), ("Options", "Candidates")):
        assert [only_a_poll in page.text for page in (poll, election)] == [True, False]
        assert [only_an_election in page.text for page in (poll, election)] == [False, True]
    assert "f_B" not in poll.text + election.text
    assert not re.search("<details[^>]* open", poll.text + election.text)


def test_one_form_starts_a_poll_with_safe_defaults_and_gives_its_link(organiser):
    page = Form.on(organiser, POLL, "Start the poll").send(DINNER, follow=True)
    poll = Election.objects.get()
    assert (poll.state, poll.access, poll.live_results) == ("open", "open", False)
    settings = poll.contests.get().settings
    assert (settings.rule, settings.seats, settings.phi) == ("fb1", 1, None)
    assert f'value="http://testserver/v/{poll.pk}/"' in page.text
    assert len(logged(poll)) == 2


@pytest.mark.parametrize(
    ("button", "more"), [("Save as a draft", {}), ("Start", {"opens_at": "2099-01-01T12:00"})]
)
def test_a_poll_waits_if_it_is_saved_or_has_an_opening_time(organiser, button, more):
    Form.on(organiser, POLL, button).send(DINNER | more)
    assert Election.objects.get().state == "draft"


@pytest.mark.parametrize(("chosen", "blocked"), [({}, True), ({"rule": "kemeny"}, False)])
def test_an_election_has_a_roll_and_no_default_rule(organiser, chosen, blocked):
    typed = {"Title": "Board", "Candidates": "Ash\nBirch\nCedar", "Seats": "2"}
    text = words(Form.on(organiser, ELECTION).send(typed | chosen, follow=True))
    assert Election.objects.values_list("access", "state").get() == ("roll", "draft")
    assert "Add the voters." in text
    assert ("Choose the rule that decides “Board”." in text) == blocked


def test_a_refusal_starts_nothing_and_opens_the_fold_that_holds_what_was_typed(organiser):
    typed = DINNER | {"Winners": "2", "rule": "irv", "closes_at": "2099-01-01T12:00"}
    page = Form.on(organiser, POLL, "Start").send(typed)
    assert "fills one seat only" in words(page)
    assert not Election.objects.exists()
    assert typed_into(page, "closes_at") == "2099-01-01T12:00"
    assert re.findall("<details[^>]*>", page.text) == [
        '<details class="fold">',
        '<details class="fold" open>',
        "<details open>",
        '<details class="fold">',
    ]
    Form(organiser, page, "Start").send({"rule": "stv"})
    poll = Election.objects.get(state="open")
    assert (poll.title, poll.contests.get().settings.seats) == ("Dinner?", 2)


@pytest.mark.parametrize("rule", ["", "fb1", "fb2", "markov"])
def test_saving_a_polls_question_unchanged_keeps_its_rule_chosen_or_not(organiser, make, rule):
    poll = make(opened=False, rule=rule)
    Form.on(organiser, contest_page(poll)).send()
    contest = poll.contests.get()
    assert (contest.settings.rule, contest.rule_is_default) == (rule or "fb1", not rule)
