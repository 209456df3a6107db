"""A real worker, after things that leave it running."""

import os

import psycopg
import pytest

from tests.server import Server, eventually, has_ended

ON_POSTGRESQL = "TEST_DATABASE_URL" in os.environ


# Linux forks its processes, and other systems spawn them.
@pytest.fixture(scope="module", params=["fork", "spawn"] if ON_POSTGRESQL else ["fork"])
def server(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("recovery")
    with Server(folder, CREDENCE_START_METHOD=request.param) as server:
        server.token = server.run("organiser", "script@example.org", "--api-token")
        yield server


def sealed_ballots(server):
    """Of a new election with one ballot, which only a worker can finish closing."""
    path = f"elections/{server.open_election(server.token, ['Ash', 'Birch'])['id']}/"
    server.api(f"{path}ballots/", {"rankings": [[["Ash"]]]})
    server.api(f"{path}close/", {}, server.token)
    eventually(lambda: server.api(f"{path}results/")[0] == 200)
    return server.api(f"{path}results/")[1]["contests"][0]["ballots"]


@pytest.mark.parametrize("victim", ["quick", "worker"])
def test_it_carries_on_after_a_process_is_killed(server, victim):
    assert sealed_ballots(server) == 1
    doomed = server.children(victim, "quick")
    assert doomed
    for process in server.children(victim):
        process.kill()
    eventually(lambda: all(map(has_ended, doomed)))
    assert sealed_ballots(server) == 1


def test_counts_run_as_urgently_as_the_server_and_analyses_less(server):
    assert sealed_ballots(server) == 1
    usual = os.nice(0)
    assert {process.nice() for process in server.children("worker", "quick")} == {usual}
    assert eventually(
        lambda: {each.nice() for each in server.children("spare")} == {min(usual + 15, 19)}
    )


@pytest.mark.skipif(not ON_POSTGRESQL, reason="SQLite cannot hang up.")
def test_it_carries_on_after_the_database_hangs_up(server):
    assert sealed_ballots(server) == 1
    with psycopg.connect(server.environment["DATABASE_URL"]) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert sealed_ballots(server) == 1
    # A task that was under way at the hang-up may fail. None that starts afterwards does.
    assert "raised unexpected" not in server.output.rpartition(": opened.")[2]
