"""Asking a worker to run a task."""

from celery import current_app
from django.db import transaction

QUICK, LONG, SPARE = NAMES = ("quick", "long", "spare")
"""Each has a worker of its own. A long count holds up nothing small, and analyses and
what-ifs hold up no winner."""


def publish(task: str, *arguments: object, queue: str = QUICK) -> None:
    """Send a task once the transaction commits. If that fails, the sweep sends it later."""

    def send() -> None:
        current_app.tasks[f"elections.tasks.{task}"].apply_async(arguments, queue=queue)

    transaction.on_commit(send, robust=True)
