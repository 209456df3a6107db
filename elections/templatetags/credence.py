"""Filters and tags that every template may use."""

from collections.abc import Sequence
from datetime import datetime

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString

from elections.display.link_preview import LinkPreview, preview_of
from elections.display.live import on_one_axis, unit_of
from elections.display.panel import number_aside
from elections.jobs import health
from elections.lifecycle.advice import advice
from elections.models import Contest, Count, Election
from elections.serving import routes
from rules import RULES
from rules.ballots.names import as_seen
from rules.prose import numbers, words
from rules.prose.times import stated
from rules.wording import motions, restrictions

register = template.Library()
register.filter("counted", words.counted)
register.filter("shortlisted", words.listed)
register.filter("listed", words.all_of)
register.filter("whole", numbers.whole)
register.filter("threshold", motions.threshold)
register.filter("caps", restrictions.caps)
register.filter("advice", advice)
register.filter("number_aside", number_aside)
register.filter("unit", unit_of)
register.filter("on_one_axis", on_one_axis)


@register.filter
def typeset(text: str) -> SafeString:
    """Escaped text, in which the symbols f_B¹ and f_B² have a real subscript."""
    symbol = r'<span class="symbol">f<sub>B</sub>\1</span>'
    return SafeString(words.subscripted(conditional_escape(text), symbol))


@register.filter
def rule_label(rule: str) -> SafeString:
    """A rule's name and symbol, from its id."""
    return typeset(RULES[rule].label)


@register.filter
def reads_phi(rule: str) -> bool:
    """Whether φ can change whom a rule elects. `rule` is its id, or empty if none is chosen."""
    return rule in RULES and RULES[rule].reads("phi")


@register.filter
def unranked_meaning(unranked: str, noun: str) -> str:
    """What leaving a candidate unranked means, as a sentence."""
    return words.UNRANKED_MEANS[unranked].replace("candidate", noun)


@register.filter
def turnout_of(number: int, election: Election) -> str:
    """So many ballots or, where nobody fills one in, so many people."""
    return words.counted(number, election.voter_noun if election.is_judged else "ballot")


@register.filter
def stated_in(moment: datetime, election: Election) -> str:
    """A time on the election's clocks."""
    return stated(moment, election.time_zone)


@register.filter
def shown_in(moment: datetime, election: Election) -> SafeString:
    """The same, which a script turns to the reader's own clocks."""
    text = stated_in(moment, election)
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@register.filter
def longer_limits(count: Count) -> list[tuple[int, str]]:
    """The time limits that a stopped count may be continued with."""
    limits = {60: "1 minute", 300: "5 minutes", 1800: "30 minutes", 7200: "2 hours"}
    spent = count.time_limit if count.state == Count.State.DONE else 0
    return [(seconds, text) for seconds, text in limits.items() if seconds > spent]


@register.filter
def rivals_in(contest: Contest, contests: Sequence[Contest]) -> list[tuple[Contest, list[str]]]:
    """Each contest whose winners this one excludes, with those who stand in both."""
    own = set(map(as_seen, contest.names))
    others = [contests[number - 1] for number in contest.settings.excludes]
    return [(other, [name for name in other.names if as_seen(name) in own]) for other in others]


@register.simple_tag
def icon(name: str) -> SafeString:
    """A picture from static/icons.svg. It only decorates: the words beside it carry the meaning."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag(takes_context=True)
def link_preview(context: template.Context) -> LinkPreview | None:
    """What a chat app should show of this page, if it is one that people pass on."""
    request, election = context.get("request"), context.get("election")
    if not (request and isinstance(election, Election)):
        return None
    return preview_of(request, election, routes.name(request))


@register.simple_tag
def command() -> str:
    """What the operator types to run Credence."""
    name: str = settings.COMMAND
    return name


@register.simple_tag
def workers_are_alive() -> bool:
    """Whether anything is there to count, send mail and keep the schedule."""
    return all(health.workers().values())
