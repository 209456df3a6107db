"""Candidates' pictures and organisations' logos. They are in the database, so a backup has them."""

from django.db import models
from django.urls import reverse


class Picture(models.Model):
    """One that Credence has encoded itself. It never changes, so copies of an election share it."""

    digest = models.CharField(primary_key=True, max_length=64, help_text="The SHA-256 of `data`.")
    data = models.BinaryField()
    content_type = models.CharField(max_length=20)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return "A picture"

    def get_absolute_url(self) -> str:
        return picture_url(self.digest)


def picture_url(digest: str | None) -> str:
    """Where a picture is served, found without loading it. Empty if there is none."""
    return reverse("picture", args=[digest]) if digest else ""
