"""The public log."""

from django.conf import settings
from django.db import models

from elections.models.election import Election


class LogEntry(models.Model):
    """Something that an organiser did, or that Credence did on schedule. It names no voter."""

    election = models.ForeignKey(Election, models.CASCADE, related_name="log")
    at = models.DateTimeField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=20)
    text = models.TextField()
    facts = models.JSONField(default=dict, help_text="What `verify` checks a record against.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
