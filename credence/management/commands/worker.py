"""`manage.py worker`: the background half, to go with `manage.py runserver` or any WSGI server."""

import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from credence import workers


class Command(BaseCommand):
    help = "Runs the Celery workers that count, and the sweep that restarts lost jobs."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("The workers are running. Press Ctrl-C to stop.")
        with suppress(KeyboardInterrupt), workers.running():
            signal.pause()
