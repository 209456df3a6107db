"""A running Credence on loopback, in either set-up, whose parts a trial can kill and restart."""

import os
import signal
import site
import subprocess
import sysconfig
import tempfile
import time
import venv
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.trials.client import Client
from tests.mail_server import MailServer
from tests.server import ROOT, children, eventually, free_port
from tests.services import Postgres, Redis

SET_UPS = SQLITE, POSTGRESQL = ("sqlite", "postgresql")
QUEUES = ("quick", "long", "spare")
ORGANISER = "trial@example.org"


class Installation:
    """`serve` on SQLite, or `web` and `worker` on PostgreSQL and Redis."""

    def __init__(self, set_up: str, folder: Path, stack: ExitStack, disk: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.python = _python_with_probes(folder / "venv")
        self.mail = MailServer()
        self.postgres = self.redis = None
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.commands = {"serve": ["serve", f"--port={self.port}"]}
        self.environment = {
            "PATH": os.environ["PATH"],
            "NUMBA_CACHE_DIR": os.environ.get("NUMBA_CACHE_DIR", str(ROOT / ".venv" / "numba")),
            "CREDENCE_DATA": str(disk / "data"),
            "CREDENCE_URL": f"http://127.0.0.1:{self.port}",
            "TRIAL_FOLDER": str(folder),
            "TRIAL_PROBES": "",
        }
        if set_up == POSTGRESQL:
            self.postgres = stack.enter_context(Postgres(disk, is_durable=True))
            self.redis = stack.enter_context(Redis())
            self.environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            self.commands = {"web": ["web", f"--bind=127.0.0.1:{self.port}"], "worker": ["worker"]}
        token = self.run("credence", "organiser", ORGANISER, "--api-token")
        self.client = Client(self.port, token)

    def run(self, module: str, *arguments: object) -> str:
        """What a module prints, when it is run with this installation's settings."""
        command = [self.python, "-m", module, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True).strip()

    def restart(self) -> None:
        """Start whatever is not running, as a service manager would."""
        for service in filter(None, (self.postgres, self.redis)):
            if service.process.poll() is not None:
                service.start()
        for name, arguments in self.commands.items():
            if name not in self.processes or self.processes[name].poll() is not None:
                with (self.folder / "log").open("a") as log:
                    self.processes[name] = subprocess.Popen(
                        [self.python, "-m", "credence", *arguments],
                        env=self.environment,
                        stdout=log,
                        stderr=log,
                        process_group=0,
                    )

    def kill(self, name: str) -> None:
        """SIGKILL a command's process group."""
        with suppress(ProcessLookupError):
            os.killpg(self.processes[name].pid, signal.SIGKILL)
        self.processes[name].wait()

    def children(self, *names: str) -> list[psutil.Process]:
        """The processes with these names, such as "worker", "helper" or a queue's."""
        return [child for each in self.processes.values() for child in children(each.pid, *names)]

    def settle(self) -> None:
        """Wait until the kernels are compiled, and the workers have gone quiet."""
        eventually(lambda: self.client.send("GET", "/health/").status == 200)

        def idle() -> bool:
            time.sleep(0.1)
            return not any(map(_is_running, self.children("parent", "warmer", *QUEUES)))

        eventually(lambda: sum(idle() for _ in range(10)) >= 9, 1_800)


@contextmanager
def installed(
    set_up: str,
    *probes: str,
    mail_a_minute: int = 0,
    disk: Path | None = None,
    environment: Mapping[str, str] = {},
) -> Iterator[Installation]:
    """A new installation, with its database on `disk`. Its log is shown if the trial fails."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="credence-trial-")))
        folder.chmod(0o711)  # PostgreSQL may run as another user.
        for name in ("armed", "points"):
            (folder / name).mkdir()
        made = Installation(set_up, folder, stack, disk or folder)
        made.environment |= {"TRIAL_PROBES": " ".join(probes), **environment}
        if mail_a_minute:
            made.environment["EMAIL_PER_MINUTE"] = str(mail_a_minute)
            made.environment["EMAIL_URL"] = stack.enter_context(made.mail).url
        try:
            made.restart()
            eventually(lambda: made.client.send("GET", "/health/?web").status == 200)
            yield made
        except BaseException:
            print((folder / "log").read_text()[-6_000:])
            raise
        finally:
            for name in made.processes:
                made.kill(name)


def _is_running(process: psutil.Process) -> bool:
    """In any of its threads."""
    with suppress(OSError):
        threads = Path(f"/proc/{process.pid}/task").glob("*/status")
        return any("State:\tR" in status.read_text() for status in threads)
    return False


def _python_with_probes(folder: Path) -> str:
    """Credence starts its workers with its own interpreter, so the probes reach those too."""
    venv.create(folder, symlinks=True)
    paths = [str(ROOT), *site.getsitepackages(), "import benchmarks.trials.probes"]
    packages = sysconfig.get_path("purelib", vars={"base": str(folder)})
    Path(packages, "trial.pth").write_text("\n".join(paths))
    return str(folder / "bin" / "python")
