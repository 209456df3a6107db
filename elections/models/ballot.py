"""Ballots, before and after the close. None has a voter, a time, an address or a serial number."""

from collections.abc import Iterable, Mapping
from typing import Self

from django.db import models

from elections.models.election import Contest, Election
from rules.ballots.profile import Ranking
from rules.ballots.traits import Traits
from rules.counts.warnings import Warnings
from rules.documents import parse, plain
from rules.formats import orders
from rules.formats.remarks import Remark


class Ballot(models.Model):
    """One voter's rankings, kept only until the close. `elections.db.loose` reads them."""

    slot = models.CharField(primary_key=True, max_length=64, help_text="A hash of the tracker.")
    election = models.ForeignKey(Election, models.CASCADE, related_name="ballots")
    content = models.BinaryField(default=b"", help_text="The tracker and the ranks, encrypted.")

    def __str__(self) -> str:
        return "A ballot"


class BallotKey(models.Model):
    """Opens an election's ballots. It is made at the opening, and wiped at the close."""

    election = models.OneToOneField(Election, models.CASCADE, primary_key=True, related_name="+")
    key = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "A key to ballots"


class BallotBox(models.Model):
    """A closed contest's ballots, as sorted counts of rankings."""

    contest = models.OneToOneField(Contest, models.CASCADE, primary_key=True, related_name="box")
    counts = models.TextField(help_text="A line such as “5: 1,{2,3}” for each ranking.")
    raters = models.TextField(
        blank=True, help_text="Each judge's own lines, with an empty one between judges. No names."
    )
    source = models.CharField(max_length=255, blank=True, help_text="An uploaded file's name.")
    repairs = models.JSONField(default=list, help_text="What reading that file had to mend.")
    warnings = models.JSONField(default=list, help_text="How several files' results disagree.")
    stored_traits = models.JSONField(null=True, help_text="Read it as `traits`.")

    def __str__(self) -> str:
        return "A ballot box"

    @classmethod
    def of(
        cls,
        contest: Contest,
        counts: Mapping[Ranking, int],
        raters: Iterable[Mapping[Ranking, int]] = (),
    ) -> Self:
        """A box that is not yet saved."""
        traits = Traits.of(counts.items(), len(contest.standing))
        return cls(
            contest=contest,
            counts=orders.write_counts(counts),
            raters=orders.write_raters(raters),
            stored_traits=plain(traits),
        )

    @property
    def traits(self) -> Traits:
        """What the ballots are like. A box that was stored without that is read once, for it."""
        if self.stored_traits is None:
            counts = orders.each_count(self.counts, len(self.contest.names))
            self.stored_traits = plain(Traits.of(counts, len(self.contest.standing)))
            self.save(update_fields=["stored_traits"])
        return parse(Traits, self.stored_traits)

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
