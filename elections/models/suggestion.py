"""Names that people put forward for a draft."""

from functools import cached_property
from typing import Self

from django.db import models

from elections.models.election import Candidate, Contest


class Suggestions(models.QuerySet["Suggestion"]):
    def waiting(self) -> Self:
        return self.filter(candidate=None, declined=False)

    def on_the_ballot(self) -> Self:
        return self.exclude(candidate=None)

    def declined(self) -> Self:
        return self.filter(declined=True)

    def in_full(self) -> Self:
        """With all that is shown of them, in two queries."""
        named = self.select_related("candidate").defer("candidate__description")
        return named.prefetch_related("proposals")


class Suggestion(models.Model):
    """A suggested option or a nomination, and what the organisers made of it.

    If its candidate is taken off the draft, it waits again.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        MERGED = "merged"
        DECLINED = "declined"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="suggestions")
    name = models.TextField(help_text="As it was first spelt.")
    candidate = models.ForeignKey(
        Candidate, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    merged = models.BooleanField(default=False, help_text="Its candidate was there before it.")
    declined = models.BooleanField(default=False)

    objects = Suggestions.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def state(self) -> State:
        if self.candidate_id:
            return self.State.MERGED if self.merged else self.State.ACCEPTED
        return self.State.DECLINED if self.declined else self.State.WAITING

    @cached_property
    def proposers(self) -> list[str]:
        """Those who gave their names, each once."""
        return list(dict.fromkeys(p.proposer for p in self.proposals.all() if p.proposer))

    def statement(self, seen: int | None = None) -> str:
        """The first words that came with it. `seen` is the last proposal that may give them."""
        known = (p for p in self.proposals.all() if seen is None or p.pk <= seen)
        return next((proposal.words for proposal in known if proposal.words), "")


class Proposal(models.Model):
    """One time that a name was put forward. Only organisers see it."""

    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="proposals")
    words = models.TextField(blank=True)
    proposer = models.TextField(blank=True)
    mark = models.CharField(max_length=64, blank=True, help_text="By which a resend is known.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Proposal {self.pk}"
