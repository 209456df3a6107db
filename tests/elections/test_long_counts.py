import re
from dataclasses import replace
from threading import Event

import pytest

from elections.ballots import sealing
from elections.counts import attempts, queueing
from elections.models import Count
from rules import RULES
from tests.elections.steps import audit_of, close, count_of, words


@pytest.fixture
def queued(election, messages):
    close(election, "4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")
    sealing.seal(election.pk)
    return count_of(election)


@pytest.fixture
def cancelled(queued, organiser, monkeypatch):
    """A count whose f_B¹ never ends, cancelled once the other rules are stored."""
    election, pages = queued.contest.election, []

    def endless(tally, settings, budget):
        budget.report("sampling", 0.4)
        while budget.remaining:
            Event().wait(0.01)

    def beat_then_cancel(attempt, beat=attempts._Attempt._beat):
        beat(attempt)
        if len(count_of(election).document.get("results", ())) == 3:
            pages.append(organiser.get(f"/v/{election.pk}/results/"))
            organiser.post(f"/elections/{election.pk}/counts/{queued.pk}/cancel/")

    with monkeypatch.context() as slow:
        slow.setitem(RULES, "fb1", replace(RULES["fb1"], decide=endless))
        slow.setattr(attempts._Attempt, "_beat", beat_then_cancel)
        attempts.run(queued.pk)
    return count_of(election), pages[0]


def test_the_quick_rules_and_real_progress_show_while_a_hard_one_runs(cancelled):
    _, page = cancelled
    assert "Counting… fB¹: Sampling." in words(page)
    assert re.search(r"Smallest defeats \(g\) [^.]+\. Ash", words(page))
    assert 0.4 <= page.context["contests"][0].job.progress < 1


def test_a_cancelled_count_names_no_winner_and_can_be_continued(cancelled, organiser, script):
    count, _ = cancelled
    election = count.contest.election
    text = words(organiser.get(f"/v/{election.pk}/results/"))
    assert "It was cancelled." in text
    assert "wins." not in text
    assert script.get(f"/api/v1/elections/{election.pk}/results/").status_code == 409
    organiser.post(f"/elections/{election.pk}/counts/{count.pk}/continue/", {"time_limit": 300})
    attempts.run(count.pk)
    document = count_of(election).document
    assert (document["settings"]["time_limit"], len(document["results"])) == (300, 4)
    assert "Ash wins." in words(organiser.get(f"/v/{election.pk}/results/"))


def test_an_unsettled_count_is_no_tie_and_is_continued_through_the_api(queued, client, script):
    election = queued.contest.election
    api = f"/api/v1/elections/{election.pk}/"
    Count.objects.update(time_limit=1e-9)
    attempts.run(queued.pk)
    text = words(client.get(f"/v/{election.pk}/results/"))
    assert "The count has not settled who wins." in text
    assert "The organiser can continue the count." in text
    assert 'class="wins"' not in client.get(f"/v/{election.pk}/results/").text.split("<table")[0]
    assert script.post(api + "continue-count/", {"time_limit": 0}).status_code == 400
    script.post(api + "continue-count/", {"time_limit": 120})
    assert script.get(api + "results/").status_code == 202
    script.post(api + "cancel-count/")
    assert not script.get(api + "results/").json()["contests"][0]["results"]["fb1"]["settled"]
    script.post(api + "continue-count/", {"time_limit": 120})
    attempts.run(queued.pk)
    assert script.get(api + "results/").json()["contests"][0]["results"]["fb1"]["settled"]


def test_a_published_result_is_final(queued, messages):
    attempts.run(queued.pk)
    messages.clear()
    queued.refresh_from_db()
    queueing.resume(queued, 300, queued.contest.election.owner)
    queueing.cancel(queued, queued.contest.election.owner)
    assert (count_of(queued.contest.election).state, messages) == ("done", [])


def test_a_count_that_the_operator_continued_verifies(cancelled, outsider):
    count, _ = cancelled
    queueing.resume(count, 300, outsider)
    attempts.run(count.pk)
    audit = audit_of(count.contest.election)
    assert (audit.differences, audit.notes) == ((), ())
