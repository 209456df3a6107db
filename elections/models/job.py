"""Background work. The row is the truth; a message only asks a worker to look at it."""

import json
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from elections.models.election import Contest
from rules.counts.outcome import Document, results_in
from rules.settings import DEFAULT_TIME_LIMIT


class DocumentField(models.TextField):
    """JSON kept as it was written. PostgreSQL's own type would reorder the keys."""

    def from_db_value(self, value: str, *_: object) -> Any:
        return json.loads(value)

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, allow_nan=False)


class Count(models.Model):
    """One contest counted by every rule, as a job and then as a stored result document."""

    class Purpose(models.TextChoices):
        OFFICIAL = "official"
        ANALYSIS = "analysis"
        LIVE = "live"
        RECOUNT = "recount"
        WHAT_IF = "what-if", "What-if"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    BINDING = (Purpose.OFFICIAL, Purpose.RECOUNT)

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="counts")
    purpose = models.CharField(max_length=10, choices=Purpose)
    phi = models.CharField("φ", max_length=30, help_text="A number, or “auto”.")
    declined = models.TextField(blank=True, help_text="Whose seat a recount fills.")
    terms = models.JSONField(help_text="The seats to fill, and who is struck or seated.")
    time_limit = models.FloatField(default=DEFAULT_TIME_LIMIT)
    queue = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Rises with each claim.")
    crashes = models.PositiveSmallIntegerField(default=0)
    resends = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    outdated = models.BooleanField(default=False, help_text="Ballots came after it started.")
    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    document: "models.Field[Document, Document]" = DocumentField(default=dict, blank=True)
    has_whole_document = models.BooleanField(
        default=False, help_text="A first one fills up rule by rule. A whole one stays so."
    )
    elected = models.JSONField(null=True, blank=True, help_text="Null until it is decided.")

    class Meta:
        constraints = [
            models.UniqueConstraint("contest", "purpose", "phi", "declined", name="count_once")
        ]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} count of {self.contest}"

    def get_absolute_url(self) -> str:
        election = self.contest.election_id
        if self.purpose != self.Purpose.WHAT_IF:
            return reverse("results", args=[election])
        return reverse("what-if", args=[election, self.contest.number], query={"phi": self.phi})

    @property
    def unfinished(self) -> bool:
        """Whether it is waiting for a worker or being counted."""
        return self.state in self.UNFINISHED

    @property
    def can_continue(self) -> bool:
        """Whether it has stopped with something left to find out."""
        if self.state == self.State.DONE:
            return not all(result.final for result in results_in(self.document).values())
        return not self.unfinished
