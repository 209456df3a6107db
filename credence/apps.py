"""Connects Django to Celery."""

from django.apps import AppConfig


class CredenceConfig(AppConfig):
    name = "credence"

    def ready(self) -> None:
        import credence.celery
        import elections.tasks  # noqa: F401

        credence.celery.app.set_default()
