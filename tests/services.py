"""Servers on loopback. `python -m tests.services COMMAND...` runs one on PostgreSQL and Redis."""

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


class RedisWithTLS(Redis):
    """Its certificate is its own authority, and is for the address 127.0.0.1 alone."""

    @property
    def certificate(self):
        return self.folder / "certificate.pem"

    def prepare(self):
        openssl = need(shutil.which("openssl"), "openssl")
        key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem"]
        names = ["-subj", "/CN=Test", "-addext", "subjectAltName=IP:127.0.0.1"]
        command = [openssl, "req", "-x509", *key, *names, "-out", self.certificate]
        subprocess.run(command, cwd=self.folder, capture_output=True, check=True)

    def command(self):
        ports = ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
        files = ["--tls-cert-file", self.certificate, "--tls-key-file", "key.pem"]
        return [*super().command(), *ports, *files]


class Postgres(Service):
    stop_signal = signal.SIGINT
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __init__(self, disk=None, is_durable=False):
        """Waiting for the disk would only slow a test down. A trial must time it."""
        super().__init__(disk)
        self.is_durable = is_durable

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
            *(() if self.is_durable else ("--fsync=off", "--synchronous_commit=off")),
        ]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class PgBouncer(Service):
    """Transaction pooling. Sessions are used in rotation, so that nothing can count on its own."""

    stop_signal = signal.SIGQUIT
    user = Postgres.user
    url = Postgres.url

    def __init__(self, postgres):
        super().__init__()
        self.postgres = postgres

    def prepare(self):
        (self.folder / "users").write_text('"credence" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\n"
            "min_pool_size = 3\nserver_round_robin = 1\n"
        )
        if self.user:
            shutil.chown(self.folder, self.user)

    def command(self):
        program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        return [need(program, "PgBouncer"), "pgbouncer.ini"]


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        urls = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
