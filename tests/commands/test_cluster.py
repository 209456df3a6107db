"""Two machines that share nothing but PostgreSQL, Redis and their settings."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery.utils import sysinfo
from click.testing import CliRunner

from credence.cli import cluster
from tests.server import EQUAL_PRIORITY, ROOT, Server, eventually
from tests.services import Postgres, Redis

KEY = "a key that every machine is given, of fifty characters or more"


def test_gunicorn_on_one_machine_and_workers_on_another(tmp_path):
    with Postgres() as postgres, Redis() as redis:
        shared = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "CREDENCE_SECRET_KEY": KEY}
        web = Server(tmp_path / "a", **shared)
        worker = Server(tmp_path / "b", **shared, **EQUAL_PRIORITY)
        with web.started(
            "web", "--bind", f"127.0.0.1:{web.port}", "--processes", "2", until="Booting"
        ):
            token = worker.run("organiser", "script@example.org", "--api-token")
            election = web.open_election(token, ["Ash", "Birch"])
            base = f"elections/{election['id']}/"
            cast = {"rankings": [[["Birch"]]], "secret": "s" * 22}
            with ThreadPoolExecutor(12) as pool:
                answers = pool.map(lambda _: web.api(base + "ballots/", cast)[0], range(12))
            assert sorted(answers) == [200] * 11 + [201]
            redis.stop()
            assert web.api(base + "close/", {}, token)[1]["state"] == "closing"
            assert web.get("/health/")[0] == 503
            with worker.started("worker"):
                redis.start()
                assert web.results(election)[0]["elected"] == ["Birch"]
                eventually(lambda: web.get("/health/")[0] == 200)
                postgres.stop()
                assert web.api(base + "ballots/", cast)[0] == 503
                postgres.start()
                assert web.api(base + "ballots/", cast)[0] == 200
        stranger = Server(tmp_path / "c", DATABASE_URL=postgres.url)
        with pytest.raises(subprocess.CalledProcessError) as failure:
            stranger.run("worker", stderr=subprocess.STDOUT)
    assert "another secret key" in failure.value.output
    assert not list(tmp_path.glob("*/data/*.sqlite3")) + list(tmp_path.glob("*/data/queue"))


def test_an_https_address_passes_djangos_deployment_checks(tmp_path):
    server = Server(
        tmp_path, [sys.executable, ROOT / "manage.py"], CREDENCE_URL="https://vote.test"
    )
    assert server.run("check", "--deploy") == "System check identified no issues (2 silenced)."


@pytest.mark.parametrize(
    ("cores", "quota", "options", "processes"),
    [(3, None, [], 3), (64, None, [], 4), (64, 1.5, [], 2), (2, None, ["--processes", "12"], 12)],
)
def test_gunicorn_keeps_to_its_share_of_the_cores_and_the_connections(
    db, monkeypatch, cores, quota, options, processes
):
    started = []
    monkeypatch.setattr(sysinfo, "available_cpu_count", lambda: cores)
    monkeypatch.setattr(sysinfo, "cgroup_cpu_quota", lambda: quota)
    monkeypatch.setattr(cluster, "start_django", lambda: None)
    monkeypatch.setattr(os, "execv", lambda _, command: started.extend(command))
    said = CliRunner().invoke(cluster.web, options).output
    assert {f"--workers={processes}", "--threads=12"} <= set(started)
    assert f"up to {14 * processes} database connections" in said
