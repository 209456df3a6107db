"""No string that a voter sees is left unmarked.

In a made-up language every marked letter is Cyrillic, and all that users type here is Greek. Any
Latin word that is left was therefore never marked, or was spliced into a sentence that was.
"""

import re
from datetime import timedelta
from functools import partial
from html.parser import HTMLParser

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from django.utils.translation.trans_real import DjangoTranslation

from credence import paths
from elections import throttles
from elections.ballots import casting
from elections.counts import seats
from elections.lifecycle import amendments, drafts, restoration, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.mail import messages
from elections.models import Candidate, Election, Mail
from elections.roll import voters
from elections.roll.entries import Entry
from rules.election.settings import NONE_OF_THE_ABOVE
from rules.registry import RULES
from tests.elections.steps import close, filled, form_of

pytestmark = pytest.mark.any_database

MADE_UP = "eo"
NAMES = ["Άλφα", "Βήτα", "Γάμα"]
TEMPLATES = paths.ROOT / "templates"
CYRILLIC = {code: 0x430 + code % 32 for code in range(128) if chr(code).isalpha()}
NOT_WORDS = re.compile(
    "|".join(
        [
            r"https?://\S+|testserver\S+|\b[0-9a-f-]{20,}\b|\b\w{4}-\w{4}-\w{4}\b",
            r"\b(Credence|UTC|EN|EO|Esperanto|English|fB)\b",
            *(
                rf"\b{re.escape(rule.symbol)}\b"
                for rule in RULES.values()
                if " " not in rule.symbol
            ),
        ]
    )
)
READ_OUT = re.compile(r"alt|title|placeholder|aria-label")


class _Latin(HTMLParser):
    """The Latin text of some markup, but for code and for what declares itself to be English."""

    def __init__(self, markup):
        super().__init__()
        self.found, self._skipping = [], []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attributes):
        if self._skipping[:1] == [tag] or (
            not self._skipping and (tag == "code" or ("lang", "en") in attributes)
        ):
            self._skipping.append(tag)
        for name, value in attributes:
            is_sentence = name.startswith("data-") and re.search("^[A-Z][a-z]|[a-z] ", value or "")
            if READ_OUT.fullmatch(name) or is_sentence:
                self.handle_data(value or "")

    def handle_endtag(self, tag):
        if self._skipping[:1] == [tag]:
            self._skipping.pop()

    def handle_data(self, text):
        rest = NOT_WORDS.sub("", re.sub(r"\{\w+\}|%\(\w+\)s", "", text))
        if not self._skipping and re.search("[A-Za-z]{2}", rest):
            self.found.append(" ".join(text.split()))


@pytest.fixture
def made_up(settings, monkeypatch):
    settings.LANGUAGES = [("en", "English"), (MADE_UP, "Esperanto")]
    real_gettext, real_ngettext = DjangoTranslation.gettext, DjangoTranslation.ngettext

    def disguised(message):
        pieces = re.split(r"(<[^>]*>|%\(\w+\)\w|\{\w*\}|&\w+;)", message.rpartition("\x04")[2])
        return "".join(p if at % 2 else p.translate(CYRILLIC) for at, p in enumerate(pieces))

    def gettext(self, message):
        return disguised(message) if self.language() == MADE_UP else real_gettext(self, message)

    def ngettext(self, one, many, number):
        if self.language() == MADE_UP:
            return disguised(one if number == 1 else many)
        return real_ngettext(self, one, many, number)

    monkeypatch.setattr(DjangoTranslation, "gettext", gettext)
    monkeypatch.setattr(DjangoTranslation, "ngettext", ngettext)


class Tour:
    """A voter who notes each Latin text on the pages that they are shown."""

    def __init__(self, election):
        self.browser, self.found = Client(headers={"Accept-Language": MADE_UP}), set()
        self.root = f"/v/{election.pk}/"

    def see(self, page="", sending=None):
        path = self.root + page
        browser = self.browser
        answer = (
            browser.post(path, sending, follow=True) if sending else browser.get(path, follow=True)
        )
        assert f'<html lang="{MADE_UP}">' in answer.text
        self.found.update(_Latin(answer.text).found)
        return answer

    def vote(self, page=""):
        shown = form_of(self.see(page))
        self.see(page, shown | filled("x", 99))
        review = self.see(page, shown | filled(1, 1, ""))
        return self.see(page, form_of(review) | {"step": "send"})


@pytest.fixture
def greek(owner, made_up, smtp):
    def greek(access, contest=(), **details):
        contests = [ContestPlan("Ψήφος", NAMES, **{"rule": "kemeny", **dict(contest)})]
        deadline = timezone.now() + timedelta(days=9)
        plan = Plan("Εκλογή", contests, access=access, closes_at=deadline, **details)
        election = drafts.create(owner, plan)
        Election.objects.update(language=MADE_UP)
        if access == "roll":
            listed = voters.add(election, [Entry("Ζωή", "zoe@example.org")], owner)
            election.codes = [code for _, code in voters.show_codes(election, listed, owner)]
        return election

    return greek


