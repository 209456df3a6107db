"""Things that many tests do."""

import html
import re

from django.utils.html import strip_tags

from elections import casting, lifecycle
from elections.models import Count

NAMES = ("Ash", "Birch", "Cedar")


def vote(election, *lines):
    """vote(election, "3: Ash Birch=Cedar"). Gives the receipts."""
    receipts = []
    for line in lines:
        times, text = line.split(":")
        ranking = [place.split("=") for place in text.split()]
        for _ in range(int(times)):
            receipts.append(casting.cast(election, [ranking], casting.new_secret()))
    return receipts


def close(election, *lines):
    vote(election, *lines)
    lifecycle.close_voting(election)
    election.refresh_from_db()
    return election


def count_of(election, purpose="official"):
    return Count.objects.get(contest__election=election, purpose=purpose)


def words(response):
    """A page's text, as one line."""
    return " ".join(html.unescape(strip_tags(response.text.replace("<", " <"))).split())


def typed_into(response, name):
    """What a re-shown form holds in a field."""
    box = re.search(rf'<textarea name="{name}"[^>]*>\n(.*?)</textarea>', response.text, re.S)
    return html.unescape((box or re.search(rf'name="{name}"[^>]* value="(.*?)"', response.text))[1])
