"""Candidates' pictures and organisations' logos. They are in the database, so a backup has them."""

from django.db import models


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
        return f"/pictures/{self.digest}/"
