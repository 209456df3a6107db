"""Any request may arrive twice: after a double click, a reload or a lost answer."""

import copy
import re
import time
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from elections import urls
from elections.api.urls import router
from elections.counts import seats
from elections.db import answers
from elections.lifecycle import additions, drafts, restoration, shortlisting
from elections.lifecycle.plans import ContestPlan
from elections.models import Answer, Count, Election, Mail
from elections.organisers import accounts, team
from tests.elections.forms import Form
from tests.elections.pictures import square
from tests.elections.steps import (
    NAMES,
    at_once,
    close,
    contest_page,
    count_of,
    everything,
    filled,
    on_disk,
    stored,
    suggest,
    vote,
    words,
)

pytestmark = pytest.mark.usefixtures("no_analysis")

NEW = {"title": "Chair", "candidates": "Ash\nBirch"}
NEW_POLL = "/elections/new/?kind=poll"
CODE = r"\w{4}-\w{4}-\w{4}"
DEADLINE = "2099-01-01T12:00"
ONLY_SHOWN = {
    *("dashboard", "rules", "counterexample", "urns", "health", "manage", "projector", "preview"),
    *("roll", "receipt", "log", "record", "sheet", "candidates", "matrix", "pair", "by-rule"),
    *("contest-urns", "downloads", "export", "export-roll"),
    *("meet-candidates", "candidate", "picture"),
    *("standings", "chair-standings", "export-standings", "chair-entry", "chair-judges"),
}


