"""PostgreSQL and Redis on loopback. `python -m tests.services COMMAND...` runs one on them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.server import eventually, free_port, need


class Service:
    stop_signal = signal.SIGTERM
    user = None

    def __init__(self, disk=None):
        self.disk = disk

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="credence-service-", dir=self.disk))
        self.port = free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, **quiet)
        eventually(self.answers, 60)

    def stop(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(60)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        program = need(shutil.which("redis-server"), "redis-server")
        return [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Postgres(Service):
    stop_signal = signal.SIGINT
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    @property
    def url(self):
        return f"postgres://credence@127.0.0.1:{self.port}/postgres"

    def program(self, name):
        debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
        return need(debian[-1] if debian else shutil.which(name), "PostgreSQL's server")

    def prepare(self):
        command = [self.program("initdb"), "-U", "credence", "-A", "trust", "-E", "UTF8", "-N", "."]
        if self.user:
            shutil.chown(self.folder, self.user)
        subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True, check=True)

    def command(self):
        return [
            self.program("postgres"),
            "-D",
            ".",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        urls = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
