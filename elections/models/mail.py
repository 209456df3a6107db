"""Messages to send. Their text is written only as they are sent, since it holds a code."""

from django.conf import settings
from django.db import models

from elections.models.election import Election
from elections.models.roll import Voter


class Mail(models.Model):
    """The latest message of one kind to a voter, or a test to an organiser."""

    class Kind(models.TextChoices):
        TEST = "test"
        INVITATION = "invitation"
        NEW_CODE = "new-code", "New code"
        REVOKED = "revoked", "Notice of a new code"
        REMINDER = "reminder"
        RESULTS = "results", "Notice of the results"

    class State(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"
        FAILED = "failed"

    INVITING = (Kind.INVITATION, Kind.NEW_CODE)

    election = models.ForeignKey(Election, models.CASCADE, related_name="mail")
    voter = models.ForeignKey(Voter, models.CASCADE, null=True, related_name="mail")
    tester = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    kind = models.CharField(max_length=12, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField()
    error = models.CharField(max_length=300, blank=True, help_text="Why the last attempt failed.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index("state", "due", name="mail_due")]
        constraints = [models.UniqueConstraint("voter", "kind", name="one_mail_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()
