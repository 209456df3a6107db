"""The Celery app. Its settings are those of Django that start with CELERY_."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")


def configured(new: Celery) -> Celery:
    """An app, with Credence's settings."""
    new.config_from_object("django.conf:settings", namespace="CELERY")
    return new


app = configured(Celery("credence"))