def strict(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


class Scenes:
    """Each method sets up one form, and gives it with what is typed in. It is named for its URL."""

    def __init__(self, request):
        self._get = request.getfixturevalue
        self._owner = self._get("owner")
        self._browser = strict(self._owner)

    def _roll(self, size=3, **details):
        contests = [ContestPlan(title, NAMES, rule="kemeny") for title in ("A", "B", "C")]
        self._election = self._get("make_roll")(size, contests, **details)
        return self._election

    def _draft(self):
        return self._roll(opened=False, shown=False)

    def _closed(self, **details):
        return close(self._roll(**details), "2: Ash Birch | Ash | Ash")

    def _own(self, election, page, button="", **typed):
        return Form.on(self._browser, election.get_absolute_url() + page, button), typed

    def _contest(self, page, **typed):
        return Form.on(self._browser, contest_page(self._draft()) + page), typed

    def _next(self, scene, button):
        form, typed = scene
        return Form(form.browser, form.send(typed, follow=True), button), {}

    def create(self):
        return Form.on(self._browser, NEW_POLL, "Save as a draft"), NEW

    def create__and_start(self):
        return Form.on(self._browser, NEW_POLL, "Start the poll"), NEW

    def create__a_motion(self):
        return Form.on(self._browser, "/elections/new/?kind=motion"), {"title": "Bylaws"}

    def add_motion(self):
        return self._own(self._draft(), "motions/new/", title="Bylaws")

    def disqualify(self):
        return self._own(self._closed(), "disqualify/", candidate="1:Ash", reason="Dues")

    def example(self):
        return Form.on(self._browser, "/", "Look at the example"), {}

    def upload(self):
        return Form.on(self._browser, "/elections/upload/"), {"text": "3: Ash > Birch"}

    def upload_preview(self):
        return self._next(self.upload(), "Count these ballots")

    def upload_preview__discard(self):
        return self._next(self.upload(), "Discard")

    def copy(self):
        return self._own(self._draft(), "copy/")

    def organisers(self):
        return self._own(self._draft(), "organisers/", email=self._get("teammate").email)

    def organisers__remove(self):
        team.add(self._draft(), self._get("teammate").email, self._owner)
        return self._own(self._election, "organisers/", "Remove")

    def delete(self):
        return self._own(self._closed(), "delete/")

    def erase_voters(self):
        return self._own(self._closed(), "erase-voters/")

    def edit(self):
        return self._own(self._draft(), "edit/", title="EGM")

    def add_contest(self):
        return self._own(self._draft(), "contests/new/", **NEW)

    def edit_contest(self):
        return self._contest("", **NEW)

    def choose_rule(self):
        return self._contest("rule/", rule="borda")

    def describe(self):
        return self._contest("describe/", Ash="Tall")

    def describe_one(self):
        return self._contest("describe/one/?name=Ash", Statement="Tall")

    def import_candidates(self):
        return self._contest("import/", text="Name\nOak")

    def publish_candidates(self):
        return self._own(self._draft(), "", "Publish")

    def organisation(self):
        return self._own(self._draft(), "organisation/", Name="The Arboretum")

    def remove_contest(self):
        return self._contest("remove/")

    def _suggested(self):
        found = suggest(self._draft(), "Elm", proposer="Oak")
        return found, contest_page(self._election)

    def collect(self):
        return self._own(self._draft(), "", "Collect nominations")

    def suggest(self):
        self._suggested()
        return Form.on(strict(), f"/v/{self._election.pk}/suggest/"), {"name": "Elm"}

    def suggestions(self):
        return Form.on(self._browser, self._suggested()[1] + "suggestions/", "Accept"), {}

    def suggestion(self):
        found, _ = self._suggested()
        return self._own(self._election, f"suggestions/{found.pk}/", name="Elm Jr")

    def delete_declined(self):
        found, page = self._suggested()
        shortlisting.decline(self._election, found.pk)
        return Form.on(self._browser, page + "delete-declined/"), {}

    def erase_proposers(self):
        self._suggested()
        return self._own(self._election, "erase-proposers/")

    def added_options(self):
        poll = self._get("make")(voters_can_add=True)
        additions.add_option(poll, 1, "Elm", "")
        typed = {"unwanted": "Elm", "stop": "on"}
        return Form.on(self._browser, contest_page(poll) + "added/"), typed

    def add_voters(self):
        return self._own(self._draft(), "voters/add/", text="Elm")

    def voters_preview(self):
        return self._next(self.add_voters(), "Add 1 voter")

    def clear_roll(self):
        return self._own(self._draft(), "voters/clear/")

    def voter(self, button="Show me a new code"):
        return self._own(self._roll(), f"voters/{self._election.voters.first().pk}/", button)

    def voter__mail(self):
        self._get("smtp")
        return self.voter("Mail a new code")

    def voter__remove(self):
        return self.voter("Remove from the roll")

    def codes(self, shape="slips"):
        self._get("settings").PUBLIC_URL = "http://testserver"
        return self._own(self._draft(), "codes/", shape=shape)

    def codes__spreadsheet(self):
        return self.codes("csv")

    def test_mail(self):
        self._get("smtp")
        return self._own(self._draft(), "", "Send me a test")

    def retry_mail(self):
        self._get("smtp")
        self._roll().mail.update(state=Mail.State.FAILED, error="No such mailbox.")
        return self._own(self._election, "", "again now")

    def remind(self):
        self._get("smtp")
        return self._own(self._roll(), "", "Remind them now")

    def open(self):
        return self._own(self._draft(), "", "Open voting")

    def resume(self):
        vote(self._roll(), "1: Ash | | ")
        restoration.hold(timezone.now())
        return self._own(self._election, "resume/", results_seen="yes")

    def extend(self):
        return self._own(self._roll(), "extend/", closes_at=DEADLINE)

    def withdraw(self):
        return self._own(self._roll(), "withdraw/", candidate="1:Ash")

    def _jury(self):
        self._election = self._get("make_jury")()
        return self._election

    def create__a_jury(self):
        return Form.on(self._browser, "/elections/new/?kind=jury"), NEW | {"judges": "Oak"}

    def add_entry(self):
        return self._own(self._jury(), "entries/add/", name="Fir")

    def withdraw_entry(self):
        return self._own(self._jury(), "entries/withdraw/", entry="Ash")

    def minimum(self):
        return self._own(self._jury(), "minimum/", looks=2)

    def chair_judge(self):
        return self._own(self._jury(), f"judges/{self._election.voters.first().pk}/")

    def bars(self):
        return self._own(self._jury(), "bars/", entry="Ash", judge=self._election.voters.first().pk)

    def lift_bar(self):
        return self._next(self.bars(), "Lift")

    def close(self):
        return self._own(self._roll(), "close/")

    def release(self):
        return self._own(self._closed(results_for="held"), "release/")

    def decline(self):
        return self._own(self._closed(), "decline/", candidate="1:Ash")

    def refill(self):
        self._get("monkeypatch").setattr(seats, "fillable", lambda e: e.contests.first())
        return self._own(self._closed(), "", "Recount for that seat")

    def _stopped(self, state, button):
        election = close(self._get("election"), "1: Ash")
        self._get("messages")
        Count.objects.filter(pk=count_of(election).pk).update(state=state)
        return Form.on(self._browser, f"/v/{election.pk}/results/", button), {}

    def cancel_count(self):
        return self._stopped("running", "Cancel the count")

    def continue_count(self):
        return self._stopped("cancelled", "Continue the count")

    def sign_in(self):
        typed = {"username": self._owner.email, "password": "a long phrase"}
        return Form.on(strict(), "/sign-in/"), typed

    def sign_out(self):
        return Form.on(self._browser, "/", "Sign out"), {}

    def set_up(self):
        typed = {"email": "first@example.org", "password": "a long phrase"}
        return Form.on(strict(), accounts.set_up_path()), typed

    def welcome(self):
        self._owner.refresh_from_db()
        return Form.on(strict(), accounts.sign_in_path(self._owner)), {"password": "a new phrase"}

    def reset(self):
        self._get("smtp")
        return Form.on(strict(), "/lost-password/"), {"email": self._owner.email}

    def ballot__code(self):
        election = self._get("make_roll")()
        return Form.on(strict(), f"/v/{election.pk}/"), {"key": election.codes[0]}

    def ballot(self):
        form, _ = self._next(self.ballot__code(), "Review")
        return self._next((form, filled(1, 2)), "Send")

    def ballot__open_link(self):
        form = Form.on(strict(), f"/v/{self._get('election').pk}/", "Review")
        return self._next((form, filled(1, 2)), "Send")

    def replace__from_the_receipt(self):
        return self._next(self.ballot(), "Replace my ballot")

    def replace(self):
        form, _ = self._next(self.replace__from_the_receipt(), "Review")
        return self._next((form, filled(2, 1)), "Send")

    def leave(self):
        return self._next(self.ballot(), "Finish")

    def check_tracker(self):
        return Form.on(strict(), f"/v/{self._closed().pk}/check/"), {"tracker": "0" * 64}

    def results(self):
        election = self._closed(results_for="voters")
        return Form.on(strict(), f"/v/{election.pk}/results/"), {"key": election.codes[0]}

    def lost_link(self):
        self._get("smtp")
        form = Form.on(strict(), f"/v/{self._roll(1).pk}/lost-link/")
        return form, {"email": "voter1@example.org"}

    def what_if(self):
        election = close(self._get("election"), "2: Ash", "1: Birch")
        return Form.on(strict(), f"/v/{election.pk}/results/", "Reliable"), {}


SCENES = [name for name in vars(Scenes) if not name.startswith("_")]


def url_of(scene):
    return scene.partition("__")[0].replace("_", "-")


def names_in(patterns):
    for pattern in patterns:
        yield from names_in(getattr(pattern, "url_patterns", ()))
        yield from filter(None, [getattr(pattern, "name", None)])


def state():
    """A ballot that is written again is encrypted anew."""
    return everything() | {"elections_ballot": stored()}


def as_seen(answer):
    content = re.sub(rb'csrfmiddlewaretoken" value="\w+', b"", answer.content)
    return answer.status_code, answer.get("Location"), content


def test_every_address_that_takes_a_form_is_tried():
    assert set(map(url_of, SCENES)) == set(names_in(urls.urlpatterns)) - ONLY_SHOWN


@pytest.mark.parametrize("scene", SCENES)
def test_a_form_that_is_sent_twice_acts_once_and_gets_one_answer(request, scene):
    form, typed = getattr(Scenes(request), scene)()
    assert resolve(form.path.partition("?")[0]).url_name == url_of(scene)
    unaware = strict()
    unaware.cookies = copy.deepcopy(form.browser.cookies)
    first = form.send(typed)
    done, mailed = state(), len(getattr(request.node.funcargs.get("smtp"), "envelopes", ()))
    assert first.status_code in (200, 302)
    assert "notice problem" not in first.text
    # The second is sent before the first one's cookies have come, or after.
    for browser in (unaware, form.browser):
        again = form.send(typed, browser)
        assert as_seen(again) == as_seen(first)
        assert state() == done
        if first.status_code == 302:
            page = browser.get(again["Location"], follow=True)
            assert page.status_code == 200
            assert 'problem" role="alert"' not in page.text
            done = state()
    assert mailed == len(getattr(request.node.funcargs.get("smtp"), "envelopes", ()))


def test_a_repeat_waits_for_the_first_to_finish(owner, monkeypatch):
    form, create = Form.on(strict(owner), NEW_POLL), drafts.create
    monkeypatch.setattr(drafts, "create", lambda *plan: time.sleep(0.2) or create(*plan))
    browsers = [strict() for _ in range(3)]
    for browser in browsers:
        browser.cookies = copy.deepcopy(form.browser.cookies)
    sent = at_once(*(lambda browser=browser: form.send(NEW, browser) for browser in browsers))
    assert {answer["Location"] for answer in sent} == {Election.objects.get().get_absolute_url()}


def test_a_form_that_is_shown_anew_or_filled_in_differently_is_no_repeat(owner, draft):
    browser = strict(owner)
    for _ in range(2):
        Form.on(browser, NEW_POLL).send(NEW)
    assert Election.objects.count() == 3
    form = Form.on(browser, f"/elections/{draft.pk}/edit/")
    for title in ("One", "Two", "One"):
        form.send({"title": title})
        assert Election.objects.get(pk=draft.pk).title == title


def test_another_file_under_the_same_name_is_no_repeat(owner):
    form = Form.on(strict(owner), "/elections/upload/")
    texts = (b"1: A > B", b"1: A > B", b"1: B > A")
    one, same, other = (
        form.send({"file": SimpleUploadedFile("a.txt", t)})["Location"] for t in texts
    )
    assert one == same != other


@pytest.fixture
def slip(request):
    form, _ = Scenes(request).voter()
    return SimpleNamespace(form=form, code=re.search(f'"code">({CODE})', form.send().text)[1])


def test_a_slip_is_shown_again_only_to_the_browser_that_asked_for_it(slip):
    assert slip.code not in slip.form.send(browser=strict()).text
    Form.on(slip.form.browser, "/", "Sign out").send()
    assert slip.code not in slip.form.send().text


def test_the_database_cannot_open_an_answer(slip):
    assert slip.form.fields["csrfmiddlewaretoken"][0].encode() not in on_disk()
    assert slip.code.encode() not in on_disk()


def test_an_old_answer_is_gone_and_its_request_is_still_not_repeated(slip, later):
    done = everything()["elections_code"]
    later(days=2)
    again = slip.form.send()
    assert (again.status_code, "already sent" in words(again)) == (409, True)
    assert (everything()["elections_code"], bytes(Answer.objects.get().content)) == (done, b"")
    later(days=30)
    assert not Answer.objects.exists()


def test_a_request_that_was_cut_short_is_not_repeated(slip, monkeypatch):
    Answer.objects.update(content=None)
    monkeypatch.setattr(answers, "_PATIENCE", 0)
    assert "Check whether it took effect" in words(slip.form.send())


def test_a_request_that_did_nothing_can_be_sent_again(owner, monkeypatch):
    def away(*_):
        raise OperationalError

    form = Form.on(strict(owner), NEW_POLL)
    with monkeypatch.context() as outage:
        outage.setattr(drafts, "create", away)
        assert form.send(NEW).status_code == 503
    with monkeypatch.context() as outage:
        outage.setattr(answers.Claim, "take_over", away)
        assert form.send(NEW).status_code == 503
    assert form.send(NEW).url == Election.objects.get().get_absolute_url()


def test_nothing_is_kept_of_a_voters_requests_or_a_strangers(request, owner, script):
    form, _ = Scenes(request).ballot__open_link()
    form.browser.force_login(owner)
    form.send()
    path = f"/api/v1/elections/{Election.objects.get().pk}/ballots/"
    assert script.post(path, {"rankings": [[]]}, HTTP_IDEMPOTENCY_KEY="a").status_code == 201
    Client().post("/elections/new/", {"csrfmiddlewaretoken": "a"})
    assert not Answer.objects.exists()


_POSTED = {"text": "3: Ash > Birch"}
_BODIES = {
    "create": {"title": "T", "contests": [{"title": "T", "candidates": ["A", "B"]}]},
    "add_organiser": {"email": "teammate@example.org"},
    "remove_organiser": {"email": "teammate@example.org"},
    "extend": {"closes_at": DEADLINE},
    "withdraw": {"candidate": "Birch"},
    "decline": {"candidate": "Ash"},
    "disqualify": {"candidate": "Ash", "reason": "Dues"},
    "continue_count": {"time_limit": 60},
    "add_voters": {"voters": [{"name": "Elm"}]},
    "preview_voters": {"text": "Elm"},
    "replace_code": {"show": True},
    "codes": {"again": True},
    "partial_update": {"title": "EGM"},
    "import_candidates": {"text": "Name\nOak"},
    "picture": {"candidate": "Ash"},
    "remove_picture": {"candidate": "Ash"},
    "collect": {"takes_suggestions": False},
    "suggest": {"name": "Elm"},
    "merge_suggestion": {"candidate": "Ash"},
    "add_option": {"name": "Elm"},
    "add_entry": {"name": "Oak"},
    "minimum": {"looks": 2},
}
_BARRING, _SETTING_ASIDE = ("bar", "lift_bar"), ("set_aside", "take_back")
_API = [
    (action, method, str(url.pattern))
    for url in router.urls
    for method, action in url.callback.actions.items()
    if method != "get" and not re.search("ballots|lost-link|next|judgement", str(url.pattern))
]


@pytest.mark.parametrize(
    ("action", "method", "pattern"),
    [*_API, ("import", "post", "import/"), ("count", "post", "count/")],
)
def test_an_api_request_with_a_key_acts_once(
    script, make, make_roll, make_jury, teammate, smtp, action, method, pattern
):
    drafted = action in ("open", "partial_update", "destroy", "collect") or "suggest" in action
    drafted |= action in ("import_candidates", "picture", "remove_picture", "logo", "remove_logo")
    chairing = action in ("add_entry", "minimum", *_BARRING, *_SETTING_ASIDE)
    election = (make_jury if chairing else make_roll)(opened=not drafted, results_for="held")
    if action in ("release", "decline", "disqualify", "refill", "erase_voters"):
        close(election, "1: Ash Birch")
    ids = {"pk": election.pk, "voter_id": election.voters.last().pk}
    if "suggest" in action:
        ids["suggestion_id"] = suggest(election, "Elm").pk
    if action in ("add_option", "stop_additions"):
        ids["pk"] = make(voters_can_add=True).pk
    path = re.sub(r"\(\?P<(\w+)>[^)]*\)", lambda part: str(ids[part[1]]), pattern).strip("^$")
    body = _BODIES.get(action, {}) if "elections" in path else _POSTED
    if action in (*_BARRING, *_SETTING_ASIDE):
        body = {"judge": ids["voter_id"]} | ({"entry": "Ash"} if action in _BARRING else {})

    def send(body):
        if action in ("picture", "logo"):
            body = body | {"file": square()}
            return script.post(f"/api/v1/{path}", body, "multipart", HTTP_IDEMPOTENCY_KEY="k")
        return getattr(script, method)(f"/api/v1/{path}", body, HTTP_IDEMPOTENCY_KEY="k")

    first, done = send(body), everything()
    assert first.status_code < 300
    assert (as_seen(send(body)), everything()) == (as_seen(first), done)
    assert send(body | {"title": "Another"}).status_code == 422


def test_an_upload_by_api_with_a_key_is_read_and_acts_once(script):
    def send():
        body = {"file": SimpleUploadedFile("a.txt", b"2: A > B")}
        return script.post("/api/v1/import/", body, "multipart", HTTP_IDEMPOTENCY_KEY="k").json()

    assert send()["id"] == send()["id"] == Election.objects.get(sealed_ballots=2).pk


def test_a_stale_page_never_removes_another_contest(request, later):
    form, _ = Scenes(request).remove_contest()
    other_tab = Form.on(form.browser, form.path)
    form.send()
    assert "That contest has been removed" in words(other_tab.send(follow=True))
    assert [contest.title for contest in Election.objects.get().contests.all()] == ["B", "C"]
