"""More of what release 0.1.0 stored: each thing that a migration converts, and a stuck seat."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

from tests.commands.test_stored import holds
from tests.elections.steps import audited, text_of
from tests.server import Server, eventually

FOLDER = Path(__file__).parent.parent / "released" / "0.1.0"


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def address(name):
    return stored(f"record-{name}")["election"]["id"]


def test_it_all_opens_and_the_stuck_seat_can_be_filled(tmp_path):
    keys, server = stored("keys"), Server(tmp_path)
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/credence.sqlite3")) as database:
        database.executescript((FOLDER / "database.sql").read_text())

    def page(election):
        with urlopen(f"{server.url}/v/{election}/results/") as answer:
            return text_of(answer.read().decode())

    with server:
        for file in FOLDER.glob("record-*.json"):
            record = stored(file.stem)
            election = record["election"]["id"]
            assert holds(server.api(f"elections/{election}/record/")[1], record), file.name
            assert "About this count" in page(election)
        for name in ("warned", "empty-seat"):
            now = server.api(f"elections/{address(name)}/results/")[1]
            then = stored(f"results-{name}")
            for contest, before in zip(now["contests"], then["contests"], strict=True):
                if before["analysis"]:
                    # The value and its grade come from the stored stability, with today's meaning.
                    sure, old = contest["confidence"], before["analysis"]["confidence"]
                    del old["value"], old["grade"]
                    assert sure["value"] == min(
                        map(sure["chances"].get, contest["seating"]["elected"])
                    )
                    assert round(sum(sure["chances"].values()), 9) == contest["settings"]["seats"]
            assert holds(now, then), name
        assert "each file alone elects A, but together they elect C." in page(address("two-files"))
        assert "3 ballots ranked someone twice" in page(address("repaired"))
        assert "No worker took it up." in page(keys["failed"])

        stuck = f"elections/{address('empty-seat')}/"
        server.api(stuck + "refill/", {}, keys["token"])
        eventually(lambda: server.api(stuck + "record/")[0] == 200)
        audit = audited(server.api(stuck + "record/")[1])
        assert (audit.differences, audit.elected[0]) == ((), ("Chair", ("Birch",)))
