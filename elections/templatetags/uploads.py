"""What templates ask about an uploaded contest."""

from django import template

from elections.models import BallotBox, Contest

register = template.Library()


@register.filter
def inconsistency(contest: Contest) -> str:
    """How its files alone and together disagree, without loading the ballots."""
    boxes = BallotBox.objects.filter(contest=contest)
    return boxes.values_list("inconsistency", flat=True).first() or ""
