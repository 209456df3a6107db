"""A trial's election, with its own tally of what was acknowledged to hold the record to."""

import hashlib
import random
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.trials.client import Answer, Client, require

NAMES = ("Ash", "Birch", "Cedar", "Damson")
Send = Callable[[str, str, object], Answer]


@dataclass
class Voter:
    """`acknowledged` is the last order of the candidates that Credence said it had stored."""

    code: str
    secret: str
    orders: list[tuple[int, ...]]
    retries: bool
    acknowledged: tuple[int, ...] | None = None


class Poll:
    """One contest with a roll. A tenth of the voters send twice, and a tenth replace."""

    def __init__(
        self, client: Client, seed: int, names: Sequence[str] = NAMES, **fields: Any
    ) -> None:
        self.client, self.names, self.draw = client, names, random.Random(seed)
        self.voters: list[Voter] = []
        contest = {"title": "Chair", "candidates": names, "rule": "fb1"}
        body = {"title": "Trial", "access": "roll", "contests": [contest], **fields}
        self.id: str = client.insist("POST", "", body).expect(201).json["id"]

    def do(self, action: str, body: object = None) -> Any:
        """A change that is safe to ask for twice."""
        return self.client.insist("POST", f"{self.id}/{action}/", body or {}).expect(200).json

    def get(self, what: str = "") -> Any:
        return self.client.insist("GET", f"{self.id}/{what}").expect(200).json

    def enrol(self, voters: list[dict[str, str]]) -> None:
        answer = self.client.insist("POST", f"{self.id}/voters/", {"voters": voters})
        if "already on the roll" not in answer.text:  # As it is if the first answer was lost.
            answer.expect(201)

    def open(self, size: int) -> "Poll":
        """Open it to that many voters, whose codes the organiser hands out."""
        self.enrol([{"name": f"Voter {number}"} for number in range(size)])
        for voter in self.do("codes", {"again": True})["voters"]:
            self.admit(voter["code"], self.draw.random())
        self.do("open")
        return self

    def admit(self, code: str, habit: float) -> None:
        size = len(self.names)
        orders = [tuple(self.draw.sample(range(size), size)) for _ in range(1 + (habit < 0.1))]
        self.voters.append(Voter(code, secrets.token_hex(16), orders, retries=habit > 0.9))

    def vote(self, voter: Voter, send: Send, closing: bool = False) -> int:
        """Do all that this voter does, and give the number of requests. Only a close may refuse."""
        first, *later = voter.orders
        requests = [("POST", first)] * (1 + voter.retries) + [("PUT", order) for order in later]
        for method, order in requests:
            answer = send(method, f"{self.id}/ballots/", self.body(voter, order, method))
            if closing and answer.status == 409 and "Voting has closed" in answer.text:
                break
            answer.expect(*((200,) if voter.acknowledged else (200, 201)))
            voter.acknowledged = order
        return len(requests)

    def body(self, voter: Voter, order: tuple[int, ...], method: str = "POST") -> dict[str, object]:
        code = {"code": voter.code} if method == "POST" else {}
        return {"rankings": [[[self.names[c]] for c in order]], "secret": voter.secret, **code}

    def audit(self, unsure: Sequence[Voter] = ()) -> int:
        """Wait for the count, hold the record to what was acknowledged, and give the turnout.

        An `unsure` voter's replacement got no answer before the close, so either order may stand.
        """
        (result,) = self.get("results/")["contests"]
        record = self.get("record/")
        voted = [voter for voter in self.voters if voter.acknowledged]
        trackers = (hashlib.sha256(f"{self.id}:{v.secret}".encode()).hexdigest() for v in voted)
        require(record["trackers"] == sorted(trackers), f"{self.id}: the trackers differ.")
        lines = record["contests"][0]["ballots"]
        stored = Counter({tuple(c for (c,) in line["ranking"]): line["count"] for line in lines})
        told = Counter(voter.acknowledged for voter in voted)
        allowed = Counter(voter.orders[-1] for voter in unsure)
        require(stored - told <= allowed, f"{self.id}: the rankings differ.")
        totals = {stored.total(), result["ballots"], self._marked_as_voted()}
        require(totals == {len(voted)}, f"{self.id}: {len(voted)} voted, but totals are {totals}.")
        require(result["elected"], f"{self.id}: nobody was elected.")
        actions = Counter(line["action"] for line in record["log"])
        once = [actions[action] for action in ("opened", "closed", "published")]
        require(once == [1, 1, 1], f"{self.id}: the log has {actions}.")
        return len(voted)

    def _marked_as_voted(self) -> int:
        marked, after = 0, 0
        while after is not None:
            page = self.get(f"voters/?show=voted&after={after}")
            marked, after = marked + len(page["voters"]), page["after"]
        return marked
