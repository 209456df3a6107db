"""A full disk, and the database or the mail server away."""

import secrets
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measuring import heading, row, timed
from benchmarks.trials.browser import Browser, fields_of
from benchmarks.trials.client import Answer, require
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.polls import Poll, Voter
from credence import paths
from tests.server import eventually

_VOTERS, _REFUSALS = 2_000, 8


def each(set_up: str) -> None:
    """It mounts a small tmpfs, so it needs root."""
    heading("Outage", "Told “could not be confirmed”", "Longest wait, s", "Ballots")
    with _small_disk() as disk, installed(set_up, disk=disk) as site:
        site.settle()
        away = "Database killed" if site.postgres else "Database locked by another program"
        row("Disk full", *_vote_through(site, lambda: _filled(disk)))
        row(away, *_vote_through(site, lambda: _database_away(site)))
        print(f"\nA close on a full disk: {_close_through(site, disk)}")
    print(f"With the mail server away: {_mail_away(set_up)}")


def _vote_through(
    site: Installation, outage: Callable[[], AbstractContextManager[None]]
) -> tuple[int, float, int]:
    """Vote into an outage until some are refused. They send again once it is over."""
    poll, waits = Poll(site.client, 0).open(_VOTERS), list[float]()
    paper = _Paper(site)
    voters = iter(poll.voters)

    def until_refused() -> Voter:
        for voter in voters:
            ballot = poll.body(voter, voter.orders[0])
            seconds, answer = timed(partial(site.client.api, "POST", f"{poll.id}/ballots/", ballot))
            if answer.status != 201:
                _require_unconfirmed(answer)
                waits.append(seconds)
                return voter
            voter.acknowledged = voter.orders[0]
        raise RuntimeError("The voters ran out before the outage showed.")

    with ThreadPoolExecutor(_REFUSALS) as hall:
        voting = [hall.submit(until_refused) for _ in range(_REFUSALS)]
        eventually(lambda: poll.voters[20].acknowledged)
        with outage():
            refused = [each.result() for each in voting]
            paper.send()
    site.restart()
    for voter in refused:
        poll.vote(voter, site.client.insist)
    paper.send_again()
    poll.do("close")
    return len(refused) + paper.refused, max(waits), poll.audit()


class _Paper:
    """A voter who uses the pages, and has filled in a ballot before the outage."""

    def __init__(self, site: Installation) -> None:
        self._poll = Poll(site.client, 1, access="open")
        self._poll.do("open")
        self._browser = Browser(site.client, ballot=secrets.token_hex(16))
        self._path = f"/v/{self._poll.id}/"
        blank = fields_of(self._browser.get(self._path).expect(200))
        self._fields = {"mark": blank["mark"], "rank-1-0": "1"}
        self.refused = False

    def send(self) -> None:
        """A nearly full disk may still have room for this one."""
        if (answer := self._press_send()).status != 302:
            _require_unconfirmed(answer)
            self._fields, self.refused = fields_of(answer), True

    def send_again(self) -> None:
        for _ in range(2):
            self._press_send().expect(302)
        require(self._poll.get()["turnout"] == 1, "The ballot from the page is not in once.")

    def _press_send(self) -> Answer:
        return self._browser.post(self._path, self._fields | {"step": "send"})


def _require_unconfirmed(answer: Answer) -> None:
    require("could not be confirmed" in answer.expect(503).text, f"It said: {answer.text}")


def _close_through(site: Installation, disk: Path) -> str:
    """The disk fills while the ballots are being sealed."""
    poll = Poll(site.client, 2).open(_VOTERS)
    with ThreadPoolExecutor(_REFUSALS) as hall:
        list(hall.map(lambda voter: poll.vote(voter, site.client.api), poll.voters))
    poll.do("close")
    with _filled(disk):
        time.sleep(20)
        state = site.client.api("GET", f"{poll.id}/")
    site.restart()
    seconds, turnout = timed(poll.audit)
    stood = state.json["state"] if state.status == 200 else "unreadable"
    return f"{stood} after 20 s. {turnout} ballots counted {seconds:.0f} s after there was room."


def _mail_away(set_up: str) -> str:
    with installed(set_up, "hurry", mail_a_minute=6_000) as site:
        poll, users = Poll(site.client, 3), [f"voter{number}" for number in range(20)]
        poll.enrol([{"email": f"{user}@example.org"} for user in users])
        with site.mail.away():
            poll.open(20)
            eventually(lambda: poll.get("voters/?show=trouble")["voters"])
            for voter in poll.voters:
                poll.vote(voter, site.client.api)
        for user in users:
            eventually(partial(site.mail.latest_to, user))
            poll.admit(site.mail.code_of(user), habit=0.5)
            poll.vote(poll.voters[-1], site.client.api)
        invitations = len(site.mail.messages)
        poll.do("close")
        ballots = poll.audit()
    return f"{invitations} of {len(users)} invitations came later. {ballots} ballots counted."


@contextmanager
def _small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="credence-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with tempfile.TemporaryFile(dir=disk, buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(1 << 20))
        yield


@contextmanager
def _database_away(site: Installation) -> Iterator[None]:
    if site.postgres:
        server = psutil.Process(site.postgres.process.pid)
        for process in (server, *server.children()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        site.postgres.process.wait()
        yield
        return
    file = Path(site.environment["CREDENCE_DATA"], paths.DATABASE)
    with closing(sqlite3.connect(file, timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield
