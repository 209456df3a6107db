"""The public log."""

from django.conf import settings
from django.db import models

from elections.models.election import Election
from rules.documents import parse
from rules.election.events import EVENTS


class LogEntry(models.Model):
    """Something that an organiser did, or that Credence did on schedule. It names no voter."""

    election = models.ForeignKey(Election, models.CASCADE, related_name="log")
    at = models.DateTimeField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=20)
    text = models.TextField(blank=True, help_text="Only where release 0.1.0 wrote the entry.")
    facts = models.JSONField(default=dict, help_text="The fields of the action's event.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text or parse(EVENTS[self.action], self.facts).say()


class DeletedElection(models.Model):
    """All that is left of a binding election: its log, as anyone with the link could read it."""

    id = models.CharField(primary_key=True, max_length=10)
    title = models.CharField(max_length=200)
    time_zone = models.CharField(max_length=64)
    entries = models.JSONField()
    fingerprints = models.JSONField()

    def __str__(self) -> str:
        return self.title
