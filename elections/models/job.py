"""Background work. The row is the truth; a message only asks a worker to look at it."""

from django.db import models
from django.utils import timezone

from elections.models.election import Contest
from rules.settings import DEFAULT_TIME_LIMIT


class Count(models.Model):
    """One contest counted by every rule, as a job and then as a stored result document."""

    class Purpose(models.TextChoices):
        OFFICIAL = "official"
        LIVE = "live"
        WHAT_IF = "what-if", "What-if"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="counts")
    purpose = models.CharField(max_length=10, choices=Purpose)
    phi = models.CharField("φ", max_length=30, help_text="A number, or “auto”.")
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
    document = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("contest", "purpose", "phi", name="count_once")]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} count of {self.contest}"

    @property
    def unfinished(self) -> bool:
        """Whether it is waiting for a worker or being counted."""
        return self.state in self.UNFINISHED

    @property
    def has_whole_document(self) -> bool:
        """A live count keeps its last document while it runs. Others fill theirs rule by rule."""
        live = self.purpose == self.Purpose.LIVE
        return self.state == self.State.DONE or (live and self.document is not None)


class Lease(models.Model):
    """The right of one process to do a named duty until a time."""

    name = models.CharField(primary_key=True, max_length=30)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
