"""The pins, and what `./run` says when they cannot be installed."""

import runpy
import sys

import pytest
from packaging.requirements import Requirement

from tests.server import ROOT

STEP = runpy.run_path(ROOT / "run")["step"]
MISSING = (
    "ERROR: Could not find a version that satisfies the requirement numba==9 (from versions: {})\n"
    "ERROR: No matching distribution found for numba==9"
)
RETRY = "WARNING: Retrying (Retry(total={}, connect=None)) after connection broken by '{}'\n"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (MISSING.format("0.62.1"), "has no build of numba==9 for Python 3."),
        (MISSING.format("none"), "has no build of numba==9"),
        (RETRY.format(4, "ReadTimeoutError") + MISSING.format("0.62.1"), "has no build"),
        (RETRY.format(0, "NewConnectionError") + MISSING.format("none"), "Check the network"),
        (RETRY.format(0, "CERTIFICATE_VERIFY_FAILED") + MISSING.format("none"), "certificate"),
        ("ERROR: [Errno 28] No space left on device", "The disk is full"),
        ("Error: [Errno 13] Permission denied: '/srv/.venv'", "may not write"),
        ("It was not created because ensurepip is not available.", "install python3-venv"),
        ("ERROR: ResolutionImpossible", "The lines above say why"),
    ],
)
def test_a_failed_install_names_its_cause(capsys, output, cause):
    with pytest.raises(SystemExit, match=cause) as stop:
        STEP([sys.executable, "-S", "-c", f"raise SystemExit({output!r})"], "It failed.")
    assert ("network connection" in str(stop.value)) == (cause == "Check the network")
    assert output in capsys.readouterr().err


@pytest.mark.parametrize("python", ["3.11.9", "3.13.0"])
def test_intel_macs_get_the_last_releases_that_have_wheels_for_them(python):
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64", "python_full_version": python}
    pins = map(Requirement, (ROOT / "requirements.txt").read_text().splitlines()[1:])
    chosen = [pin for pin in pins if not pin.marker or pin.marker.evaluate(mac)]
    versions = {pin.name: str(pin.specifier) for pin in chosen}
    assert len(versions) == len(chosen)
    last = {"numba": "0.62.", "llvmlite": "0.45.", "numpy": "2.3.", "cryptography": "48."}
    for name, series in last.items():
        assert versions[name].startswith(f"=={series}")
