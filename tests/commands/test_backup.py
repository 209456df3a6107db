import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from credence import checksums
from tests.server import Server


def refusal(server, *arguments):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        server.run(*arguments, stderr=subprocess.STDOUT)
    return failure.value.output


def test_a_backup_made_during_voting_restores_whole_and_paused(tmp_path):
    file, contest = tmp_path / "backup", {"title": "Chair", "candidates": ["A", "B"], "rule": "g"}
    with Server(tmp_path / "old") as old:
        token = old.run("organiser", "script@example.org", "--api-token")
        made = old.api(
            "elections/", {"title": "T", "access": "roll", "contests": [contest]}, token
        )[1]
        base, names = f"elections/{made['id']}/", [{"name": str(n)} for n in range(3000)]
        codes = [
            v["code"] for v in old.api(base + "voters/", {"voters": names}, token)[1]["voters"]
        ]
        old.api(base + "open/", {}, token)

        def cast(server):
            return server.api(base + "ballots/", {"rankings": [[["B"]]], "code": codes.pop()})[0]

        answers = [cast(old)]
        with ThreadPoolExecutor(1) as pool:
            backing_up = pool.submit(old.run, "backup", file)
            while not backing_up.done() and codes[2:]:
                answers.append(cast(old))
        assert set(answers) == {201}
        assert "keep it private" in backing_up.result()
        assert "It exists already" in refusal(old, "backup", file)
        assert "restoring overwrites nothing" in refusal(old, "restore", file)
    assert file.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(file)) as backup:
        trackers = backup.execute("SELECT slot FROM elections_ballot").fetchall()
        ((voted,),) = backup.execute("SELECT count(*) FROM elections_voter WHERE has_voted")
    assert (trackers, 1 <= voted == len(trackers)) == (sorted(trackers), True)

    def holds(data):
        (tmp_path / "changed").write_bytes(data)
        return checksums.holds(tmp_path / "changed")

    new = Server(tmp_path / "new")
    (tmp_path / "cut").write_bytes(file.read_bytes()[:-5000])
    assert "is not a whole backup" in refusal(new, "restore", tmp_path / "cut")
    for place in (70, file.stat().st_size // 2, -1):
        changed = bytearray(file.read_bytes())
        changed[place] ^= 1
        assert not holds(changed)
    assert not holds(file.read_bytes()[:-32])
    (tmp_path / "changed").write_bytes(file.read_bytes().replace(b"script@", b"scrapt@"))
    assert "cut short or changed" in refusal(new, "restore", tmp_path / "changed")
    with new:
        assert "Stop it first" in refusal(new, "restore", file)
    assert "was still running" in refusal(new, "restore", file, "--stopped-at=2020-01-01T09:00")
    assert "Paused until script@example.org resumes it: T" in new.run("restore", file)
    assert len(list(tmp_path.glob("new/data/secret-key*"))) == 2
    with new:
        assert cast(new) == 409
        assert new.api(base + "resume/", {"results_seen": False}, token)[1]["turnout"] == voted
        assert cast(new) == 201
        new.api(base + "close/", {}, token)
        assert new.results(made)[0]["ballots"] == voted + 1
        file.write_text(json.dumps(new.api(base + "record/")[1]))
    assert "Verified" in new.run("verify", file)
