"""A real worker, after things that leave it running."""

import os
import signal
import subprocess

import psycopg
import pytest

from tests.server import Server, eventually

ON_POSTGRESQL = "TEST_DATABASE_URL" in os.environ
POOL_PROCESS = "credence.worker|spawn_main"


# Linux forks its pools. Other systems spawn them, which changes how connections are renewed.
@pytest.fixture(scope="module", params=["fork", "spawn"] if ON_POSTGRESQL else ["fork"])
def server(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("recovery")
    with Server(folder, CREDENCE_START_METHOD=request.param) as server:
        server.token = server.run("organiser", "script@example.org", "--api-token")
        yield server


def started_by(pid, command):
    found = subprocess.run(["pgrep", "-P", str(pid), "-f", command], capture_output=True)
    return list(map(int, found.stdout.split()))


def sealed_ballots(server):
    """Of a new election with one ballot, which only a worker can finish closing."""
    path = f"elections/{server.open_election(server.token, ['Ash', 'Birch'])['id']}/"
    server.api(f"{path}ballots/", {"rankings": [[["Ash"]]]})
    server.api(f"{path}close/", {}, server.token)
    eventually(lambda: server.api(f"{path}results/")[0] == 200)
    return server.api(f"{path}results/")[1]["contests"][0]["ballots"]


def test_it_carries_on_after_its_idle_processes_are_killed(server):
    assert sealed_ballots(server) == 1
    (worker,) = started_by(server.process.pid, "credence.worker quick")
    pool = started_by(worker, POOL_PROCESS)
    assert len(pool) == 2
    for pid in pool:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: len(set(started_by(worker, POOL_PROCESS)) - set(pool)) == 2)
    assert sealed_ballots(server) == 1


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
