"""What a jury or a pairwise poll stores beside its contest. Entries are named by their `index`.

A pairwise poll's answers are in each voter's `Ballot`, as `elections.db.comparisons` describes.
Times that every step reads are seconds since 1970, which plain SQL takes alike on both databases.
"""

from django.db import models

from elections.models.election import Candidate, Election
from elections.models.job import DocumentField
from elections.models.roll import Voter


class Judgement(models.Model):
    """One judge's work. `elections.db.judgements` reads and writes it."""

    voter = models.OneToOneField(Voter, models.CASCADE, primary_key=True, related_name="+")
    election = models.ForeignKey(Election, models.CASCADE, related_name="judgements")
    aside = models.BooleanField(default=False, help_text="The chair does not count it.")
    holding = models.PositiveSmallIntegerField(null=True, help_text="The entry that was dealt.")
    dealt_at = models.FloatField(default=0)
    work = models.TextField(help_text="The ranking, skips and conflicts, in JSON.")

    class Meta:
        indexes = [models.Index("election", "dealt_at", name="dealt_lately")]

    def __str__(self) -> str:
        return "A judgement"


class Note(models.Model):
    """What a judge wrote about an entry. Nobody else is shown it."""

    voter = models.ForeignKey(Voter, models.CASCADE, related_name="+")
    entry = models.PositiveSmallIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("voter", "entry", name="one_note_an_entry")]

    def __str__(self) -> str:
        return "A note"


class Bar(models.Model):
    """Keeps a judge from an entry. It can be set in a draft, where indexes still change."""

    voter = models.ForeignKey(Voter, models.CASCADE, related_name="+")
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("voter", "candidate", name="one_bar_an_entry")]

    def __str__(self) -> str:
        return "A bar"


class Newcomer(models.Model):
    """Stands in for the `Ballot` of someone who has been shown a pair, and has answered none.

    A poll has only so many places, and a later newcomer may take an earlier one's.
    """

    election = models.ForeignKey(Election, models.CASCADE, related_name="newcomers")
    place = models.PositiveSmallIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("election", "place", name="one_newcomer_a_place")]

    def __str__(self) -> str:
        return "A newcomer"


class Acknowledgement(models.Model):
    """By which an answer on a pair is known, if it is sent again in the day after the close."""

    digest = models.CharField(primary_key=True, max_length=64, help_text="Keyed by its sender.")
    election = models.ForeignKey(Election, models.CASCADE, related_name="acknowledgements")

    def __str__(self) -> str:
        return "An acknowledgement"


class Board(models.Model):
    """The running totals from which entries are dealt. It is made at the opening."""

    election = models.OneToOneField(Election, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises with what a fit reads.")
    edition = models.CharField(max_length=32, help_text="Made anew when the entries change.")
    looks = models.BinaryField(help_text="A 32-bit number for each entry.")

    def __str__(self) -> str:
        return "A board"


class Fit(models.Model):
    """The job that keeps a board's standings up to date, with what it last found."""

    class State(models.TextChoices):
        IDLE = "idle"
        QUEUED = "queued"
        RUNNING = "running"

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="fit")
    state = models.CharField(max_length=10, choices=State, default=State.IDLE)
    attempt = models.PositiveIntegerField(default=0, help_text="Rises with each claim.")
    setbacks = models.PositiveSmallIntegerField(default=0, help_text="Since it last finished.")
    heartbeat = models.FloatField(default=0)
    fitted_at = models.DateTimeField(null=True)
    rests_until = models.FloatField(default=0)
    revision = models.PositiveBigIntegerField(default=0, help_text="The board's, that it read.")
    keenest = models.PositiveIntegerField(default=0, help_text="The most ballots from one rater.")
    edition = models.CharField(max_length=32, blank=True, help_text="Made anew with each guide.")
    # The long fields come last, so that SQLite need not read past them.
    judges = models.JSONField(default=list, help_text="The voters whom the assessment is about.")
    assessment = DocumentField(default=dict)
    guide = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return "A fit"
