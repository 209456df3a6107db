"""What lets a request that arrives twice act once."""

from django.db import models
from django.utils import timezone


class Answer(models.Model):
    """The answer to an organiser's POST. Only that same request can find it, or open it."""

    key = models.CharField(
        primary_key=True, max_length=64, help_text="Of the form as it was shown."
    )
    digest = models.CharField(max_length=64, help_text="Of what was filled in.")
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    content = models.BinaryField(
        null=True, help_text="Encrypted. Null while the request runs, and empty once it is old."
    )

    def __str__(self) -> str:
        return "An answer"
