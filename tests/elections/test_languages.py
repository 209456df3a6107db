"""Which language a page is in, and what must not depend on it."""

import math
import re
from datetime import UTC, datetime

import pytest
from django.test import Client
from django.utils import translation

from elections import log, queue, urls
from elections.serving.language import ENGLISH_ONLY
from elections.throttles import GUESSES, Throttled
from rules.counts.warning_kinds import Margin, Tie
from rules.counts.warnings import PropertyWarning
from rules.documents import plain
from rules.prose import numbers, times
from rules.prose.words import listed
from tests.elections.steps import audit_of, close, filled, form_of, record_of, send, vote, words

pytestmark = pytest.mark.any_database

FORM = "application/x-www-form-urlencoded"
CYCLE = ("4: Ash Birch Cedar", "3: Birch Cedar Ash", "2: Cedar Ash Birch")


def speaking(languages):
    return Client(headers={"Accept-Language": languages})


def language_of(page):
    assert page["Content-Language"] == re.search('<html lang="(.*?)"', page.text)[1]
    return page["Content-Language"]


def test_a_voters_page_follows_the_browser(election):
    for asked, given in {
        "fr-CA,en;q=0.5": "fr",
        "it,de-AT;q=0.8,fr;q=0.7": "de",
        "es-419": "es",
        "en-US,fr;q=0.9": "en",
        "ja": "en",
        "../;;": "en",
    }.items():
        page = speaking(asked).get(f"/v/{election.pk}/")
        assert language_of(page) == given
        assert {"Accept-Language", "Cookie"} <= set(page["Vary"].split(", "))
    assert "Page introuvable" in speaking("fr").get("/v/mistyped/").text
    assert translation.get_language() == "en-gb"


def test_the_switch_keeps_the_place_and_outranks_the_browser(election):
    browser = Client(enforce_csrf_checks=True, headers={"Accept-Language": "de"})
    for path in (f"/v/{election.pk}/?review", "/v/mistyped/"):
        page = browser.post(path, "language=es", FORM, follow=True)
        assert (page.redirect_chain, language_of(page)) == ([(path, 303)], "es")
    assert browser.post(path, "language=xx", FORM).status_code == 403
    assert language_of(browser.get(f"/v/{election.pk}/?language=fr")) == "es"


def test_the_switch_keeps_a_ranking_without_scripts(election, client):
    path = f"/v/{election.pk}/"
    ballot = client.get(path)
    assert 'formaction="?language=fr" formnovalidate name="step" value="change"' in ballot.text
    typed = form_of(ballot) | filled(2, "", 1) | {"step": "change"}
    page = client.post(f"{path}?language=fr", typed, follow=True)
    assert language_of(page) == "fr"
    assert re.search('name="rank-1-0"[^>]* value="2"', page.text)
    assert election.turnout == 0


def test_all_else_is_english_whatever_the_browser_says(election, organiser, owner, no_analysis):
    close(election, *CYCLE)
    owner.is_superuser = True
    owner.save()
    pages = ["log/", "record/", "results/sheet/", "results/1/matrix/", "results/1/downloads/"]
    api = [f"/api/v1/elections/{end}" for end in ("", "none/ballot/", f"{election.pk}/results/")]
    others = ["/", "/admin/", "/sign-in/", "/nowhere/", election.get_absolute_url(), *api]

    def read(path, language):
        organiser.cookies["language"] = language
        body = organiser.get(path, headers={"Accept-Language": language}).getvalue().decode()
        return re.sub(r'token" value="\w+', "", body)

    for path in [*(f"/v/{election.pk}/{page}" for page in pages), *others]:
        assert read(path, "fr") == read(path, "en"), path
        assert 'class="language' not in read(path, "fr")
    assert {pattern.name for pattern in urls.public_election} >= ENGLISH_ONLY


def test_nothing_stored_depends_on_the_voter_who_set_it_off(make, monkeypatch, no_analysis):
    election, spoken, real = (
        make(live=True),
        set(),
        queue.current_app.tasks["elections.tasks.count"],
    )
    run = real.run
    monkeypatch.setattr(real, "run", lambda pk: (spoken.add(translation.get_language()), run(pk)))
    vote(election, *CYCLE)
    send(speaking("fr"), f"/v/{election.pk}/", 3, 1, 2)
    with translation.override("de"):
        close(election)
        entries = log.entries(election)
    assert spoken == {"en-gb"}
    assert entries == log.entries(election)
    assert "Majorities run in a circle" in str(record_of(election))
    assert not audit_of(election).differences


