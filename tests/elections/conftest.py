"""A standing owner, teammate and outsider, and an election in each state."""

from datetime import timedelta

import pytest
from django.db.models.signals import post_migrate
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from elections import queue
from elections.counts import queueing
from elections.jobs import health, sweep
from elections.judging import fitting, standings
from elections.lifecycle import drafts, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Fit, Organiser
from elections.organisers import accounts
from elections.roll import voters
from elections.roll.entries import Entry
from rules.analyses import stability
from tests.elections.judging_steps import Chair
from tests.elections.steps import ENTRIES, NAMES
from tests.mail_server import MailServer

# Nothing here uses Django's permissions. Making them anew after each test is slow, and their ever
# larger keys can spell "voter7@" in the database's file, where tests look for addresses.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture(autouse=True)
def _real_commits(transactional_db):
    """Tasks are queued on commit, so tests must really commit."""


@pytest.fixture
def owner():
    return Organiser.objects.create_user("owner@example.org", "a long phrase")


@pytest.fixture
def teammate():
    return Organiser.objects.create_user("teammate@example.org")


@pytest.fixture
def outsider():
    return Organiser.objects.create_user("outsider@example.org", "another long phrase")


@pytest.fixture
def organiser(owner):
    """The owner's browser. pytest-django's `client` is a voter's."""
    browser = Client()
    browser.force_login(owner)
    return browser


@pytest.fixture
def script(owner):
    return APIClient(HTTP_AUTHORIZATION=f"Token {accounts.api_token(owner)}")


@pytest.fixture
def make(owner):
    def make(names=NAMES, live=False, opened=True, **contest):
        plan = Plan("Chair", [ContestPlan("Chair", list(names), **contest)], live_results=live)
        election = drafts.create(owner, plan)
        return transitions.open_voting(election) if opened else election

    return make


@pytest.fixture
def make_roll(owner):
    """An election of voter1@example.org and so on. `codes` lists theirs, unless they are mailed."""

    def make_roll(size=3, contests=None, opened=True, shown=True, **details):
        contests = contests or [ContestPlan("Chair", NAMES, rule="kemeny")]
        election = drafts.create(owner, Plan("AGM", contests, access="roll", **details))
        entries = [Entry(f"Voter {n}", f"voter{n}@example.org") for n in range(1, size + 1)]
        listed = list(voters.add(election, entries, owner))
        codes = [code for _, code in voters.show_codes(election, listed * shown, owner)]
        election = transitions.open_voting(election, owner) if opened else election
        election.codes = codes
        return election

    return make_roll


@pytest.fixture
def jury(make_jury):
    return make_jury()


@pytest.fixture
def chair(script, jury):
    return Chair(script, jury)


@pytest.fixture
def make_jury(make_roll):
    """A jury whose judges are Voter 1 and so on. `codes` lists theirs."""

    def make_jury(size=3, names=ENTRIES, seats=1, **details):
        return make_roll(size, [ContestPlan("Prize", names, kind="jury", seats=seats)], **details)

    return make_jury


@pytest.fixture
def smtp(settings):
    """A real mail server on loopback, and a public address for links."""
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.SENDS_MAIL, settings.EMAIL_PER_MINUTE = True, 10**7
        settings.PUBLIC_URL, settings.DEFAULT_FROM_EMAIL = "http://testserver", "vote@example.org"
        yield server


@pytest.fixture
def later(monkeypatch):
    """later(hours=1) moves the clock on, and sweeps."""
    real, moved = timezone.now, []
    monkeypatch.setattr(timezone, "now", lambda: real() + sum(moved, timedelta()))

    def later(sweeping=True, **time):
        moved.append(timedelta(**time))
        if sweeping:
            sweep.sweep()

    return later


@pytest.fixture(autouse=True)
def _fewer_reweightings(request, monkeypatch):
    """Every close is analysed. Only tests of the figures need them at their full precision."""
    if not request.node.get_closest_marker("full_analysis"):
        monkeypatch.setattr(stability, "WORK", 0)


@pytest.fixture(autouse=True)
def _fresh_standings(monkeypatch, settings):
    """No sweep runs beside a test, so reading the standings starts a fit that was resting."""
    read = standings.read

    def fitted_and_read(election):
        if settings.CELERY_TASK_ALWAYS_EAGER:
            Fit.objects.filter(pk=election.pk).update(rests_until=0)
            fitting.prompt(election)
        return read(election)

    monkeypatch.setattr(standings, "read", fitted_and_read)


@pytest.fixture
def no_analysis(monkeypatch):
    """Leaves out the slowest part of a small count, which decides nothing."""
    monkeypatch.setattr(queueing, "analyse", lambda official: None)


@pytest.fixture
def draft(make):
    return make(opened=False)


@pytest.fixture
def election(make):
    return make()


@pytest.fixture
def messages(monkeypatch):
    """Holds tasks back, as a queue with no worker would, and lists them."""
    held = []
    monkeypatch.setattr(health, "take_pulses", lambda: None)
    monkeypatch.setattr(queue, "publish", lambda task, *ids, **_: held.append((task, *ids)))
    return held