def test_the_tour_would_notice():
    markup = '<p title="Tip">Ёж <b>3 ballots</b></p><p lang="en"><p>Log</p></p><i data-a="It is">'
    assert _Latin(markup).found == ["Tip", "3 ballots", "It is"]


def test_voting_with_a_code(greek, no_analysis):
    election = greek("roll", {"seats": 2, "rule": "stv"}, results_for="voters")
    tour, code = Tour(election), election.codes[0]
    for page in ("", "results/", "lost-link/"):
        tour.see(page)
    transitions.open_voting(election)
    for page in ("", "results/", "replace/", "check/", "lost-link/", "nowhere/"):
        tour.see(page)
    for typed in ("?", "0", "0" * 12):
        tour.see("", {"key": typed})
        tour.see("replace/", {"key": typed})
    for typed in ("ζ", "zoe@example.org"):
        tour.see("lost-link/", {"email": typed})
    tour.see("check/", {"tracker": "0"})
    tour.see("", {"mark": "old"})
    tour.see("", {"key": code})
    receipt = tour.vote()
    tracker = receipt.context["tracker"]
    tour.see("replace/", {"receipt": tracker})
    tour.vote("replace/")
    tour.see("leave/", {"leave": ""})
    tour.see("", {"key": code})
    transitions.close_voting(election)
    for typed in ("0", "0" * 64, tracker):
        tour.see("check/", {"tracker": typed})
    tour.see()
    for typed in ("0", code):
        tour.see("results/", {"key": typed})
    assert not tour.found, "\n".join(sorted(tour.found))


def test_a_live_poll_with_warnings(greek):
    election = transitions.open_voting(greek("open", live_results=True))
    tour = Tour(election)
    tour.see("results/")
    tour.vote()
    tour.see("results/")
    close(election, "4: Άλφα Βήτα Γάμα", "3: Βήτα Γάμα Άλφα", "3: Γάμα Άλφα Βήτα")
    assert "caution" in tour.see("results/").text
    assert not tour.found, "\n".join(sorted(tour.found))


@pytest.mark.parametrize("rule", ["fb1", "stv"])
def test_a_whole_ballot_from_nominations_to_a_disqualification(greek, owner, rule):
    about = {"descriptions": {"Άλφα": "Ναι\n\nΌχι"}, "links": {"Άλφα": "https://example.org/"}}
    caps = {"cap": 1, "caps": {"Ζ": 0}, "affiliations": {"Άλφα": "Ω", "Βήτα": "Ω"}}
    settings = {"seats": 2, "rule": rule, "none_of_the_above": True, "no_opinion": True}
    settings |= {"takes_suggestions": True, "voters_can_add": True} | about
    election = greek("open", settings | (caps if rule == "fb1" else {}), candidates_published=True)
    motion = ContestPlan("Πρόταση", (), kind="motion", threshold="2/3", text="Ναι")
    drafts.revise(election, lambda plan: plan.with_contest(2, motion))
    tour, first = Tour(election), Candidate.objects.get(name="Άλφα")
    for page in ("", "candidates/", f"candidates/{first.pk}/", "suggest/"):
        tour.see(page)
    for name in ("", "Δ" * 500, "Δέλτα"):
        tour.see("suggest/", {"contest": first.contest_id, "name": name})
    election = transitions.open_voting(election)
    for name in ("", "Δέλτα"):
        tour.see("", form_of(tour.see()) | {"add": 1, "option-1": name})
    tour.see("suggest/")
    tour.vote()
    ranking = [["Άλφα"], ["Βήτα"], [NONE_OF_THE_ABOVE], ["Γάμα"]]
    for _ in range(5):
        casting.cast(election, [ranking, [["For"]]], casting.new_secret())
    transitions.close_voting(election)
    tour.see("results/")
    seats.disqualify(election, 1, "Άλφα", "Όχι", owner)
    tour.see("results/")
    assert not tour.found, "\n".join(sorted(tour.found))


