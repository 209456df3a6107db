"""Ballots, before and after the close. None has a voter, a time, an address or a serial number."""

from django.db import models

from elections.models.election import Contest, Election
from rules.counts.warnings import Warnings
from rules.documents import parse
from rules.formats.remarks import Remark


class Ballot(models.Model):
    """One voter's rankings, kept only until the close."""

    tracker = models.CharField(primary_key=True, max_length=64)
    election = models.ForeignKey(Election, models.CASCADE, related_name="ballots")
    rankings = models.JSONField(help_text="For each contest, places of candidate indexes.")

    def __str__(self) -> str:
        return "A ballot"


class BallotBox(models.Model):
    """A closed contest's ballots, as sorted counts of rankings."""

    contest = models.OneToOneField(Contest, models.CASCADE, primary_key=True, related_name="box")
    counts = models.TextField(help_text="A line such as “5: 1,{2,3}” for each ranking.")
    # No rule reads these yet. The file is not kept, so they could not be had later.
    raters = models.TextField(
        blank=True, help_text="Each judge's own lines, with an empty one between judges. No names."
    )
    source = models.CharField(max_length=255, blank=True, help_text="An uploaded file's name.")
    repairs = models.JSONField(default=list, help_text="What reading that file had to mend.")
    warnings = models.JSONField(default=list, help_text="How several files' results disagree.")

    def __str__(self) -> str:
        return "A ballot box"

    @property
    def remarks(self) -> tuple[Remark, ...]:
        """The stored `repairs`, each of which words its own `text`."""
        return parse(tuple[Remark, ...], self.repairs)

    @property
    def inconsistency(self) -> Warnings:
        """The stored `warnings`."""
        return parse(Warnings, self.warnings)


class Tracker(models.Model):
    """Shows that a ballot is in a closed election's boxes, and not which it is."""

    tracker = models.CharField(primary_key=True, max_length=64)
    election = models.ForeignKey(Election, models.CASCADE, related_name="trackers")

    def __str__(self) -> str:
        return "A tracker"
