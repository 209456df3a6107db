"""The Celery app. Its settings are those of Django that start with CELERY_."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")

app = Celery("credence")
app.config_from_object("django.conf:settings", namespace="CELERY")


def _leave_logging_to_django(**_: Any) -> None:
    """Celery sets up logging of its own unless something receives this signal."""


signals.setup_logging.connect(_leave_logging_to_django)
