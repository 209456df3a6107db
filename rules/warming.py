"""Compiling the usual kernels ahead of need: `python -m rules.warming`."""

import hashlib
import os
import random
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import rules
from rules import kernels
from rules.registry import REFERENCE_RULE
from rules.tournaments import urns
from rules.tournaments.games import CYCLES

_PACKAGE = Path(__file__).parent


def compile_all() -> None:
    """Fill numba's cache by counting made-up elections, with the commonest kinds first."""
    kernels.always_compile()
    for size, seats in ((4, 1), (4, 2), (14, 1), (30, 1)):
        names = [str(number) for number in range(size)]
        rankings = [random.Random(seed).sample(names, size) for seed in range(3)]
        profile = rules.Profile.from_rankings(names, [names, *rankings], [2, 1, 1, 1])
        outcome = rules.count(profile, seats=seats, time_limit=1)
        rules.explain(outcome, REFERENCE_RULE, time_limit=2)
        able = [rule.id for rule in rules.RULES.values() if rule.can_fill(seats)]
        outcome = rules.count(profile, able, seats=seats, time_limit=1)
        if seats > 1:
            rules.explain(outcome, "stv", time_limit=2)
    # A pair has kernels of its own.
    rules.count(rules.Profile.from_rankings(3, [[0, 1]]), ["thurstone"], unranked="ignored")
    urns.run(CYCLES["three"].game, "three-draw", 10)


def start_numba() -> None:
    """Load what numba needs for its first kernel: half a second's work that forks can share."""
    kernels.load_numba().core.registry.cpu_target.target_context.refresh()


def is_done() -> bool:
    """Whether the cache has been filled for this code."""
    return _stamp().exists()


def main() -> None:
    """Compile at the lowest priority, unless that has been done."""
    if not is_done():
        os.nice(19)
        compile_all()
        with suppress(OSError):  # numba then has no cache either.
            _stamp().touch()


def _stamp() -> Path:
    """A file whose name changes with whatever makes numba compile again."""
    sources = sorted(_PACKAGE.rglob("*.py"))
    state = sys.version, version("numba"), [(path, path.stat().st_mtime) for path in sources]
    digest = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__", f"warm-{digest}")


if __name__ == "__main__":
    main()
