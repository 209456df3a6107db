"""What the requests of a jury or a pairwise poll take and give."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from elections.api.bodies import PostedPicture, secret_field
from elections.api.fields import AnyField, Strict, Tidied
from elections.lifecycle import about
from elections.limits import MAX_ENTRIES, MAX_LEAST_LOOKS, MAX_NAME_LENGTH, MAX_NOTE_LENGTH
from rules.prose.words import one_line

_NAME = {"type": "string"}
_NAMES = {"type": "array", "items": _NAME}
_LONGEST_NAME = 5 * MAX_NAME_LENGTH
"""As it is sent, which may be with more spaces or with its accents apart."""


def _tidied(given: object, advice: str) -> list[str]:
    """A name or a list of names, as a list."""
    names: list[Any] = given if isinstance(given, list) else [given]
    if len(names) > MAX_ENTRIES or not all(isinstance(name, str) for name in names):
        raise s.ValidationError(advice)
    return [one_line(name[:_LONGEST_NAME]) for name in names]


@extend_schema_field({"type": "array", "items": {"oneOf": [_NAME, _NAMES]}})
class RankingField(AnyField):
    """Names from best to worst, where a list of names is a tie."""

    def to_internal_value(self, data: object) -> list[list[str]]:
        advice = f"Give a list of up to {MAX_ENTRIES:,} names, best first. A list in it is a tie."
        if not isinstance(data, list) or len(data) > MAX_ENTRIES:
            raise s.ValidationError(advice)
        return [_tidied(place, advice) for place in data]

    def to_representation(self, value: Any) -> list[str | list[str]]:
        return [list(place) if place[1:] else place[0] for place in value]


@extend_schema_field({"oneOf": [{"type": "boolean"}, _NAME, _NAMES]})
class _SkipField(AnyField):
    def to_internal_value(self, data: object) -> bool | list[str]:
        if isinstance(data, bool):
            return data
        return _tidied(data, "Give names in a jury, or true in a pairwise poll.")


def _names(help_text: str, least: int = 0, most: int = MAX_ENTRIES) -> s.ListField:
    return s.ListField(
        child=s.CharField(), required=False, min_length=least, max_length=most, help_text=help_text
    )


class _Sender(Strict):
    code = s.CharField(required=False, max_length=300, help_text="Needed where there is a roll.")
    secret = secret_field(
        required=False,
        help_text="Who is asking, on an open link: 128 random bits or more, in hex or base64url. "
        "If `next/` is asked without one, it makes one.",
    )


class AskNext(_Sender):
    revisit = s.BooleanField(required=False, help_text="A jury: deal skipped entries again.")


class Judgement(_Sender):
    ranking = RankingField(
        required=False,
        help_text="A jury: the judge's whole ranking, best first. A list within it is a tie. An "
        "entry that was ranked before and is left out keeps its place. Pairs: just the two.",
    )
    skip = _SkipField(required=False, help_text="A jury: names. Pairs: true, to skip the `pair`.")
    conflicts = _names("A jury: entries to take out of the ranking, and never deal to this judge.")
    no_conflicts = _names("A jury: entries whose conflict is taken back.")
    notes = s.DictField(
        child=s.CharField(allow_blank=True, max_length=MAX_NOTE_LENGTH),
        required=False,
        help_text="A jury: private notes by name. An empty one is removed.",
    )
    pair = _names("Pairs: the two, with the better first.", 2, 2)
    tie = s.BooleanField(required=False, help_text="Pairs: neither is better.")


class _Described(s.Serializer[Any]):
    description = s.CharField(help_text="In Markdown.")
    affiliation = s.CharField()
    link = s.CharField()
    picture = s.CharField(allow_null=True, help_text="Its address.")


class ShownEntry(_Described):
    name = s.CharField()


class _Progress(s.Serializer[Any]):
    left = s.IntegerField(help_text="How many could still be dealt, with any that is held now.")


class JudgesDesk(_Progress):
    ranking = RankingField(help_text="As it is stored and counted.")
    skipped = s.ListField(child=s.CharField())
    conflicts = s.ListField(child=s.CharField())


class JudgesWork(JudgesDesk):
    notes = s.DictField(child=s.CharField())


class DealtEntry(JudgesDesk, _Described):
    entry = s.CharField(help_text="Its name.")


class _VotersTurn(_Progress):
    secret = s.CharField(required=False, help_text="On an open link. Send it with each request.")
    answered = s.IntegerField(help_text="Pairs, not counting skips. It is 0 after the close.")


class AnsweredPair(_VotersTurn):
    tracker = s.CharField(required=False, help_text="What the record will list for this voter.")


class DealtPair(_VotersTurn):
    pair = s.ListField(child=s.CharField(), help_text="Their names, left and right.")
    options = ShownEntry(many=True, help_text="The same two, in full.")


class NewEntry(PostedPicture):
    name = s.CharField(max_length=MAX_NAME_LENGTH)
    description = Tidied(about.statement, required=False, help_text="In Markdown.")
    affiliation = Tidied(about.affiliation, required=False)
    link = Tidied(about.link, required=False)
    file = s.FileField(required=False, help_text="A picture: a JPEG, PNG, WebP or GIF.")


class Judge(Strict):
    judge = s.IntegerField(min_value=1, max_value=2**62, help_text="Their `id` on the roll.")


class JudgeAndEntry(Judge):
    entry = s.CharField(max_length=_LONGEST_NAME, help_text="Its name.")


class Minimum(Strict):
    looks = s.IntegerField(min_value=1, max_value=MAX_LEAST_LOOKS)


def _figure(help_text: str) -> s.FloatField:
    return s.FloatField(allow_null=True, help_text=f"{help_text} Null until a fit has seen it.")


class EntryStanding(s.Serializer[Any]):
    name = s.CharField()
    chance = _figure("That it is truly among the winners.")
    quality = _figure("Higher is better.")
    low = _figure("The lower end of the quality's 90% interval.")
    high = _figure("The upper end.")
    looks = s.IntegerField()
    needs_look = s.BooleanField()


class StoppingAdvice(s.Serializer[Any]):
    verdict = s.CharField(help_text="`starting`, `continue`, `enough` or `exhausted`.")
    headline = s.CharField()
    details = s.ListField(child=s.CharField())
    expected = s.FloatField(help_text="How many of the leaders are probably true winners.")
    more = s.IntegerField(help_text="A number of further looks.")
    expected_after = s.FloatField(help_text="What `expected` would probably be after those.")
    short = s.IntegerField(help_text="The entries that have fewer looks than the minimum.")


class JudgesProgress(s.Serializer[Any]):
    id = s.IntegerField()
    name = s.CharField()
    email = s.CharField()
    looks = s.IntegerField()
    skipped = s.IntegerField()
    conflicts = s.ListField(child=s.CharField())
    barred = s.ListField(child=s.CharField())
    aside = s.BooleanField()
    agreement = _figure("With the other judges, from 0 to 1.")
    noise = _figure("Higher is less reliable.")


class Standings(s.Serializer[Any]):
    standings = EntryStanding(many=True, help_text="Best first, without the withdrawn.")
    advice = StoppingAdvice(allow_null=True, help_text="Null until the first fit.")
    judges = JudgesProgress(many=True, help_text="A jury's. A pairwise poll lists nobody.")
    fresh = s.BooleanField(help_text="False while the figures are behind the judgements.")
    fitted_at = s.DateTimeField(allow_null=True)
    looks = s.IntegerField(help_text="In all. An answer on a pair is two.")
    least_looks = s.IntegerField(help_text="The minimum for each entry.")
