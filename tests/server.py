"""The real command, with its web server and workers, for tests that use it from outside."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

import psutil
import psycopg
import pytest

ROOT = Path(__file__).resolve().parent.parent
CREDENCE = [sys.executable, "-m", "credence"]
EQUAL_PRIORITY = {"CREDENCE_EQUAL_PRIORITY": "1"}
"""For a test that waits for the long or the spare worker, which other tests would starve."""

_numbers = count(1)
# Without stored bytecode, each of a hundred processes would compile Credence again.
_NOT_INHERITED = {"DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE"}


def need(thing, description):
    """Skip visibly on a user's machine if something is missing, and fail in CI."""
    if not thing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {description}.")
    return thing


def eventually(condition, seconds=120):
    """The first true value of a condition. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return value


def children(pid, *names):
    """The living processes with these names, among all that a command has started."""
    found = []
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                # A forked one has its name only as a title, and a spawned one as an argument.
                called = {process.name().removeprefix("credence "), *process.cmdline()[4:5]}
                if called & set(names) and not has_ended(process):
                    found.append(process)
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        # Until its last thread is gone, its parent cannot tell.
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@cache
def _services(folder):
    """A database and a queue of this folder's own, if the tests are running on those."""
    if "TEST_DATABASE_URL" not in os.environ:
        return {}
    url = os.environ["TEST_DATABASE_URL"]
    # Up to four test processes share the services, and Redis has 16 databases.
    number = 4 * next(_numbers) + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE server_{number}")
    return {
        "DATABASE_URL": f"{url.rpartition('/')[0]}/server_{number}",
        "REDIS_URL": f"{os.environ['TEST_REDIS_URL']}/{number % 16}",
    }


@cache
def _empty_database():
    """The bytes of an SQLite database that is migrated and has never been used."""
    with tempfile.TemporaryDirectory() as folder:
        manage = Server(Path(folder), [sys.executable, "manage.py"], DATABASE_URL="")
        manage.run("migrate", "--skip-checks")
        return manage.database.read_bytes()


class Server:
    """It starts on a copy of an empty database, or `from_nothing`, as on the very first day."""

    def __init__(
        self, folder, command=CREDENCE, cwd=ROOT, host=None, from_nothing=False, **environment
    ):
        folder.mkdir(exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command, self.cwd, self.log = command, cwd, folder / "server.log"
        self.database, self.from_nothing = folder / "data" / "credence.sqlite3", from_nothing
        inherited = {k: v for k, v in os.environ.items() if k not in _NOT_INHERITED}
        own = {"CREDENCE_DATA": str(folder / "data"), **_services(folder)}
        self.environment = inherited | own | environment
        if host:
            self.environment["CREDENCE_URL"] = f"http://{host}:{self.port}"

    def __enter__(self):
        self._serving = self.started("serve", "--port", str(self.port))
        return self._serving.__enter__()

    def __exit__(self, *error):
        return self._serving.__exit__(*error)

    def lay_empty_database(self):
        """Saves migrating one. Does nothing if there is a database already."""
        if not (self.environment.get("DATABASE_URL") or self.database.exists()):
            self.database.parent.mkdir(exist_ok=True)
            self.database.write_bytes(_empty_database())

    @contextmanager
    def started(self, *arguments, until="Ctrl-C"):
        if not self.from_nothing:
            self.lay_empty_database()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, *arguments],
                cwd=self.cwd,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        try:
            eventually(lambda: until in self.output or self.process.poll() is not None)
            assert self.process.poll() is None, self.output
            yield self
        finally:
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(120)
            finally:
                self.process.kill()  # One that hangs fails the test, and must not outlive it.

    def children(self, *names):
        return children(self.process.pid, *names)

    @property
    def output(self):
        return self.log.read_text()

    @property
    def set_up_link(self):
        return re.search(r"http\S+/set-up/\S+", self.output)[0]

    def run(self, *arguments, **options):
        return subprocess.check_output(
            [*self.command, *arguments], cwd=self.cwd, env=self.environment, text=True, **options
        ).strip()

    def api(self, path, body=None, token=None, method=None):
        """POST the body if there is one. Gives the status and the JSON answer."""
        headers = {"Content-Type": "application/json"}
        if token:
            headers["Authorization"] = f"Token {token}"
        data = None if body is None else json.dumps(body).encode()
        return self.get(f"/api/v1/{path}", data, headers, method)

    def get(self, path, data=None, headers=(), method=None):
        request = urllib.request.Request(self.url + path, data, dict(headers), method=method)
        try:
            with urllib.request.urlopen(request) as answer:
                return answer.status, json.load(answer)
        except urllib.error.HTTPError as answer:
            return answer.status, json.load(answer)

    def open_election(self, token, candidates, **fields):
        body = {"title": "Chair", "contests": [{"title": "Chair", "candidates": candidates}]}
        election = self.api("elections/", body | fields, token)[1]
        self.api(f"elections/{election['id']}/open/", {}, token)
        return election

    def results(self, election):
        def finished():
            status, answer = self.api(f"elections/{election['id']}/results/")
            assert status in (200, 202), answer
            return answer.get("contests")

        return eventually(finished)
