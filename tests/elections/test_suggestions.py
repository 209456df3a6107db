"""Suggestions and nominations: collecting them for a draft, and deciding on them."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from elections.errors import Conflict, Refused
from elections.lifecycle import drafts, matching, readiness, shortlisting, suggestions, transitions
from elections.lifecycle.plans import ContestPlan
from elections.models import Candidate, Election, Proposal, Suggestion
from elections.roll import voters
from elections.throttles import Rate
from tests.elections.forms import Form
from tests.elections.steps import (
    NAMES,
    at_once,
    close,
    contest_page,
    everything,
    on_disk,
    suggest,
    typed_into,
    words,
)

pytestmark = pytest.mark.usefixtures("no_analysis")

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def draft(make):
    return make(opened=False, takes_suggestions=True)


def ballot(election):
    return {c.name: c.description for c in Candidate.objects.filter(contest__election=election)}


def states():
    return {each.name: each.state for each in Suggestion.objects.all()}


def public_form(client, election):
    return Form.on(client, f"/v/{election.pk}/suggest/")


def button(organiser, election, text):
    return Form.on(organiser, contest_page(election) + "suggestions/", text)


def api(election):
    return f"/api/v1/elections/{election.pk}/"


def test_the_language_switch_keeps_what_is_typed_and_sends_nothing(client, draft):
    form = public_form(client, draft)
    typed = form.fields | {"name": "Elm", "words": "Tall", "step": "change"}
    page = client.post(f"{form.path}?language=fr", typed)
    assert (page["Content-Language"], states()) == ("fr", {})
    assert 'form="suggestion" formaction="?language=de"' in page.text
    Form(client, page).send()
    assert Suggestion.objects.get(name="Elm").statement() == "Tall"


def test_a_poll_is_made_from_nothing_but_suggestions(client, organiser, make):
    poll = make([], opened=False, takes_suggestions=True)
    assert "Suggest an option" in words(client.get(f"/v/{poll.pk}/"))
    for name, about in (("Coast", ""), ("Hills", ""), (" COAST\u200d ", "By\r\ntrain")):
        sent = public_form(client, poll).send({"name": name, "words": about}, follow=True)
        assert "Your suggestion is in" in words(sent)
    page = organiser.get(poll.get_absolute_url())
    assert f"/v/{poll.pk}/suggest/" in page.text
    assert "2 suggestions are waiting" in words(page)

    Form(organiser, page, "Stop collecting").send()
    assert "Suggestions are closed" in words(client.get(f"/v/{poll.pk}/suggest/"))
    assert "Suggest an option" not in words(client.get(f"/v/{poll.pk}/"))
    assert "Coast 2 times Accepted" in words(button(organiser, poll, "Accept").send(follow=True))
    assert (len(readiness.blockers(poll)), suggestions.collecting(poll)) == (1, [])
    button(organiser, poll, "Accept").send()
    assert ballot(poll) == {"Coast": "By\ntrain", "Hills": ""}
    assert transitions.open_voting(poll).takes_votes


def test_the_public_learns_nothing_of_what_is_there(client, make_roll):
    contests = [ContestPlan(title, NAMES) for title in ("Chair", "Unannounced")]
    election = make_roll(1, contests, opened=False, description="For members")
    shortlisting.decline(election, suggest(election, "Elm").pk)
    suggest(election, "Fir", "Tall", "Gorse")
    answers = set()
    for name in ("ASH", "ELM", "FIR", "OAK"):
        page = public_form(client, election).send({"name": name}, follow=True)
        answer = APIClient().post(api(election) + "suggest/", {"name": name})
        answers.add((page.text, answer.status_code, answer.text.replace(name, "")))
    assert len(answers) == 1
    assert states() == {"Elm": "declined", "Fir": "waiting", "ASH": "merged", "OAK": "waiting"}

    hidden, missing = (
        APIClient().post(api(election) + "suggest/", {"name": "Oak", "contest": number})
        for number in (2, 3)
    )
    assert (hidden.status_code, hidden.text) == (400, missing.text)
    page = client.get(f"/v/{election.pk}/suggest/")
    assert "Nominate a candidate" in words(page)
    assert not re.search("Ash|Elm|Fir|Tall|Gorse|Unannounced|For members", page.text + hidden.text)
    drafts.revise(election, lambda plan: replace(plan, candidates_published=True))
    assert "so far: Ash, Birch, Cedar" in words(client.get(f"/v/{election.pk}/suggest/"))


def test_a_resend_counts_once_even_after_the_opening(client, draft):
    form, stale = public_form(client, draft), public_form(client, draft)
    for _ in range(2):
        form.send({"name": "Elm"})
        APIClient().post(api(draft) + "suggest/", {"name": "Fir"}, HTTP_IDEMPOTENCY_KEY="k")
    transitions.open_voting(draft)
    assert form.send({"name": "Elm"}).status_code == 302
    late = stale.send({"name": "Oak", "words": "Broad"})
    assert (late.status_code, typed_into(late, "words")) == (409, "Broad")
    assert "not taking suggestions" in words(late)
    assert [p.suggestion.name for p in Proposal.objects.all()] == ["Elm", "Fir"]
    with pytest.raises(Conflict, match="Voting has opened"):
        shortlisting.accept(draft, Suggestion.objects.first().pk)


def test_one_link_serves_several_contests(client, make_roll):
    contests = [ContestPlan(title, [], takes_suggestions=True) for title in ("Chair", "Clerk")]
    election = make_roll(1, contests, opened=False)
    (chair, clerk), form = election.contests.all(), public_form(client, election)
    assert "Choose one of these" in words(form.send({"name": "Elm"}))
    form.send({"name": "Elm", "contest": clerk.pk})
    suggestions.collect(election, clerk.pk, False)
    stale = form.send({"name": "Fir", "contest": clerk.pk})
    assert (stale.status_code, 'type="radio"' in stale.text) == (409, True)
    assert (chair.suggestions.count(), clerk.suggestions.count()) == (0, 1)


def test_nominations_are_closed_everywhere_before_any_is_accepted(make_roll):
    contests = [ContestPlan(title, [], takes_suggestions=True) for title in ("Chair", "Clerk")]
    election = make_roll(1, contests, opened=False)
    found = suggest(election, "Elm")
    for contest in election.contests.all():
        suggestions.collect(election, contest.pk, False)
    shortlisting.accept(election, found.pk)
    assert ([*ballot(election)], suggestions.collecting(election)) == (["Elm"], [])


def test_bad_input_is_refused_by_field_and_kept(client, draft):
    form = public_form(client, draft)
    for typed, why in (
        ({"name": "\u200b\u3164"}, "Type a name first"),
        ({"name": "x" * 101}, "at most 100 characters"),
        ({"name": "Elm", "proposer": "x" * 101}, "at most 100 characters"),
        ({"name": "Elm", "words": "x" * 2_001}, "at most 2,000 characters"),
    ):
        page, (field, text) = form.send(typed), [*typed.items()][-1]
        assert (page.status_code, typed_into(page, field)) == (400, text)
        assert f'id="id_{field}_error"' in page.text
        assert why in words(page)
        assert [*APIClient().post(api(draft) + "suggest/", typed).json()] == [field]
    assert APIClient().post(api(draft) + "suggest/", {"name": "x" * 3_000_000}).status_code == 413
    assert not Suggestion.objects.exists()


def test_a_network_is_throttled_and_others_are_not(client, draft, monkeypatch, later):
    monkeypatch.setattr(suggestions, "RATES", [Rate("suggestions", 1, 5)])
    form = public_form(client, draft)
    assert [form.send({"name": "Elm"}).status_code for _ in range(2)] == [302, 302]
    page = form.send({"name": "Fir"})
    assert (page.status_code, typed_into(page, "name")) == (429, "Fir")
    assert APIClient().post(api(draft) + "suggest/", {"name": "Fir"}).status_code == 429
    assert form.send({"name": "Fir"}, REMOTE_ADDR="192.0.2.1").status_code == 302
    later(minutes=5, sweeping=False)
    assert form.send({"name": "Oak"}).status_code == 302


def test_a_full_contest_refuses_every_name_until_room_is_made(organiser, draft, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_PROPOSALS", 2)
    spam, _ = suggest(draft, "Spam"), suggest(draft, "Elm")
    for name in ("Elm", "Fir"):
        with pytest.raises(Conflict, match="no more can be taken"):
            suggest(draft, name)
    assert "no more are taken" in words(organiser.get(contest_page(draft) + "suggestions/"))
    shortlisting.decline(draft, spam.pk)
    organiser.post(contest_page(draft) + "delete-declined/")
    suggest(draft, "Fir")
    assert states() == {"Elm": "waiting", "Fir": "waiting"}


def test_accepting_corrects_the_name_and_keeps_the_rest_of_the_ballot(organiser, make):
    said = {"descriptions": {"Ash": "Tall"}, "affiliations": {"Ash": "Wood"}, "text": "Choose"}
    draft = make(opened=False, none_of_the_above=True, **said)
    found, _ = suggest(draft, "elm tre", "Shady"), suggest(draft, "ELM TREE")
    form = Form.on(organiser, f"{draft.get_absolute_url()}suggestions/{found.pk}/", "Accept")
    refused = form.send({"name": "none of the ABOVE"})
    assert "is on this ballot already" in words(refused)
    assert typed_into(refused, "statement") == "Shady"
    assert "On the ballot as “Elm Tree”" in words(form.send({"name": "Elm Tree"}, follow=True))
    contest = draft.contests.get()
    assert contest.names == (*NAMES, "Elm Tree", "None of the above")
    assert contest.descriptions == {"Ash": "Tall", "Elm Tree": "Shady"}
    assert (contest.affiliations, contest.text) == ({"Ash": "Wood"}, "Choose")
    assert states() == {"elm tre": "accepted", "ELM TREE": "merged"}


def test_words_that_came_after_the_page_was_shown_are_not_published(organiser, draft):
    suggest(draft, "Elm")
    form = button(organiser, draft, "Accept")
    suggest(draft, "Elm", "Abuse")
    form.send()
    assert ballot(draft)["Elm"] == ""


def test_a_likely_match_is_offered_and_a_merge_or_a_decline_is_undone(organiser, draft):
    found, before = suggest(draft, "Brich", "Pale"), ballot(draft)
    alone = f"{draft.get_absolute_url()}suggestions/{found.pk}/"
    assert Form.on(organiser, alone, "Merge").fields["candidate"] == ["Birch"]
    assert "“Oak” is not standing" in words(organiser.post(alone, {"candidate": "Oak"}))
    for text, state in (("Merge into “Birch”", "merged"), ("Decline", "declined")):
        answer = button(organiser, draft, text).send()
        assert states() == {"Brich": state}
        assert answer.url.endswith(f"#suggestion-{found.pk}")
        page = organiser.get(answer.url)
        Form(organiser, page, "Undo").send()
        assert states() == {"Brich": "waiting"}
    assert ballot(draft) == before


def test_a_stale_page_overturns_no_decision(organiser, draft):
    found = suggest(draft, "Elm")
    accept, decline = (button(organiser, draft, text) for text in ("Accept", "Decline"))
    shortlisting.decline(draft, found.pk)
    assert "has been declined" in words(accept.send({"seen": 0}, follow=True))
    shortlisting.undo(draft, found.pk)
    shortlisting.merge(draft, found.pk, "ash")
    for form in (accept, decline):
        assert "on the ballot already, as “Ash”" in words(form.send(follow=True))
    found.delete()
    assert "has been deleted" in words(accept.send({"seen": 1_000}, follow=True))
    assert [*ballot(draft)] == [*NAMES]


def test_two_organisers_accept_at_once(draft):
    elm, fir = suggest(draft, "Elm").pk, suggest(draft, "Fir").pk
    done = at_once(*(lambda pk=pk: shortlisting.accept(draft, pk) for pk in (elm, fir, elm)))
    assert None not in done
    assert sorted(ballot(draft)) == [*NAMES, "Elm", "Fir"]
    with pytest.raises(Conflict, match="on the ballot already"):
        shortlisting.accept(draft, elm, name="Oak")
    with pytest.raises(Conflict, match="To take the name off"):
        shortlisting.undo(draft, elm)


def test_a_suggestion_follows_the_drafts_own_edits(draft):
    def standing(*names):
        drafts.revise(draft, lambda p: p.with_contest(1, replace(p.contests[0], candidates=names)))

    found = suggest(draft, "Elm", "Shady")
    standing(*NAMES, "ELM")
    assert shortlisting.accept(draft, found.pk).state == "merged"
    assert ballot(draft) == dict.fromkeys((*NAMES, "ELM"), "")
    standing(*NAMES)
    assert states() == {"Elm": "waiting"}


def test_a_full_ballot_takes_all_or_none(organiser, make):
    draft = make([f"Tree {n}" for n in range(198)], opened=False, none_of_the_above=True)
    elm, fir = suggest(draft, "Elm"), suggest(draft, "Fir")
    page = button(organiser, draft, "Accept these 2").send(follow=True)
    assert "has room for only 1 more name" in words(page)
    shortlisting.accept(draft, elm.pk)
    with pytest.raises(Conflict, match="The ballot is full"):
        shortlisting.accept(draft, fir.pk)
    assert (len(ballot(draft)), states()) == (200, {"Elm": "accepted", "Fir": "waiting"})


def test_a_hundred_are_listed_and_decided_in_one_go(organiser, make, monkeypatch):
    draft, compared = make([f"Tree {n}" for n in range(50)], opened=False), []
    monkeypatch.setattr(matching, "likeness", lambda *pair: compared.append(pair) or 0)

    def queries():
        with CaptureQueriesContext(connection) as made:
            organiser.get(contest_page(draft) + "suggestions/")
        return len(made)

    first, few = suggest(draft, "Shrub"), queries()
    more = [Suggestion(contest=first.contest, name=f"Shrub {n}") for n in range(101)]
    Proposal.objects.bulk_create(
        Proposal(suggestion=s) for s in Suggestion.objects.bulk_create(more)
    )
    assert (queries(), len(compared)) == (few, 3 * 101)
    form = button(organiser, draft, "Accept these 100")
    shortlisting.decline(draft, first.pk)
    page = form.send(follow=True)
    assert "Accepted 99 names" in words(page)
    assert "Waiting 0 Accepted 99 Declined 3" in words(
        Form(organiser, page, "Decline these 2").send(follow=True)
    )
    assert len(ballot(draft)) == 149


def test_no_decision_reaches_another_election(organiser, script, make, draft):
    found, other = suggest(draft, "Elm"), make(opened=False)
    before = everything()
    for action in ("accept", "decline", "accept-all", "decline-all", "other"):
        fields = {"action": action, "ids": found.pk, "seen": 0}
        assert organiser.post(contest_page(other) + "suggestions/", fields).status_code == 302
    assert script.post(f"{api(other)}suggestions/{found.pk}/accept/").status_code == 404
    assert everything() == before


def test_a_motion_collects_nothing(organiser, make):
    motion = make([], opened=False, kind="motion")
    assert "Collect" not in words(organiser.get(motion.get_absolute_url()))
    with pytest.raises(Refused, match="A motion has no candidates"):
        suggest(motion, "Elm")


def test_proposers_are_erased_on_request_or_with_the_voters(organiser, owner, make_roll):
    election = make_roll(1, opened=False)
    suggest(election, "Elm", "Shady", "Gorse Hawthorn")
    assert "From Gorse Hawthorn" in words(organiser.get(contest_page(election) + "suggestions/"))
    organiser.post(election.get_absolute_url() + "erase-proposers/")
    assert [*Proposal.objects.values_list("words", "proposer")] == [("Shady", "")]
    erased_early = on_disk()

    suggest(election, "Juniper Larch", proposer="Ivy Firbank")
    assert not drafts.copy(election, owner, False).contests.get().suggestions.exists()
    transitions.open_voting(election)
    voters.erase(close(election), owner)
    assert not Suggestion.objects.exists()
    assert b"Gorse Hawthorn" not in erased_early
    assert not re.search(b"Ivy Firbank|Juniper Larch", on_disk())


def test_a_deleted_poll_leaves_no_proposer_on_disk(owner, draft):
    suggest(draft, "Elm", proposer="Gorse Hawthorn")
    transitions.delete(draft, owner)
    assert not Election.with_deleted.exists()
    assert b"Gorse Hawthorn" not in on_disk()


@pytest.mark.any_database
def test_markup_in_a_suggestion_stays_text(client, organiser, make):
    draft = make([f"{SCRIPT}!", "Ash"], opened=False)
    found, own = suggest(draft, SCRIPT, SCRIPT, SCRIPT), draft.get_absolute_url()
    drafts.revise(draft, lambda plan: replace(plan, candidates_published=True))
    pages = [public_form(client, draft).send({"name": SCRIPT, "words": SCRIPT * 100})]
    pages += map(
        organiser.get, (contest_page(draft) + "suggestions/", f"{own}suggestions/{found.pk}/")
    )
    decline = button(organiser, draft, "Decline")
    pages += [button(organiser, draft, "Accept").send(follow=True), decline.send(follow=True)]
    pages += map(organiser.get, (own, own + "preview/"))
    for page in pages:
        assert (SCRIPT in words(page), SCRIPT in page.text) == (True, False)


def test_the_api_collects_lists_and_decides(script, make):
    base, stranger = api(make(opened=False)), APIClient()
    assert stranger.post(base + "suggest/", {"name": "Elm"}).status_code == 409
    started = script.post(base + "collect/", {"takes_suggestions": True}).json()
    assert started["contests"][0]["takes_suggestions"]
    for name in ("elm", "Brich", "Spam"):
        assert stranger.post(base + "suggest/", {"name": name}).status_code == 202
    stranger.post(base + "suggest/", {"name": "ELM", "words": "Shady", "proposer": "Oak"})
    elm, birch, spam = script.get(base + "suggestions/").json()["suggestions"]
    assert elm == {
        "id": elm["id"],
        "contest": 1,
        "name": "elm",
        "state": "waiting",
        "candidate": None,
        "count": 2,
        "proposals": [{"words": "", "proposer": ""}, {"words": "Shady", "proposer": "Oak"}],
    }
    for one, action, body, outcome in (
        (elm, "accept", {"name": "Elm"}, ("accepted", "Elm")),
        (birch, "merge", {"candidate": "Birch"}, ("merged", "Birch")),
        (spam, "decline", {}, ("declined", None)),
        (spam, "undo", {}, ("waiting", None)),
    ):
        for _ in range(2):
            now = script.post(f"{base}suggestions/{one['id']}/{action}/", body).json()
            assert (now["state"], now["candidate"]) == outcome
    assert script.get(base).json()["contests"][0]["descriptions"] == {"Elm": "Shady"}
    assert script.post(f"{base}suggestions/{elm['id']}/decline/").status_code == 409
    assert script.get(base + "suggestions/?contest=2").status_code == 400
