import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import ifaddr
import pytest
from click.testing import CliRunner
from kombu import Connection

from credence import network
from credence.cli import credence
from tests.server import Server, eventually, need


def processes():
    """The parent of every living process."""
    table = subprocess.check_output([need(shutil.which("ps"), "ps"), "-Ao", "pid=,ppid=,stat="])
    rows = map(bytes.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith(b"Z")}


def descendants(pid):
    parents = processes()

    def below(pid):
        children = {child for child, parent in parents.items() if parent == pid}
        return children.union(*map(below, children))

    return below(pid)


def run_an_election(server):
    token = server.run("organiser", "script@example.org", "--api-token")
    election = server.open_election(token, ["Ash", "Birch"])
    server.api(f"elections/{election['id']}/ballots/", {"rankings": [[["Birch"]]]})
    server.api(f"elections/{election['id']}/close/", {}, token)
    assert server.results(election)[0]["results"]["fb1"]["winners"] == ["Birch"]
    return election


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_server_stops_every_worker_and_keeps_the_data(tmp_path, stop):
    with Server(tmp_path, from_nothing=True) as server:
        election = run_an_election(server)
        started = descendants(server.process.pid)
        assert len(started) >= 3
        server.process.send_signal(stop)
        eventually(lambda: not started & set(processes()))
        server.process.wait(120)  # Leaving the block would interrupt it again as it exits.
    assert "Traceback" not in server.output
    for private in ("credence.sqlite3", "secret-key"):
        assert (tmp_path / "data" / private).stat().st_mode & 0o077 == 0
    with Server(tmp_path) as again:
        assert again.results(election)[0]["ballots"] == 1


def test_workers_that_die_are_replaced(tmp_path):
    with Server(tmp_path) as server:
        for pid in descendants(server.process.pid):
            with suppress(ProcessLookupError):  # A pool goes with its worker.
                os.kill(pid, signal.SIGKILL)
        run_an_election(server)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = CliRunner().invoke(credence, ["serve", "--port", str(taken.getsockname()[1])])
    assert done.exit_code == 1
    assert "Address already in use. Choose another" in done.stderr


def test_sharing_picks_the_real_adapters_address(monkeypatch):
    def picked(**adapters):
        listed = [
            SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
            for name, ip in adapters.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
        return network.local_address()

    assert picked(lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.7") == "192.168.1.7"
    assert picked(lo="127.0.0.1", eth0="169.254.3.3") is None


def test_the_folder_queue_delivers_each_message_once_under_load(tmp_path):
    def exchange(sender):
        options = {
            "transport": "credence.broker:Transport",
            "transport_options": {"folder": tmp_path},
        }
        received = []
        with Connection("localhost", **options) as connection:
            queue = connection.SimpleQueue("quick", no_ack=True)
            for n in range(150):
                queue.put([sender, n])
                received.append(tuple(queue.get(timeout=30).payload))
        return received

    with ThreadPoolExecutor(4) as pool:
        received = [message for batch in pool.map(exchange, range(4)) for message in batch]
    assert sorted(received) == [(sender, n) for sender in range(4) for n in range(150)]
