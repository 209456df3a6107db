"""Connects Django to Celery, and its translations to the counting library."""

from django.apps import AppConfig
from django.utils import translation

from rules.prose import language


class CredenceConfig(AppConfig):
    name = "credence"

    def ready(self) -> None:
        import credence.celery
        import elections.tasks  # noqa: F401

        credence.celery.app.set_default()
        language.translate_with(translation)
