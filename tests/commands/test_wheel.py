import json
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.commands.test_count import FILE
from tests.commands.test_serve import run_an_election
from tests.server import ROOT, Server

CONTENTS = {
    "": ["credence/**/*.py", "elections/**/*.py", "rules/**/*.py", "elections/locale/**/*.[mp]o"],
    "credence/": ["templates/**/*", "static/**/*"],
}
"""The checkout's files, by the folder that they go under."""


def lend_kernels(site, cache):
    """numba files kernels under their source's path, and takes one only if the source is alike."""
    from numba.core.caching import UserProvidedCacheLocator

    place = UserProvidedCacheLocator.get_suitable_cache_subpath
    for package in site.glob("rules/**/__init__.py"):
        compiled = Path(os.environ["NUMBA_CACHE_DIR"], place(ROOT / package.relative_to(site)))
        if compiled.exists():
            half_written = shutil.ignore_patterns("*.tmp.*")
            shutil.copytree(compiled, cache / place(package), ignore=half_written)


def python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True, cwd=ROOT)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("hatchling", "build", "--target", "wheel", "--directory", folder)
    (built,) = folder.iterdir()
    return built


def test_the_wheel_holds_the_code_pages_and_translations_and_nothing_else(wheel):
    wanted = {
        f"{place}{file.relative_to(ROOT).as_posix()}"
        for place, patterns in CONTENTS.items()
        for pattern in patterns
        for file in ROOT.glob(pattern)
        if file.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
    assert "elections/locale/fr/LC_MESSAGES/django.mo" in wanted


def test_the_wheel_serves_and_counts_outside_the_checkout(wheel, tmp_path):
    site = tmp_path / "site"
    python("pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    (tmp_path / "trees.soi").write_text(FILE)
    command = [sys.executable, site / "bin" / "credence"]
    lend_kernels(site, tmp_path / "kernels")
    own = {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    with Server(tmp_path, command, cwd=tmp_path, from_nothing=True, **own) as server:
        assert json.loads(server.run("count", "trees.soi", "--json", "--rule", "g"))["ballots"] == 4
        assert "Usage: credence" in server.run("--help")
        results = run_an_election(server)["results_url"]
        for language, answer in (("en", "Birch wins."), ("de", "Birch gewinnt.")):
            asking = urllib.request.Request(results, headers={"Accept-Language": language})
            with urllib.request.urlopen(asking) as page:
                assert answer in page.read().decode()
        with urllib.request.urlopen(f"{server.url}/static/js/ballot.js") as script:
            assert script.read() == (ROOT / "static/js/ballot.js").read_bytes()
