"""What waits between a preview and its confirmation."""

import uuid

from django.conf import settings
from django.db import models

from elections.models.election import Election


class Pending(models.Model):
    """A preview. It is deleted on use, or within the hour, and only the browser has its secret."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    election = models.ForeignKey(Election, models.CASCADE, null=True, related_name="pending")
    created_at = models.DateTimeField(auto_now_add=True)
    choices = models.BinaryField(default=b"", help_text="How to read and count, encrypted.")

    def __str__(self) -> str:
        return "A preview"


class PendingFile(models.Model):
    """One file of a preview. It stands apart so that a change of choices does not rewrite it."""

    pending = models.ForeignKey(Pending, models.CASCADE, related_name="files")
    size = models.PositiveIntegerField(default=0, help_text="In bytes, as it came.")
    content = models.BinaryField(help_text="Compressed, and then encrypted.")

    def __str__(self) -> str:
        return "A file in a preview"
