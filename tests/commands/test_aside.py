"""Heavy requests run in helpers beside the web server."""

import json
import random
import shutil
import sys
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
from django.http import HttpResponse
from django.urls import get_resolver, resolve

from credence.aside.middleware import AsideMiddleware
from credence.aside.pool import PLACES
from elections.serving import heavy
from tests.server import EQUAL_PRIORITY, Server, eventually, has_ended


def rankings(candidates, ballots):
    names, draw = [f"Candidate {number}" for number in range(candidates)], random.Random(1)
    return "\n".join(" > ".join(draw.sample(names, candidates)) for _ in range(ballots))


def test_large_files_go_in_and_out_through_a_helper_that_can_be_lost(tmp_path):
    with Server(tmp_path, **EQUAL_PRIORITY) as server:
        token = server.run("organiser", "script@example.org", "--api-token")
        small = server.api("import/", {"text": rankings(3, 9), "rule": "borda"}, token)[1]
        server.results(small)
        assert server.api(f"elections/{small['id']}/record/")[0] == 200
        assert server.children("helper") == []

        status, large = server.api("import/", {"text": rankings(8, 2_000), "rule": "borda"}, token)
        assert (status, large["turnout"]) == (201, 2_000)
        assert large["results_url"].startswith(server.url)
        (helper,) = server.children("helper")

        server.results(large)
        helper.kill()  # While it is idle, which nobody notices.
        eventually(lambda: has_ended(helper))
        with urlopen(f"{server.url}/v/{large['id']}/record/") as record:
            assert record.headers["Content-Disposition"].endswith(f'record-{large["id"]}.json"')
            assert record.headers["Content-Type"].startswith("application/json")
            assert json.load(record)["election"]["ballots"] == 2_000

        (last,) = server.children("helper")
        server.process.kill()
        assert eventually(lambda: has_ended(last))


@pytest.fixture
def middleware(rf):
    made = AsideMiddleware(lambda _: HttpResponse())

    def answer(path):
        request = rf.post(path, {}, "application/json")
        request.resolver_match = resolve(path)
        return made.process_view(request, None, (), request.resolver_match.kwargs)

    made.answer = answer
    return made


def test_with_every_place_taken_a_heavy_request_is_put_off_and_a_ballot_is_not(middleware):
    with ExitStack() as others:
        for _ in range(PLACES):
            others.enter_context(middleware._helpers.place())
        busy = middleware.answer("/api/v1/count/")
        assert (busy.status_code, busy["Retry-After"]) == (429, "5")
        assert middleware.answer("/api/v1/elections/abc/ballots/") is None


def test_a_helper_that_dies_at_its_work_gives_its_place_back(middleware, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("true"))
    for _ in range(PLACES + 1):
        lost = middleware.answer("/api/v1/count/")
        assert (lost.status_code, b"cut short" in lost.content) == (503, True)


def test_every_address_that_may_be_heavy_exists():
    assert heavy._TESTS.keys() <= get_resolver().reverse_dict.keys()