def test_judging_on_a_jury(greek, owner, no_analysis):
    about = {"descriptions": {"Άλφα": "Ναι"}, "links": {"Άλφα": "https://example.org/"}}
    election = greek("roll", {"kind": "jury", "rule": ""} | about)
    tour, code = Tour(election), election.codes[0]
    tour.see()
    election = transitions.open_voting(election)
    tour.see()
    tour.see("", {"mark": "old"})
    mark = form_of(tour.see("", {"key": code}))
    note = {"about": 0, "noted": "", "note": "Ναι"}
    for step in ("place 0 1", "skip 0", "conflict 1", "note 0", "place 2", "unskip 0", "place 0 2"):
        tour.see("", mark | note | {"step": step})
    for step in ("read 0", "lift 0", "unconflict 1", "?"):
        tour.see("", mark | {"step": step})
    tour.see("", mark | note | {"step": "back", "note": "Ω" * 5_001})
    amendments.withdraw(election, 1, "Βήτα", owner)
    tour.see("", mark | {"step": "place 1"})
    transitions.close_voting(election)
    tour.see("", mark | {"step": "move 0"})
    for page in ("?read=0", "results/"):
        tour.see(page)
    tour.see("leave/", {"leave": ""})
    assert not tour.found, "\n".join(sorted(tour.found))


def test_a_pairwise_poll(greek, owner, no_analysis):
    election = greek("open", {"kind": "pairs", "rule": ""}, live_results=True)
    tour = Tour(election := transitions.open_voting(election))
    mark = form_of(tour.see())
    tour.see("", {"mark": "old"})
    for step in ("next", "left 0 1", "tie 0 2", "skip 1 2", "undo 1 2", "left 1 1"):
        tour.see("", mark | {"step": step})
    tour.see("standings/")
    amendments.withdraw(election, 1, "Γάμα", owner)
    tour.see("", mark | {"step": "left 1 2"})
    transitions.close_voting(election)
    tour.see("", mark | {"step": "right 0 1"})
    tour.see("results/")
    assert not tour.found, "\n".join(sorted(tour.found))


def test_pauses_and_errors(greek, monkeypatch):
    election = transitions.open_voting(greek("roll"))
    tour = Tour(election)
    tour.see("", {"key": "0" * 2**21})
    throttled = partial(throttles.Throttled, throttles.GUESSES.what, 300)
    for error in (throttled, OperationalError, OSError):

        def fail(*_, error=error):
            raise error()

        with monkeypatch.context() as patch:
            patch.setattr("elections.views.booth.held", fail)
            tour.browser.raise_request_exception = False
            assert tour.see().status_code >= 429
            tour.see("", {"mark": "0"})
    restoration.hold(timezone.now())
    tour.see()
    tour.browser = Client(enforce_csrf_checks=True, headers={"Accept-Language": MADE_UP})
    assert tour.see("", {"key": "0"}).status_code == 403
    assert not tour.found, "\n".join(sorted(tour.found))


@pytest.mark.parametrize("unusual", [False, True])
def test_mail(greek, unusual):
    election = transitions.open_voting(greek("roll", results_for="voters"))
    voter = election.voters.get()
    election.restored_at, voter.has_voted = timezone.now() if unusual else None, unusual
    for kind in set(Mail.Kind) - {Mail.Kind.SIGN_IN}:
        letter = messages.write(Mail(election=election, voter=voter, kind=kind))
        assert _Latin(f"{letter.subject}<br>{letter.body}").found == []


def voters_templates():
    """Those of voters' pages, with all that they include outside `{% language "en" %}`."""
    errors = ["400", "403_csrf", "404", "500", "too_large", "try_again"]
    results = ["results", "tracker", "hidden", "for_voters"]
    waiting = [TEMPLATES / f"{name}.html" for name in (*errors, *(f"results/{r}" for r in results))]
    for folder in ("vote", "judge", "candidates", "suggestions"):
        waiting += (TEMPLATES / folder).glob("*.html")
    found = {"mail/message.txt": (TEMPLATES / "mail/message.txt").read_text()}
    while waiting:
        name = str(waiting.pop().relative_to(TEMPLATES))
        source = without("language", (TEMPLATES / name).read_text())
        if name not in found and 'extends "organise/' not in source:
            found[name] = source
            waiting += map(TEMPLATES.joinpath, re.findall(r'(?:include|extends) "(.+?)"', source))
    return found


def without(tag, source):
    return re.sub(rf"\{{% {tag}\b.*?\{{% end{tag} %\}}", "", source, flags=re.S)


def test_no_template_has_bare_text():
    """This reaches the branches that the tours do not."""
    bare = {}
    for name, source in voters_templates().items():
        source = without("blocktranslate", without("comment", source))
        source = re.sub(
            r"\{#.*?#\}|\{% (translate|block body_class %\}[^{]*\{%) .*?%\}", "", source
        )
        tags = r"\{%.*?%\}|\{\{.*?\}\}"
        quoted = re.findall(r"""[=:]["']([A-Z][a-z].*?)["']""", " ".join(re.findall(tags, source)))
        if found := _Latin(re.sub(tags, " ", source)).found + quoted:
            bare[name] = found
    assert not bare, "\n".join(f"{name}: {texts}" for name, texts in bare.items())
