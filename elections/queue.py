"""Asking a worker to run a task."""

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import translation

QUICK, LONG, SPARE = NAMES = ("quick", "long", "spare")
"""The queues, each with processes of its own.

A long count therefore never delays a small task, and analyses and what-ifs never delay the count
that finds the winners.
"""


def publish(task: str, *arguments: object, queue: str = QUICK) -> None:
    """Send a task once the transaction commits. If that fails, the sweep sends it later."""

    def send() -> None:
        # An eager task runs in this thread, and must not store a result in a voter's language.
        with translation.override(settings.LANGUAGE_CODE):
            current_app.tasks[f"elections.tasks.{task}"].apply_async(arguments, queue=queue)

    transaction.on_commit(send, robust=True)
