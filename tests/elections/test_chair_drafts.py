"""Setting up a jury or a pairwise poll on the organiser's pages."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elections.models import Election
from tests.elections.forms import Form
from tests.elections.pictures import square
from tests.elections.steps import contest_page, typed_into, words

pytestmark = pytest.mark.any_database
JURY = {"Title": "Prize", "Entries": "Ash\nBirch\nCedar", "Judges": "Ivy\nOak <oak@example.org>"}
PAIRS = {"Question": "Which tree?", "Options": "Ash\nBirch\nCedar"}


def create(organiser, kind, typed, button=""):
    page = Form.on(organiser, f"/elections/new/?kind={kind}", button).send(typed, follow=True)
    return Election.objects.first(), page


def test_a_jury_is_made_with_its_judges_on_one_form_and_is_ready_to_open(organiser):
    assert {"Jury", "Pairwise poll"} <= set(re.findall("<b>(.*?)</b>", organiser.get("/").text))
    jury, page = create(organiser, "jury", JURY | {"Winners": 2})
    contest = jury.contests.get()
    assert (contest.settings.kind, contest.settings.seats) == ("jury", 2)
    assert (contest.title, contest.names) == ("Prize", ("Ash", "Birch", "Cedar"))
    assert list(jury.voters.values_list("name", "email")) == [
        ("Ivy", ""),
        ("Oak", "oak@example.org"),
    ]
    assert "Nobody has judged yet" in words(Form(organiser, page, "Open judging").send(follow=True))


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"Judges": "Ivy\nivy"}, "Line 2, “ivy”: This name is also in row 1."),
        ({"Judges": "oak@"}, "Line 1"),
        ({"Entries": "Ash\nash"}, "listed twice"),
        ({"Entries": "\n".join(map(str, range(1001)))}, "There are 1,001 entries"),
        ({"Winners": 3}, "give more entries"),
    ],
)
def test_a_refused_jury_keeps_what_was_typed(organiser, typed, error):
    made, page = create(organiser, "jury", JURY | typed)
    assert made is None
    assert error in words(page)
    assert typed_into(page, "judges") == (JURY | typed)["Judges"]


def test_a_pairwise_poll_starts_at_once_unless_it_needs_a_roll(organiser):
    poll, _ = create(organiser, "pairs", PAIRS | {"goal": "order", "results": "live"}, "Start")
    assert (poll.state, poll.is_pairs, poll.live_results) == ("open", True, True)
    assert poll.contests.get().settings.goal == "order"
    poll, page = create(organiser, "pairs", PAIRS | {"access": "roll"}, "Start")
    assert poll.state == "draft"
    assert "Add the voters." in words(page)


def test_a_draft_is_edited_previewed_and_copied_as_its_own_kind(organiser):
    poll, _ = create(organiser, "pairs", PAIRS | {"goal": "order"}, "Save as a draft")
    own = poll.get_absolute_url()
    Form.on(organiser, contest_page(poll)).send({"Options": "Ash\nBirch\nElm", "Winners": 2})
    Form.on(organiser, f"{own}edit/").send({"Question": "Best tree?", "access": "roll"})
    assert "Ash" in words(organiser.get(f"{own}preview/"))
    Form.on(organiser, f"{own}copy/").send()
    for each in Election.objects.all():
        contest = each.contests.get()
        assert (each.is_pairs, each.has_roll, contest.names[-1]) == (True, True, "Elm")
        assert (contest.title, contest.settings.goal, contest.settings.seats) == (
            "Best tree?",
            "order",
            2,
        )
    for path in (f"{own}contests/new/", f"{own}motions/new/", f"{contest_page(poll)}rule/"):
        assert organiser.get(path).url == own


def test_entries_come_from_a_table_with_text_links_and_pictures(organiser):
    jury, page = create(organiser, "jury", JURY | {"Entries": ""})
    table = (
        "Project title,Text,Link,Picture\nAsh,Tall,example.org/ash,photos/1.png\n"
        "Silver Birch,Pale,,\nCedar,,,https://example.org/cedar.png"
    )
    files = [
        SimpleUploadedFile(n, square().read()) for n in ("1.PNG", "silver_birch.png", "elm.png")
    ]
    said = words(Form(organiser, page).send({"text": table, "pictures": files}, follow=True))
    assert "Added 3 entries" in said
    assert "No name matches “elm.png”. No picture came for “Cedar”." in said
    entries = jury.contests.get().candidates
    assert [(e.description, e.link, bool(e.picture_id)) for e in entries.all()] == [
        ("Tall", "https://example.org/ash", True),
        ("Pale", "", True),
        ("", "", False),
    ]
    bad = Form(organiser, page).send({"pictures": [SimpleUploadedFile("cedar.png", b"text")]})
    assert "“cedar.png”: This is not a JPEG" in words(bad)
    Form(organiser, page).send({"pictures": [SimpleUploadedFile("cedar.png", square().read())]})
    assert entries.get(name="Cedar").picture_id


def test_a_thousand_entries_are_described_and_read_a_page_at_a_time(organiser, client):
    jury, page = create(organiser, "jury", JURY | {"Entries": ""})
    Form(organiser, page).send({"text": "Name\n" + "\n".join(f"Tree {n}" for n in range(1000))})
    first = organiser.get(f"{contest_page(jury)}describe/")
    assert first.text.count("<textarea") == 50
    second = Form(organiser, first, "Next").send({"Tree 3": "Tall"}, follow=True)
    assert "51 to 100 of 1,000" in words(second)
    found = Form(organiser, second, "Save").send({"Tree 60": "Old", "find": "999"}, follow=True)
    assert found.text.count("<textarea") == 1
    assert jury.contests.get().descriptions == {"Tree 3": "Tall", "Tree 60": "Old"}

    organiser.post(f"{jury.get_absolute_url()}open/")
    pages = [
        client.get(f"/v/{jury.pk}/candidates/?{query}") for query in ("", "page=2", "find=999")
    ]
    one, two, sought = (set(re.findall(r">(Tree \d+)</a>", each.text)) for each in pages)
    assert (len(one), len(one | two), sought) == (100, 200, {"Tree 999"})
