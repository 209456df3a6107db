import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from elections.lifecycle import transitions
from elections.models import Ballot, BallotBox, Count, Election, Tracker
from tests.elections.steps import close, contest_page, typed_into, vote, words

FORM = {"title": "Chair", "candidates": "Ash\r\n\r\n  Birch   Grove \r\nCedar"}


def settings_of(election):
    contest = election.contests.get()
    return (
        contest.names,
        contest.settings.rule,
        contest.settings.phi,
        contest.settings.unranked,
        election.live_results,
    )


def test_a_title_and_candidates_make_a_draft_with_safe_defaults(organiser):
    assert "Open voting" in words(organiser.post("/elections/new/", FORM, follow=True))
    election = Election.objects.get(state="draft")
    assert settings_of(election) == (("Ash", "Birch Grove", "Cedar"), "fb1", None, "last", False)


@pytest.mark.parametrize(
    ("phi", "stored"), [({"phi": "0.9"}, 0.9), ({"phi": "number", "phi_number": "0,65"}, 0.65)]
)
def test_more_options_are_stored_and_shown_again_for_editing(organiser, phi, stored):
    options = {"rule": "kemeny", "unranked": "ignored", "results": "live", **phi}
    organiser.post("/elections/new/", FORM | options)
    election = Election.objects.get()
    assert settings_of(election)[1:] == ("kemeny", stored, "ignored", True)
    page = organiser.get(contest_page(election))
    assert f'value="{phi["phi"]}" checked' in page.text
    assert '<details class="fold" open>' in page.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"candidates": "Ash\nBirch\nash "}, "“ash” is listed twice"),
        ({"candidates": "Zoe\u0308\nZoë"}, "“Zoë” is listed twice"),
        ({"candidates": "Ash, Birch"}, "at least two options"),
        ({"candidates": "Ash\nAsh\u200e\n\u2060"}, "is listed twice"),
        ({"candidates": "\n".join(map(str, range(201)))}, "at most 200"),
        ({"phi": "number", "phi_number": "1"}, "above 0 and below 1"),
        ({"phi": "number", "phi_number": "nan"}, "above 0 and below 1"),
        ({"phi": "number"}, "Type a number"),
        ({"phi": "auto", "phi_number": "0.3"}, "choose “A number of my own”"),
        ({"rule": "plurality"}, "plurality is not one of the available choices"),
    ],
)
@pytest.mark.any_database
def test_bad_input_is_explained_and_what_was_typed_is_kept(organiser, change, message):
    page = organiser.post("/elections/new/", FORM | change)
    assert message in words(page)
    assert typed_into(page, "title") == "Chair"
    assert typed_into(page, "candidates") == (FORM | change)["candidates"]
    assert not Election.objects.exists()


def test_a_draft_can_be_edited_until_it_opens(organiser, draft):
    organiser.post(contest_page(draft), FORM | {"candidates": "Oak\nElm"})
    transitions.open_voting(draft)
    late = organiser.post(contest_page(draft), FORM)
    assert "can no longer be changed" in words(late)
    assert draft.contests.get().names == ("Oak", "Elm")


def test_a_state_is_never_gone_back_to(organiser, draft):
    def press(action):
        page = organiser.post(f"/elections/{draft.pk}/{action}/", follow=True)
        return Election.objects.get().state, 'role="alert"' in page.text

    assert [press(a) for a in ("close", "open", "open", "delete", "close", "close", "open")] == [
        ("draft", True),
        ("open", False),
        ("open", False),
        ("open", True),
        ("closed", False),
        ("closed", False),
        ("closed", True),
    ]


def test_deleting_a_closed_election_leaves_nothing_of_it(organiser, election):
    close(election, "2: Ash")
    organiser.post(f"/elections/{election.pk}/delete/")
    assert [m.objects.count() for m in (Election, Ballot, BallotBox, Tracker, Count)] == [0] * 5


def test_the_dashboard_shows_state_and_turnout_in_a_fixed_number_of_queries(organiser, make):
    def dashboard():
        with CaptureQueriesContext(connection) as queries:
            return organiser.get("/").context["overviews"], len(queries)

    make(opened=False)
    _, few = dashboard()
    vote(make(), "2: Ash")
    close(make(), "3: Birch")
    listed, many = dashboard()
    assert [(s.election.state, s.election.turnout) for s in listed] == [
        ("open", 2),
        ("closed", 3),
        ("draft", 0),
    ]
    assert many == few


def test_the_projector_shows_the_public_address_and_turnout(organiser, election, settings):
    vote(election, "2: Ash")
    assert "Phones cannot reach" in words(
        organiser.get(f"/elections/{election.pk}/projector/", headers={"host": "localhost"})
    )
    settings.PUBLIC_URL = "https://vote.example.org"
    page = organiser.get(f"/elections/{election.pk}/projector/")
    assert f"vote.example.org /v/{election.pk} Scan the code to vote Chair 2 ballots" in words(page)
    assert 'class="qr"' in page.text


def test_the_example_is_made_once_and_says_that_it_is_made_up(organiser):
    for _ in range(2):
        text = words(organiser.post("/elections/example/", follow=True))
    assert "These ballots are made up" in text
    assert "Coastal path wins." in text
    assert Election.objects.count() == 1


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        ("1. Ash\n2) Birch", ("Ash", "Birch")),
        ("• Ash\n\n- Birch", ("Ash", "Birch")),
        ("1. FC Ash\nBirch", ("1. FC Ash", "Birch")),
    ],
)
@pytest.mark.any_database
def test_a_pasted_lists_marks_are_dropped(organiser, pasted, names):
    organiser.post("/elections/new/", FORM | {"candidates": pasted})
    assert Election.objects.get().contests.get().names == names
