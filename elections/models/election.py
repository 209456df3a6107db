"""An election, its contests and their candidates."""

import secrets
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse

_UNAMBIGUOUS = "23456789abcdefghjkmnpqrstuvwxyz"


def new_election_id() -> str:
    """Short enough to type from a projector, and at 49 bits too long to guess."""
    return "".join(secrets.choice(_UNAMBIGUOUS) for _ in range(10))


class Elections(models.QuerySet["Election"]):
    def with_turnout(self) -> Self:
        """Fill in each election's `turnout` in the one query."""
        loose = Election.objects.filter(pk=models.OuterRef("pk")).order_by()
        counted = loose.annotate(n=models.Count("ballots")).values("n")
        whole = models.IntegerField()
        return self.annotate(turnout=Coalesce("sealed_ballots", counted, output_field=whole))


class Election(models.Model):
    """One or more contests that share a ballot. A state is never gone back to."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSING = "closing"
        CLOSED = "closed"

    class Access(models.TextChoices):
        OPEN = "open", "Open link"
        UPLOAD = "upload", "Uploaded file"

    id = models.CharField(primary_key=True, max_length=10, default=new_election_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="elections")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    access = models.CharField(max_length=10, choices=Access, default=Access.OPEN)
    live_results = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    sealing_heartbeat = models.DateTimeField(null=True, editable=False)
    sealed_ballots = models.PositiveIntegerField(null=True, editable=False)

    objects = Elections.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("manage", args=[self.pk])

    @cached_property
    def turnout(self) -> int:
        """The number of ballots cast."""
        return self.ballots.count() if self.sealed_ballots is None else self.sealed_ballots


class Contest(models.Model):
    """One question on the ballot, with how it is counted. Frozen when the election opens."""

    election = models.ForeignKey(Election, models.CASCADE, related_name="contests")
    number = models.PositiveSmallIntegerField(help_text="Its place on the ballot, from 1.")
    title = models.CharField(max_length=200)
    rule = models.CharField(max_length=30)
    phi = models.FloatField("φ", null=True, blank=True, help_text="Empty if it is learned.")
    unranked = models.CharField(max_length=10)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("election", "number", name="one_contest_a_number")]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The candidates' names in their declared order, which rankings index."""
        return tuple(candidate.name for candidate in self.candidates.all())


class Candidate(models.Model):
    """A person or an option that can be ranked."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="candidates")
    index = models.PositiveSmallIntegerField()
    name = models.TextField()

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint("contest", "index", name="one_candidate_an_index")]

    def __str__(self) -> str:
        return self.name
