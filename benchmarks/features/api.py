"""The features of the JSON API."""

import json
from pathlib import Path
from typing import Any

import requests

from benchmarks.features import scenes
from benchmarks.features.inputs import RULES, Inputs
from benchmarks.features.rows import Row, Stopwatch
from benchmarks.trials.client import require, until
from benchmarks.trials.installation import Installation
from benchmarks.trials.polls import Poll


def use(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    for part in (_files, _election, _voting, _judging):
        part(site, inputs, timing)
        site.settle()


def _send(site: Installation, path: str, file: Path | bytes, **fields: Any) -> Any:
    data = file if isinstance(file, bytes) else file.read_bytes()
    answer = requests.post(
        f"http://127.0.0.1:{site.port}/api/v1/{path}",
        fields,
        files={"file": ("upload", data)},
        headers={"Authorization": f"Token {site.client.token}"},
    )
    require(answer.ok, answer.text[:500])
    return json.loads(answer.text)


def _files(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    for feature, path, file, fields in (
        (Row.READ_BLT, "import/", inputs.blt, {"preview": True}),
        (Row.READ_TABLE, "import/", inputs.table, {"preview": True}),
        (Row.COUNT, "count/", inputs.blt, {}),
        (Row.SEATS, "count/", inputs.blt, {"seats": 3}),
        (Row.PHI, "count/", inputs.blt, {"phi": 0.9}),
        *((feature, "count/", inputs.blt, {"rules": ids}) for feature, ids in RULES.items()),
        (Row.LOG, "count/", inputs.log, {}),
    ):
        with timing(feature):
            _send(site, path, file, **fields)
    with timing(Row.EXPLAIN):
        scenes.result(site, _send(site, "import/", inputs.blt)["id"], "analysis")


def _election(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    with timing(Row.CREATE):
        poll = Poll(site.client, 0, inputs.names)
    own = f"elections/{poll.id}/"

    def fetch(path: str) -> None:
        site.client.api("GET", path).expect(200)

    with timing(Row.DESCRIBE):
        _send(site, f"{own}import-candidates/", inputs.statements.encode())
    with timing(Row.PICTURE):
        _send(site, f"{own}picture/", inputs.picture, candidate=inputs.names[0])
    with timing(Row.ROLL):
        poll.enrol([{"name": name} for name in inputs.voters])
    with timing(Row.CODES):
        poll.do("codes", {"again": True})
    with timing(Row.OPEN):
        poll.do("open")
    scenes.stuff(site, poll.id)
    for feature, path in (
        (Row.DASHBOARD, ""),
        (Row.MANAGE, f"{poll.id}/"),
        (Row.VOTERS, f"{poll.id}/voters/"),
    ):
        with timing(feature):
            fetch(path)
    with timing(Row.WINNER):
        poll.do("close")
        (winner,) = scenes.result(site, poll.id, "elected")
    with timing(Row.CONFIDENCE, after=Row.WINNER):
        scenes.result(site, poll.id, "confidence")
    with timing(Row.ANALYSES, after=Row.CONFIDENCE):
        scenes.result(site, poll.id, "analysis")
    for feature, paths in {
        Row.RESULTS: ["results/"],
        Row.RECORD: ["record/"],
        Row.EXPORT: ["download/?file=ballots.csv"],
        Row.FIGURES: ["download/?file=results.csv", "download/?file=graph.svg"],
    }.items():
        with timing(feature):
            for path in paths:
                fetch(f"{poll.id}/{path}")
    with timing(Row.DECLINE):
        poll.do("decline", {"contest": 1, "candidate": winner})
        until(lambda: scenes.result(site, poll.id, "elected") != [winner])
    with timing(Row.COPY):
        poll.do("copy", {"with_roll": True})
    with timing(Row.DELETE):
        site.client.api("DELETE", f"{poll.id}/").expect(204)
    board = scenes.capped(site, inputs)
    with timing(Row.CAPPED):
        board.do("close")
        scenes.result(site, board.id, "selection")


def _voting(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    draft, long = scenes.collecting(site, inputs), scenes.long_ballot(site, inputs)
    poll = Poll(site.client, 0, inputs.names).open(scenes.CASTS)
    with timing(Row.SUGGEST):
        site.client.api("POST", f"{draft.id}/suggest/", {"name": "Another"}).expect(202)
    with timing(Row.BALLOT):
        long.get("ballot/")
    with timing(Row.CAST, scenes.CASTS):
        for voter in poll.voters:
            site.client.api(
                "POST", f"{poll.id}/ballots/", poll.body(voter, voter.orders[0])
            ).expect(201)


def _judging(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    jury, poll, looks = scenes.jury(site, inputs), scenes.pairs(site, inputs), inputs.size.looks
    seen: list[list[str]] = [[] for _ in jury.voters]

    def dealt(election: Poll, key: dict[str, str]) -> Any:
        return site.client.api("POST", f"{election.id}/next/", key).expect(200).json

    def tell(election: Poll, body: dict[str, Any]) -> None:
        site.client.api("PUT", f"{election.id}/judgement/", body).expect(200)

    with timing(Row.LOOK, looks):
        for judge in (look % scenes.JUDGES for look in range(looks)):
            key = {"code": jury.voters[judge].code}
            seen[judge].append(dealt(jury, key)["entry"])
            tell(jury, key | {"ranking": inputs.ranked(seen[judge])})
    with timing(Row.STANDINGS):
        jury.get("standings/")
    with timing(Row.VERDICT):
        jury.do("close")
        scenes.result(site, jury.id, "elected")
    site.settle()
    with timing(Row.PAIR, looks):
        for voter in (jury.voters[look % scenes.JUDGES] for look in range(looks)):
            key = {"secret": voter.secret}
            tell(poll, key | {"pair": inputs.ranked(dealt(poll, key)["pair"])})
