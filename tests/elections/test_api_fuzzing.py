"""Schemathesis on every operation. Set FUZZ_EXAMPLES for a longer run."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from credence.wsgi import application
from elections.organisers import accounts
from tests.elections.steps import close, suggest, vote

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))


def served(environ, respond):
    return application({"REMOTE_ADDR": "127.0.0.1", **environ}, respond)


@pytest.fixture
def kept_connection():
    """As Django's own test client does, or a request would end the transaction around it."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_gets_a_server_error_or_an_answer_off_the_schema(
    owner, make, make_roll, make_jury, smtp, kept_connection
):
    voting = make_roll()
    vote(voting, "1: Ash")
    done = close(make_roll(results_for="held"), "2: Ash Birch", "1: Birch")
    targets = [make_roll(opened=False), voting, make(live=True, voters_can_add=True), done]
    targets += [make_jury(), make(kind="pairs", live=True)]
    suggested = suggest(targets[0], "Elm")
    voters = [voter.pk for election in targets for voter in election.voters.all()]
    headers = {"Authorization": f"Token {accounts.api_token(owner)}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", served)
    answers = Counter()

    for operation in (found.ok() for found in schema.get_all_operations()):
        cases = st.one_of([operation.as_strategy(mode) for mode in GenerationMode])

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.sampled_from(targets), st.sampled_from(voters))
        def fuzz(case, election, voter):
            real = {"id": election.pk, "voter_id": voter, "suggestion_id": suggested.pk}
            for name in real.keys() & set(case.path_parameters or ()):
                case.path_parameters[name] = real[name]
            with transaction.atomic():  # So that each request finds the elections as they were.
                answers[case.call_and_validate(headers=headers, checks=CHECKS).status_code] += 1
                transaction.set_rollback(True)

        fuzz()
    print(answers)
    assert answers.keys() >= {200, 400, 409}
