"""10,000 voters, 50 at a time, in turns with a bare view on the same server."""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks.measuring import heading, row
from benchmarks.trials.client import Answer, require
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.polls import Poll
from benchmarks.trials.visits import vote_on_pages
from tests.server import eventually

VOTERS, AT_ONCE, TURN = 10_000, 50, 1_000
FEWEST_VOTERS = _FEWER_ON_PAGES = 5
_HARD_CANDIDATES = 150


@dataclass
class Rate:
    """The requests and the seconds of several turns."""

    seconds: float = 0
    waits: list[float] = field(default_factory=list)

    @property
    def per_second(self) -> float:
        return len(self.waits) / self.seconds

    def timing(self, send: Callable[..., Answer]) -> Callable[..., Answer]:
        def timed(*request: Any) -> Answer:
            start = time.perf_counter()
            answer = send(*request)
            self.waits.append(time.perf_counter() - start)
            return answer

        return timed

    def turn(self, act: Callable[[Any], object], items: Sequence[Any]) -> None:
        start = time.perf_counter()
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(act, items))
        self.seconds += time.perf_counter() - start


def voting(set_up: str, voters: int = VOTERS) -> None:
    """Each turn is the bare view, voting by the API and on the pages, and voting during a count."""
    bare, calm, on_pages, counting = Rate(), Rate(), Rate(), Rate()
    with installed(set_up, "bare_view") as site:
        sizes = voters, voters, voters // _FEWER_ON_PAGES
        polls = [Poll(site.client, seed).open(size) for seed, size in enumerate(sizes, 1)]
        hard = _hard_count(site)
        insert = bare.timing(site.client.send)

        def vote(rate: Rate, poll: Poll, part: slice) -> None:
            send = rate.timing(site.client.api)
            rate.turn(lambda voter: poll.vote(voter, send), poll.voters[part])

        visit = on_pages.timing(partial(vote_on_pages, polls[2]))
        for start in range(0, voters, TURN):
            part = slice(start, start + TURN)
            fewer = slice(start // _FEWER_ON_PAGES, part.stop // _FEWER_ON_PAGES)
            hard.do("cancel-count")
            site.settle()
            bare.turn(lambda _: insert("POST", "/bare/", b"{}").expect(201), range(voters)[part])
            vote(calm, polls[0], part)
            on_pages.turn(visit, polls[2].voters[fewer])
            hard.do("continue-count", {"time_limit": 7_200})
            eventually(lambda: _is_counting(hard))
            vote(counting, polls[1], part)
            require(_is_counting(hard), "The long count ended before the turn did.")
        load = os.getloadavg()[1]
        hard.do("cancel-count")
        for poll in polls:
            poll.do("close")
            require(poll.audit() == len(poll.voters), "Some did not vote.")
    heading("", "Requests", "A second", "Ratio", "Median wait, ms", "Longest wait, ms")
    for name, rate, base in (
        ("Bare view", bare, bare),
        ("Voting", calm, bare),
        ("Voting during a count", counting, calm),
        ("Whole visits to the pages, against voting", on_pages, calm),
    ):
        waits = (round(1000 * pick(rate.waits)) for pick in (statistics.median, max))
        row(
            name, len(rate.waits), round(rate.per_second), rate.per_second / base.per_second, *waits
        )
    print(f"\nLoad average: {load:.1f}")


def _hard_count(site: Installation) -> Poll:
    """A few random rankings of many candidates, which the solvers cannot finish."""
    poll = Poll(site.client, 3, [f"Entry {number}" for number in range(_HARD_CANDIDATES)]).open(9)
    for voter in poll.voters:
        poll.vote(voter, site.client.api)
    poll.do("close")
    eventually(lambda: _is_counting(poll), 600)
    return poll


def _is_counting(poll: Poll) -> bool:
    answer = poll.client.api("GET", f"{poll.id}/results/")
    return answer.status == 202 and any(c["state"] == "running" for c in answer.json["counts"])
