"""A standing owner and outsider, and an election in each state."""

import pytest
from django.test import Client
from rest_framework.test import APIClient

from elections import accounts, drafting, lifecycle, queue
from elections.drafting import ContestPlan, Plan
from elections.models import Organiser
from tests.elections.steps import NAMES


@pytest.fixture(autouse=True)
def _real_commits(transactional_db):
    """Tasks are queued on commit, so tests must really commit."""


@pytest.fixture
def owner():
    return Organiser.objects.create_user("owner@example.org", "a long phrase")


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
        election = drafting.create(owner, plan)
        return lifecycle.open_voting(election) if opened else election

    return make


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
    monkeypatch.setattr(queue, "publish", lambda task, *ids, **_: held.append((task, *ids)))
    return held