def test_results_are_shared_only_within_a_language_and_markup_keeps_its_numbers(election):
    path = f"/v/{close(election, *CYCLE).pk}/results/"
    english, french = speaking("en").get(path), speaking("fr").get(path)
    assert (language_of(english), language_of(french)) == ("en", "fr")
    assert "Les majorités forment un cycle." in words(french)
    for language, status in (("fr", 304), ("en", 200), ("de", 200)):
        again = speaking(language).get(path, headers={"If-None-Match": french["ETag"]})
        assert (again.status_code, again["Content-Language"]) == (status, language)
    figures = r' (?!data-|aria-|title)[\w-]+="[-\d., %MHV]+"'
    assert re.findall(figures, french.text) == re.findall(figures, english.text)
    assert re.search(r'width="\d+\.\d%"', french.text)


class TestProse:
    @pytest.fixture(autouse=True)
    def _real_commits(self):
        """These tests need no database."""

    @pytest.mark.parametrize(
        ("language", "expected"),
        [
            ("en", "1,234,567|56%|>99%|100%|48.4|1,234.5|3.7|over 99.9%|48.4"),
            ("fr", "1~234~567|56~%|>99~%|100~%|48,4|1~234,5|3,7|plus de 99,9~%|48.4"),
            ("de", "1.234.567|56~%|>99~%|100~%|48,4|1.234,5|3,7|über 99,9~%|48.4"),
            ("es", "1~234~567|56~%|>99~%|100~%|48,4|1~234,5|3,7|más del 99,9~%|48.4"),
        ],
    )
    def test_figures(self, language, expected):
        with translation.override(language):
            shown = [numbers.whole(1234567), numbers.rough(0.56), numbers.rough(1)]
            shown += [numbers.weight(1), numbers.share(0.4838), numbers.decimal(1234.5)]
            shown += [numbers.votes(3.66), numbers.percent(-1e-9, math.log(1e-9))]
            shown += [numbers.length(0.4838)]
        assert "|".join(shown) == expected.replace("~", "\xa0")

    @pytest.mark.parametrize(
        ("language", "conjunction", "names", "expected"),
        [
            ("fr", "and", "A B Irene", "A, B et Irene"),
            ("de", "or", "A Oscar", "A oder Oscar"),
            ("de", "and", "A B C D E", "A, B und 3 weitere"),
            ("es", "and", "A Íñigo", "A e Íñigo"),
            ("es", "and", "A Hilda", "A e Hilda"),
            ("es", "and", "A Hierro", "A y Hierro"),
            ("es", "and", "Irene Yago", "Irene y Yago"),
            ("es", "or", "A Óscar", "A u Óscar"),
            ("es", "or", "A B", "A o B"),
            ("es", "and", "Irene", "Irene"),
        ],
    )
    def test_lists(self, language, conjunction, names, expected):
        with translation.override(language):
            assert listed(names.split(), conjunction, most=3) == expected

    @pytest.mark.parametrize(
        ("language", "zone", "expected"),
        [
            ("en", "America/Sao_Paulo", "Saturday 1 May 2027, 07:00 (Sao Paulo time)"),
            ("fr", "Europe/Brussels", "samedi 1er mai 2027 à 12:00 (heure de Bruxelles)"),
            ("de", "Europe/Oslo", "Samstag, 1. Mai 2027 um 12:00 Uhr (Ortszeit Oslo)"),
            ("es", "UTC", "sábado, 1 de mayo de 2027, 10:00 (UTC)"),
        ],
    )
    def test_times(self, language, zone, expected):
        with translation.override(language):
            assert times.stated(datetime(2027, 5, 1, 10, tzinfo=UTC), zone) == expected

    def test_a_warning_is_shown_translated_and_stored_in_english(self):
        tie = PropertyWarning.of(Tie(("borda",), 2), None, ("A", "B"), (Margin("A", "B", 1200),))
        stored = plain(tie)
        with translation.override("de"):
            assert (plain(tie), tie.line) == (stored, "Es gibt einen exakten Gleichstand.")
            assert tie.brief_message == (
                "A und B liegen nach Punkte nach Platz (Borda) im Rennen um 2 Sitze exakt "
                "gleichauf. A schlägt B mit 1.200 Stimmen Vorsprung."
            )

    def test_a_throttle_has_one_key_in_every_language(self):
        key = GUESSES._key(("a",))
        with translation.override("de"):
            assert GUESSES._key(("a",)) == key
            assert str(Throttled(GUESSES.what, 61)) == (
                "Es gab zu viele falsche Codes aus Ihrem Netzwerk. "
                "Versuchen Sie es in 2 Minuten erneut."
            )
