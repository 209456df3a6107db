"""Who may vote. Nothing here holds a time of voting, or points to a ballot."""

from django.db import models

from elections.models.election import Election


class Voter(models.Model):
    """An entry on a roll."""

    election = models.ForeignKey(Election, models.CASCADE, related_name="voters")
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    key = models.TextField(help_text="What makes two entries one voter.")
    # An index on this would lay its entries out in the order of voting.
    has_voted = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("election", "key", name="one_entry_a_voter")]

    def __str__(self) -> str:
        return self.name or self.email


class Code(models.Model):
    """The keyed hash of a code. It allows a first cast, and never shows or changes a ballot."""

    digest = models.CharField(primary_key=True, max_length=64)
    voter = models.ForeignKey(Voter, models.CASCADE, related_name="codes")
    given_by = models.CharField(max_length=12, help_text="A kind of mail, or “organiser”.")

    def __str__(self) -> str:
        return "A code"


class DetachedCode(models.Model):
    """A reminder's code after the close. It is no longer anyone's, and still opens the results."""

    digest = models.CharField(primary_key=True, max_length=64)
    election = models.ForeignKey(Election, models.CASCADE, related_name="detached_codes")

    def __str__(self) -> str:
        return "A detached code"
