"""SIGKILL during voting, closing and counting: at seeded moments, and at chosen points."""

import random
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

import psutil

from benchmarks.measuring import heading, row
from benchmarks.trials.client import NO_ANSWER, Answer, require
from benchmarks.trials.installation import QUEUES, Installation, installed
from benchmarks.trials.polls import Poll, Voter
from tests.server import eventually

ROUNDS = 100
_PHASES = ("voting", "closing", "counting")
_QUICK_START = {
    "NUMBA_DISABLE_JIT": "1",
    "GUNICORN_CMD_ARGS": "--preload",
}
_KILLS_A_PASS = 3
"""A count that crashes a fourth time is meant to wait for its organiser."""


def seeded(set_up: str) -> None:
    """In each round three elections vote and close, and one part is killed in one's given phase."""
    heading("Killed", "Rounds", *(f"While {p}" for p in _PHASES), "Ballots", "Requests cut off")
    made = installed(set_up, "hurry", "no_analyses", environment=_QUICK_START)
    with made as site, _supervised(site):
        victims = _victims(site)
        figures: dict[str, Counter[str]] = {name: Counter() for name in victims}
        for seed in range(ROUNDS):
            name = list(victims)[seed % len(victims)]
            figures[name] += _round(site, seed, victims[name])
    for name, found in figures.items():
        row(name, *(found[key] for key in ("rounds", *_PHASES, "ballots", "cut off")))


def at_points(set_up: str) -> None:
    """Run whole elections, dying at each point that is new, until one passes with none."""
    made = installed(set_up, "hurry", "points", mail_a_minute=60_000, environment=_QUICK_START)
    with made as site, _supervised(site):
        armed, passes, ballots = site.folder / "armed", 0, 0
        while len(list(armed.iterdir())) < _KILLS_A_PASS:
            for number in range(_KILLS_A_PASS):
                (armed / str(number)).touch()
            passes += 1
            ballots += _whole_life(site, passes)
        points = sorted(mark.name for mark in (site.folder / "points").iterdir())
    print(*points, "", sep="\n")
    heading("Points", "Around publishing", "Elections", "Ballots")
    row(len(points), sum("publishing" in point for point in points), passes, ballots)


def _victims(site: Installation) -> dict[str, Callable[[], None]]:
    def kill(*names: str) -> None:
        for process in site.children(*names):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    victims: dict[str, Callable[[], None]]
    victims = {f"`{name}`": partial(site.kill, name) for name in site.commands}
    if site.redis:
        victims["Redis"] = partial(site.redis.stop, signal.SIGKILL)
    else:
        victims["The Celery worker"] = partial(kill, "worker")
    return victims | {"The worker's pool": partial(kill, *QUEUES)}


def _round(site: Installation, seed: int, kill: Callable[[], None]) -> Counter[str]:
    draw, cut_off = random.Random(seed), list[object]()
    phase, delay = draw.choice(_PHASES), draw.uniform(0, 0.06)
    polls = [Poll(site.client, 3 * seed + number).open(24) for number in range(3)]
    reached = {name: threading.Event() for name in _PHASES}

    def send(method: str, path: str, body: object) -> Answer:
        reached["voting"].set()
        answer = site.client.api(method, path, body)
        if answer.status not in (NO_ANSWER, 503):
            return answer
        cut_off.append(body)
        return site.client.insist(method, path, body)

    def run(poll: Poll) -> int:
        with ThreadPoolExecutor(4) as hall:
            voting = [hall.submit(poll.vote, voter, send, closing=True) for voter in poll.voters]
            voting[15].result()  # The rest race the close.
            reached["closing"].set()
            poll.do("close")
        for each in voting:
            each.result()
        eventually(lambda: poll.get()["state"] == "closed")
        reached["counting"].set()

        def unanswered(voter: Voter) -> bool:
            return poll.body(voter, voter.orders[-1], "PUT") in cut_off

        return poll.audit(unsure=list(filter(unanswered, poll.voters)))

    with ThreadPoolExecutor(len(polls)) as pool:
        running = [pool.submit(run, poll) for poll in polls]
        reached[phase].wait(300)
        time.sleep(delay)
        kill()
        ballots = sum(each.result() for each in running)
    return Counter({"rounds": 1, phase: 1, "ballots": ballots, "cut off": len(cut_off)})


def _whole_life(site: Installation, seed: int) -> int:
    """One voter is mailed a code and replaces, and one is handed a code and sends twice."""
    poll, user = Poll(site.client, seed), f"voter{seed}"
    poll.enrol([{"email": f"{user}@example.org"}, {"name": "By hand"}])
    poll.admit(poll.do("codes", {"again": True})["voters"][0]["code"], habit=1)
    poll.do("open")
    eventually(lambda: site.mail.latest_to(user))
    poll.admit(site.mail.code_of(user), habit=0)
    for voter in poll.voters:
        poll.vote(voter, site.client.insist)
    poll.do("close")
    ballots = poll.audit()
    eventually(lambda: not any(kind["queued"] for kind in poll.get("mail/")["mail"]))
    require("/results/" in site.mail.latest_to(user), "The notice of the results never came.")
    eventually(lambda: poll.get("results/")["contests"][0]["analysis"])
    site.client.insist("DELETE", f"{poll.id}/").expect(204, 404)
    return ballots


@contextmanager
def _supervised(site: Installation) -> Iterator[None]:
    """Restart what dies. That is all the help that Credence gets."""
    over = threading.Event()

    def supervise() -> None:
        while not over.wait(0.3):
            site.restart()

    with ThreadPoolExecutor(1) as pool:
        supervisor = pool.submit(supervise)
        try:
            yield
        finally:
            over.set()
        supervisor.result()
