"""Ballots as a request brings them, and what the answer says of them."""

from typing import Any

from rest_framework import serializers as s

from elections.api import shapes
from elections.api.fields import AnyField, PhiField, Strict, as_field_error
from elections.api.reading import Pairs, blamed_on, fields_of, options_in
from elections.api.serializers import ElectionSerializer
from elections.files import exports, uploads
from elections.limits import MAX_NAME_LENGTH
from rules import RULES, Profile, Reading, limits, read_bytes
from rules.counts.run import check_rules
from rules.election.settings import DEFAULT_RULE, JUDGING_RULE
from rules.formats.combining import Combined, Part
from rules.formats.options import ReadOptions
from rules.prose.words import one_line
from rules.registry import DEFAULT_RULES
from rules.settings import UNRANKED, Settings

_MAX_SECONDS = 10.0
_SOURCES = ("file", "text", "rankings")
_WITH_RANKINGS = ["candidates", "counts"]


class PostedBallots(Strict):
    """Give one of `file`, `text` and `rankings`."""

    file = s.ListField(
        child=s.FileField(), required=False, help_text="Several files make one contest."
    )
    text = s.CharField(required=False, trim_whitespace=False, help_text="A file's content.")
    candidates = s.ListField(child=s.CharField(), required=False, max_length=limits.MAX_CANDIDATES)
    rankings = s.ListField(
        child=s.ListField(child=s.ListField(child=s.CharField())),
        required=False,
        help_text="Ballots over the `candidates`: places, best first, each a list of tied names.",
    )
    counts = s.ListField(
        child=s.IntegerField(min_value=0), required=False, help_text="One for each ranking."
    )
    rename = Pairs(required=False, help_text="Another candidate's name merges the two.")
    drop = s.ListField(child=s.CharField(), required=False)
    seats = s.IntegerField(required=False, min_value=1, help_text="The file's own, or 1.")
    unranked = s.ChoiceField(UNRANKED, required=False, help_text="The file's own, or `last`.")
    phi = PhiField(required=False, allow_null=True, help_text="`auto`, the default, learns it.")

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | fields_of(ReadOptions)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        sources = [name for name in _SOURCES if name in given]
        if len(sources) != 1 or given.get("file") == []:
            raise s.ValidationError("Give one of file, text and rankings.")
        for name in _WITH_RANKINGS:
            if name in given and sources != ["rankings"]:
                raise s.ValidationError({name: ["This goes with rankings only."]})
        for name in ("overvote", "skipped"):
            if name in given and sources == ["rankings"]:
                raise s.ValidationError({name: ["This goes with file or text only."]})
        changes = given.get("rename", {}) | dict.fromkeys(given.get("drop", []), "")
        combined = Combined(_parts(given), changes)
        with blamed_on("rename" if "rename" in given else "drop" if changes else sources[0]):
            return given | {
                "combined": combined,
                "reading": combined.reading,
                "seats": combined.seats(given.get("seats")),
                "unranked": combined.unranked(given.get("unranked")),
                "phi": given.get("phi"),
            }


def _parts(given: dict[str, Any]) -> list[Part]:
    if "rankings" in given:
        if "candidates" not in given:
            raise s.ValidationError({"candidates": ["Rankings need a list of candidates."]})
        with blamed_on("rankings"):
            names = [one_line(name) for name in given["candidates"]]
            tidy = [[list(map(one_line, place)) for place in each] for each in given["rankings"]]
            profile = Profile.from_rankings(names, tidy, given.get("counts"))
        return [Part("posted rankings", Reading(profile, "", "", ()))]
    with blamed_on("encoding"):
        options = options_in(given, ReadOptions)
    if "text" in given:
        with blamed_on("text"):
            return [Part("posted text", read_bytes(given["text"].encode(), options))]
    with blamed_on("file"):
        uploads.check_sizes([file.size for file in given["file"]])
    parts = []
    for file in given["file"]:
        with blamed_on("file", f"{file.name}: "):
            parts.append(Part(one_line(file.name), read_bytes(file.read(), options)))
    return parts


class Import(PostedBallots):
    title = s.CharField(max_length=MAX_NAME_LENGTH, required=False)
    rule = s.ChoiceField(
        list(RULES),
        required=False,
        help_text=f"`{DEFAULT_RULE}`, or `{JUDGING_RULE}` for a pairwise log or a judging sheet.",
    )
    preview = s.BooleanField(default=False, help_text="Say what was read, and store nothing.")


class CountRequest(PostedBallots):
    rules = s.ListField(
        child=s.CharField(),
        required=False,
        allow_empty=False,
        help_text=f"Rules' ids. By default {', '.join(DEFAULT_RULES)}; and first {JUDGING_RULE}, "
        "for a pairwise log or a judging sheet.",
    )
    time_limit = s.FloatField(default=5.0, min_value=0.01, max_value=_MAX_SECONDS)

    def validate_rules(self, rules: list[str]) -> list[str]:
        with as_field_error():
            check_rules(rules, Settings())
        return rules


class WhichFile(s.Serializer[Any]):
    file = s.ChoiceField(exports.ALL_NAMES)
    contest = s.IntegerField(default=1, min_value=1, help_text="Its number, from 1.")
    phi = s.CharField(required=False, help_text="That of a stored what-if, for its results.")


class FileRead(s.Serializer[Any]):
    name = s.CharField()
    format = s.CharField()
    ballots = s.IntegerField()
    mapping = s.DictField(help_text="For a table, the options that read it as it was read.")


class Report(s.Serializer[Any]):
    files = FileRead(many=True)
    candidates = s.ListField(child=s.CharField())
    ballots = s.IntegerField()
    blanks = s.IntegerField()
    raters = s.IntegerField(help_text="The judges or raters, where a table tells them apart.")
    seats = s.IntegerField()
    unranked = s.CharField()
    repairs = s.ListField(child=s.CharField())
    notes = s.ListField(child=s.CharField())
    inconsistency = s.CharField(help_text="Empty unless files alone and together disagree.")


class Imported(ElectionSerializer):
    read = Report()


class Counted(s.Serializer[Any]):
    """A result document, as `credence count --json` prints it. These are its main fields."""

    candidates = s.ListField(child=s.CharField())
    ballots = s.IntegerField()
    results = s.DictField(child=shapes.RuleResult())
    warnings = shapes.PropertyWarning(many=True)
    repairs = s.ListField(child=s.CharField())
    notes = s.ListField(child=s.CharField())
