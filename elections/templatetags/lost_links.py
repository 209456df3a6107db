"""Whether a page may offer to mail a lost link."""

from django import template

from elections.mail import lost_links
from elections.models import Election

register = template.Library()


@register.filter
def mails_lost_links(election: Election) -> bool:
    return not lost_links.why_not(election)
