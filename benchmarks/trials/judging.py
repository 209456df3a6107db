"""50 judges at once on 1,000 entries, and 50 voters on as many options, in turns with casts."""

import os
import random
import secrets
import statistics
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks.measuring import heading, row
from benchmarks.trials.client import Client, require
from benchmarks.trials.installation import installed
from benchmarks.trials.load import AT_ONCE, Rate
from benchmarks.trials.polls import Poll, Send
from elections.limits import MAX_ENTRIES

TURNS, ROUNDS = 4, 10
"""In each turn there is a cast, a look and an answer on a pair for each of so many rounds."""
_KINDS = (("A jury", "jury"), ("Pairs", "pairs"))


@dataclass
class _Person:
    key: dict[str, str]
    impressions: dict[str, float] = field(default_factory=dict)
    answers: int = 0


class _Judged:
    """A jury or a pairwise poll, whose people see each entry's quality through noise."""

    def __init__(self, client: Client, kind: str) -> None:
        self.is_jury, self._draw = kind == "jury", random.Random(kind)
        self._quality = {f"Entry {n}": self._draw.gauss(0, 1) for n in range(MAX_ENTRIES)}
        names = list(self._quality)
        about = dict.fromkeys(names, "What it does, and how. " * 40)
        contest = {"title": "Prize", "kind": kind, "seats": 5}
        self.poll = Poll(
            client,
            0,
            access="roll" if self.is_jury else "open",
            contests=[contest | {"candidates": names, "descriptions": about}],
        )
        if self.is_jury:
            self.people = [_Person({"code": v.code}) for v in self.poll.open(AT_ONCE).voters]
        else:
            self.poll.do("open")
            self.people = [_Person({"secret": secrets.token_hex(16)}) for _ in range(AT_ONCE)]

    def work(self, person: _Person, ask: Send, tell: Send) -> None:
        for _ in range(ROUNDS):
            dealt = ask("POST", f"{self.poll.id}/next/", person.key).expect(200).json
            tell("PUT", f"{self.poll.id}/judgement/", person.key | self._on(dealt, person)).expect(
                200
            )
            person.answers += 1

    def _on(self, dealt: Any, person: _Person) -> dict[str, list[str]]:
        names, seen = dealt.get("pair") or [dealt["entry"]], person.impressions
        for name in names:
            seen.setdefault(name, self._quality[name] + self._draw.gauss(0, 0.7))
        ranked = sorted(seen if self.is_jury else names, key=seen.__getitem__, reverse=True)
        return {"ranking" if self.is_jury else "pair": ranked}

    def audit(self) -> None:
        """Hold the looks and the record to what was acknowledged."""
        looks = sum(person.answers for person in self.people) * (1 if self.is_jury else 2)
        require(self.poll.get("standings/")["looks"] == looks, "The looks differ.")
        self.poll.do("close")
        require(self.poll.get("results/")["contests"][0]["elected"], "Nobody was elected.")
        lines = self.poll.get("record/")["contests"][0]["ballots"]
        sealed = sum(line["count"] * len(line["ranking"]) for line in lines)
        require(sealed == looks, f"{looks} looks were acknowledged, and {sealed} sealed.")
        if self.is_jury:
            times = Counter(name for person in self.people for name in person.impressions)
            require(len(times) == min(looks, MAX_ENTRIES), "An entry was never dealt.")


def dealing(set_up: str) -> None:
    """Nobody stops to think, so the server always has 50 requests in hand, and fits meanwhile."""
    cast = Rate()
    with installed(set_up) as site:
        send = site.client.api
        plain = Poll(site.client, 1).open(TURNS * ROUNDS * AT_ONCE)
        judged = {name: (_Judged(site.client, kind), Rate(), Rate()) for name, kind in _KINDS}
        site.settle()
        for turn in range(TURNS):
            voters = plain.voters[turn::TURNS]
            cast.turn(lambda voter: plain.vote(voter, cast.timing(send)), voters)
            for each, asking, telling in judged.values():
                work = partial(each.work, ask=asking.timing(send), tell=telling.timing(send))
                asking.turn(work, each.people)
        load = os.getloadavg()[0]
        for each, _, _ in judged.values():
            each.audit()
    rates = {"A plain cast": cast}
    for name, (_, asking, telling) in judged.items():
        rates |= {f"{name}: `next/`": asking, f"{name}: `judgement/`": telling}
    heading("", "Requests", "Median wait, ms", "Ratio", "95th percentile, ms", "Ratio")
    base = _waits(cast)
    for name, rate in rates.items():
        median, slow = _waits(rate)
        row(name, len(rate.waits), round(median), median / base[0], round(slow), slow / base[1])
    print(f"\nLoad average: {load:.1f}")


def _waits(rate: Rate) -> tuple[float, float]:
    return 1000 * statistics.median(rate.waits), 1000 * statistics.quantiles(rate.waits, n=20)[-1]
