"""Messages to send. Their text is written only as they are sent, since it holds a code."""

from django.conf import settings
from django.db import models

from elections.models.election import Election
from elections.models.roll import Voter

MAX_ERROR_LENGTH = 300


class _SeenByOrganisers(models.Manager["Mail"]):
    def get_queryset(self) -> models.QuerySet["Mail"]:
        return super().get_queryset().exclude(kind=Mail.Kind.LOST_LINK)


class Mail(models.Model):
    """The latest message of one kind to a voter or an organiser.

    One that is sent and has an error was handed over whole, but never confirmed.

    Organisers must not learn who asked for a lost link, so `election.mail` and `voter.mail` leave
    those messages out. `Mail.objects` has them all.
    """

    class Kind(models.TextChoices):
        TEST = "test"
        INVITATION = "invitation"
        NEW_CODE = "new-code", "New code"
        REVOKED = "revoked", "Notice of a new code"
        REMINDER = "reminder"
        RESULTS = "results", "Notice of the results"
        DEADLINE = "deadline", "Notice of a new deadline"
        AFRESH = "afresh", "Invitation to vote again"
        LOST_LINK = "lost-link", "Link that a voter asked for"
        SIGN_IN = "sign-in", "Link for a new password"

    class State(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"
        FAILED = "failed"

    INVITING = (Kind.INVITATION, Kind.NEW_CODE, Kind.AFRESH)
    TELLING = (Kind.REMINDER, Kind.LOST_LINK)
    """Who got a code in one of these tells late voters from early ones, so the close forgets it."""

    election = models.ForeignKey(Election, models.CASCADE, null=True, related_name="mail")
    voter = models.ForeignKey(Voter, models.CASCADE, null=True, related_name="mail")
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    kind = models.CharField(max_length=12, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField()
    error = models.CharField(
        max_length=MAX_ERROR_LENGTH, blank=True, help_text="Why the last attempt failed."
    )
    singled_out = models.BooleanField(
        default=False, help_text="The server refused it, and then took another message."
    )

    times = models.PositiveSmallIntegerField(
        db_default=1, help_text="How often the voter has asked for it, if it is a lost link."
    )

    objects = models.Manager["Mail"]()
    seen_by_organisers = _SeenByOrganisers()

    class Meta:
        default_manager_name = "seen_by_organisers"
        ordering = ["pk"]
        indexes = [models.Index("state", "due", name="mail_due")]
        constraints = [models.UniqueConstraint("voter", "kind", name="one_mail_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()


class MailPause(models.Model):
    """Why no mail goes out for now. It holds only under the settings that it began with."""

    settings_digest = models.CharField(primary_key=True, max_length=64)
    reason = models.CharField(max_length=MAX_ERROR_LENGTH)
    since = models.DateTimeField()
    wait = models.DurationField(help_text="From the last try to the next.")
    next_try = models.DateTimeField()
    suspects = models.JSONField(
        default=list, help_text="The ids of refused messages that may be at fault."
    )
    holds_all = models.BooleanField(default=False, help_text="Or else only the suspects.")

    def __str__(self) -> str:
        return self.reason
