"""Background work. The row is the truth; a message only asks a worker to look at it."""

import json
from dataclasses import asdict
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from elections.models.election import Contest
from rules.analyses.stability import Stability
from rules.budget import Stage
from rules.counts.progress import in_words
from rules.documents import Document, parse, plain
from rules.election.analysis import Analysis
from rules.election.contest import Terms
from rules.election.count import BINDING, ContestCount
from rules.settings import DEFAULT_TIME_LIMIT


class DocumentField(models.TextField):
    """JSON kept as it was written. PostgreSQL's own type would reorder the keys."""

    def from_db_value(self, value: str, *_: object) -> Any:
        return json.loads(value)

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, allow_nan=False)


def stage(code: str, detail: str = "") -> Document:
    """A value for a count's `stage`."""
    return asdict(Stage(code, detail=detail))


def stored(found: ContestCount | Analysis | None, stability: Stability | None) -> Document:
    """A value for a job's `document`. The stability lies beside a count, and is no part of it."""
    beside = {"stability": plain(stability)} if stability else {}
    return (plain(found, sentences=False) or {}) | beside


class Count(models.Model):
    """One count or analysis of a contest: first a job, and then its stored `document`."""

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
    BINDING = BINDING

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="counts")
    purpose = models.CharField(max_length=10, choices=Purpose)
    phi = models.CharField("φ", max_length=30, help_text="A number, or “auto”.")
    declined = models.TextField(blank=True, help_text="Whose seat led to a recount.")
    declined_in = models.PositiveSmallIntegerField(default=0, help_text="That contest's number.")
    disqualified_for = models.TextField(blank=True, help_text="If they did not decline: why.")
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
    stage = models.JSONField(
        null=True, blank=True, help_text="What it is doing, or why it stopped."
    )
    document: "models.Field[Document, Document]" = DocumentField(default=dict, blank=True)
    has_whole_document = models.BooleanField(
        default=False,
        help_text="Whether it has ever finished. Until then, each rule is stored as it ends.",
    )
    elected = models.JSONField(null=True, blank=True, help_text="Null until it is decided.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "contest", "purpose", "phi", "declined", "declined_in", name="count_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} count of {self.contest}"

    def get_absolute_url(self) -> str:
        election = self.contest.election_id
        if self.purpose != self.Purpose.WHAT_IF:
            return reverse("results", args=[election])
        return reverse("what-if", args=[election, self.contest.number], query={"phi": self.phi})

    @cached_property
    def counted(self) -> ContestCount | None:
        """What a count has stored so far."""
        is_count = self.document and self.purpose != self.Purpose.ANALYSIS
        return parse(ContestCount, self.document) if is_count else None

    @cached_property
    def analysis(self) -> Analysis | None:
        """What an analysis has stored."""
        return parse(Analysis, self.document) if "explanation" in self.document else None

    @cached_property
    def stability(self) -> Stability | None:
        """The official rule's, if it was stored with a count or ahead of an analysis."""
        found = self.document.get("stability")
        return parse(Stability, found) if found else None

    @property
    def asked(self) -> Terms:
        """The stored `terms`."""
        return parse(Terms, self.terms)

    @property
    def stage_in_words(self) -> str:
        return in_words(parse(Stage, self.stage)) if self.stage else ""

    @property
    def unfinished(self) -> bool:
        """Whether it is waiting for a worker or being counted."""
        return self.state in self.UNFINISHED

    @property
    def can_continue(self) -> bool:
        """Whether it has stopped with something left to find out."""
        if self.state == self.State.DONE:
            return bool(self.counted and not self.counted.final)
        return not self.unfinished
