"""Celery tasks. They take ids and delegate."""

from celery import shared_task

import rules
from elections import counting, sealing


@shared_task
def seal(election_id: str) -> None:
    """Seal a closing election's ballots."""
    sealing.seal(election_id)


@shared_task
def count(count_id: int) -> None:
    """Run a queued count."""
    counting.run(count_id)


@shared_task
def warm_up() -> None:
    """Compile the kernels now, so that the first real count need not wait for that."""
    rules.count(rules.Profile.from_rankings("ABC", [["A", "B"], ["B", "C"], ["C", "A"]]))
