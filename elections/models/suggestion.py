"""Names that people put forward for a draft."""

from django.db import models

from elections.models.election import Contest


class Suggestion(models.Model):
    """A suggested option or a nomination, and what the organiser made of it."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="suggestions")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name
