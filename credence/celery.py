"""The Celery app. Its settings are those of Django that start with CELERY_."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")


def configured(new: Celery) -> Celery:
    """An app, with Credence's settings."""
    new.config_from_object("django.conf:settings", namespace="CELERY")
    return new


app = configured(Celery("credence"))


def load() -> None:
    """Do what Celery leaves until its first task, so that no fork need. It connects to nothing."""
    app.finalize()
    app.connection_for_write().get_transport_cls()
