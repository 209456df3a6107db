"""Showing what is written of candidates."""

from django import template
from django.urls import reverse

from elections import links
from elections.display import markdown
from elections.links import Link
from elections.models import Election

register = template.Library()
register.filter("markdown", markdown.as_html)
register.filter("excerpt", markdown.excerpt)


@register.simple_tag(takes_context=True)
def candidates_link(context: template.Context, election: Election) -> Link:
    """Where to read about an election's candidates."""
    return links.absolute(context["request"], reverse("meet-candidates", args=[election.pk]))
