"""Filters and tags that every template may use."""

from django import template
from django.conf import settings

from rules import RULES, prose

register = template.Library()
register.filter("counted", prose.counted)


@register.filter
def rule_label(rule: str) -> str:
    """A rule's name and symbol, from its id."""
    return RULES[rule].label


@register.filter
def unranked_meaning(unranked: str) -> str:
    """What leaving a candidate unranked means, as a sentence."""
    return prose.UNRANKED_MEANS[unranked]


@register.simple_tag
def command() -> str:
    """What the operator types to run Credence."""
    name: str = settings.COMMAND
    return name
