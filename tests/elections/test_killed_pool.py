import os
import signal
import subprocess

from tests.server import Server, eventually


def started_by(pid, command):
    found = subprocess.run(["pgrep", "-P", str(pid), "-f", command], capture_output=True)
    return list(map(int, found.stdout.split()))


def test_a_worker_carries_on_after_its_idle_processes_are_killed(tmp_path):
    with Server(tmp_path) as server:
        token = server.run("organiser", "script@example.org", "--api-token")
        first, second = (server.open_election(token, ["Ash", "Birch"]) for _ in range(2))

        def close(election):
            path = f"elections/{election['id']}/"
            server.api(f"{path}close/", {}, token)
            eventually(lambda: server.api(path, token=token)[1]["state"] == "closed")
            return server.results(election)[0]["ballots"]

        assert close(first) == 0
        (worker,) = started_by(server.process.pid, "credence.worker quick")
        pool = started_by(worker, "spawn_main")
        assert len(pool) == 2
        for pid in pool:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: len(set(started_by(worker, "spawn_main")) - set(pool)) == 2)
        server.api(f"elections/{second['id']}/ballots/", {"rankings": [[["Ash"]]]})
        assert close(second) == 1
