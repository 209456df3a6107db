"""The dashboard says what matters now about each election."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from elections.ballots import sealing
from elections.counts import queueing, seats
from elections.judging import judges
from elections.lifecycle import drafts
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election
from tests.elections.steps import ENTRIES, NAMES, close, count_of, text_of, vote, words

pytestmark = pytest.mark.usefixtures("no_analysis")


@pytest.fixture
def rows(organiser):
    """Each row's words, without the date that it was made."""

    def rows(query=""):
        listed = re.findall(
            r'(?s)<li>\s*(<span class="badge.*?)</li>', organiser.get(f"/{query}").text
        )
        return [re.sub(r" \d+ \w+ 20\d\d", "", text_of(row)).replace("\xa0", " ") for row in listed]

    return rows


def test_open_elections_lead_with_their_turnout_and_deadline(rows, make, make_roll):
    vote(make_roll(closes_at=timezone.now() + timedelta(days=3, minutes=30)), "2: Ash")
    vote(make(live=True), "1: Ash")
    close(make(seats=2), "3: Birch Cedar")
    make(opened=False)
    assert rows() == [
        "Chair Open No deadline 1 ballot",
        "AGM Open Closes in 3 days 2 of 3 voted",
        "Chair Draft Ready to open",
        "Chair Closed Won by Birch and Cedar 3 ballots",
    ]


def test_a_judge_of_an_open_jury_has_only_started(rows, make_jury):
    jury = make_jury(1)
    judges.submit(jury, jury.codes[0], [[ENTRIES[0]]])
    assert rows() == [f"{jury.title} Open No deadline 1 of 1 started"]


def test_what_needs_doing_is_said(rows, make, make_roll):
    close(make_roll(quorum=2), "1: Ash")
    close(make_roll(results_for="held"), "1: Ash")
    make_roll(0, opened=False)
    vote(make_roll(1), "1: Ash")
    Election.objects.filter(pk=make().pk).update(paused=True)
    assert rows() == [
        "Chair Paused Restored from a backup. Check it, and resume voting. 0 ballots",
        "AGM Open Nobody is left to vote. Close voting. 1 of 1 voted",
        "AGM Draft Add the voters.",
        "AGM Closed The results are held until you release them. 1 of 3 voted",
        "AGM Closed No quorum, so no winner 1 of 3 voted",
    ]


def test_failed_mail_is_flagged_on_its_own_election(smtp, rows, make_roll):
    smtp.refusals["voter3@example.org"] = "550 No such user"
    make_roll(3, shown=False), make_roll(2, shown=False)
    assert rows() == [
        "AGM Open No deadline 0 of 2 voted",
        "AGM Open No deadline Some mail may not have arrived. 0 of 3 voted",
    ]


def test_a_count_is_shown_as_under_way_and_then_as_stopped(
    messages, rows, election, owner, organiser
):
    close(election, "1: Ash")
    assert rows() == ["Chair Closing Counting 1 ballot"]
    sealing.seal(election.pk)
    queueing.cancel(count_of(election), owner)
    assert rows() == ["Chair Closed The count stopped. Continue it. 1 ballot"]
    assert "The count stopped before it decided" in words(
        organiser.get(election.get_absolute_url())
    )


def test_the_winner_is_whoever_holds_the_seat_now(rows, election, owner):
    seats.decline(close(election, "2: Ash Birch"), 1, "Ash", owner)
    assert rows() == ["Chair Closed Won by Birch 2 ballots"]


def test_search_filter_and_paging_go_together(rows, owner, outsider, organiser, make):
    for by, title in (
        *((owner, f"Café {n}") for n in range(23)),
        (owner, "Tea"),
        (outsider, "Café"),
    ):
        drafts.create(by, Plan(title, [ContestPlan(title, NAMES)]))
    make()
    assert len(rows()) == 20
    assert rows("?show=open") == ["Chair Open No deadline 0 ballots"]
    assert rows("?find=22+CAFE") == ["Café 22 Draft Ready to open"]
    first = organiser.get("/?show=draft&find=cafe")
    assert "1 to 20 of 23" in words(first)
    assert 'href="?show=draft&amp;find=cafe&amp;page=2"' in first.text
    assert rows("?show=draft&find=cafe&page=2") == [
        f"Café {n} Draft Ready to open" for n in (2, 1, 0)
    ]
    assert "Nothing matches" in words(organiser.get("/?show=closed"))
    assert rows("?show=x&page=x&find=%00") == rows()


def test_its_queries_do_not_grow_and_load_no_count_document(smtp, organiser, make, make_roll):
    def queries():
        make_roll(2, opened=False), make_roll(2), make(), close(make_roll(2), "1: Ash")
        with CaptureQueriesContext(connection) as made:
            organiser.get("/")
        return [query["sql"] for query in made]

    few, _, many = queries(), queries(), queries()
    assert len(few) == len(many)
    assert not [sql for sql in many if '"document"' in sql]
