"""`manage.py worker`: the background half, to go with `manage.py runserver` or any WSGI server."""

import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from credence import secret_key, workers


class Command(BaseCommand):
    help = "Runs the Celery workers that count, and the sweep that restarts lost jobs."

    def handle(self, *args: Any, **options: Any) -> None:
        secret_key.check()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.stdout.write("The workers are running. Press Ctrl-C to stop.")
        self.stdout.flush()
        with suppress(KeyboardInterrupt), workers.running():
            signal.pause()
