import json
import subprocess
import sys
import urllib.request

from tests.commands.test_count import FILE
from tests.commands.test_serve import run_an_election
from tests.server import ROOT, Server


def test_the_wheel_serves_and_counts_outside_the_checkout(tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], check=True, cwd=ROOT)

    python("hatchling", "build", "--target", "wheel", "--directory", tmp_path / "dist")
    (wheel,) = (tmp_path / "dist").iterdir()
    site = tmp_path / "site"
    python("pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    (tmp_path / "trees.soi").write_text(FILE)
    command = [sys.executable, site / "bin" / "credence"]
    with Server(tmp_path, command, cwd=tmp_path, from_nothing=True, PYTHONPATH=str(site)) as server:
        assert json.loads(server.run("count", "trees.soi", "--json", "--rule", "g"))["ballots"] == 4
        assert "Usage: credence" in server.run("--help")
        results = run_an_election(server)["results_url"]
        for language, answer in (("en", "Birch wins."), ("de", "Birch gewinnt.")):
            asking = urllib.request.Request(results, headers={"Accept-Language": language})
            with urllib.request.urlopen(asking) as page:
                assert answer in page.read().decode()
        with urllib.request.urlopen(f"{server.url}/static/js/ballot.js") as script:
            assert script.read() == (ROOT / "static/js/ballot.js").read_bytes()
