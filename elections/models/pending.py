"""What waits between a preview and its confirmation."""

import uuid

from django.conf import settings
from django.db import models

from elections.models.election import Election


class Pending(models.Model):
    """Input too large to pass through a form again. It is deleted on use, or within the hour."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    election = models.ForeignKey(Election, models.CASCADE, null=True, related_name="pending")
    created_at = models.DateTimeField(auto_now_add=True)
    content = models.JSONField()

    def __str__(self) -> str:
        return "A preview"
