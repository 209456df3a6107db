"""What the requests under an election take."""

from typing import Any

from rest_framework import serializers as s

from elections.api.fields import AnyField, Strict, TimeField, as_field_error
from elections.api.reading import blamed_on, fields_of, options_in
from elections.db import loose
from elections.files import images
from elections.limits import MAX_CONTESTS, MAX_REASON_LENGTH
from elections.models import Picture
from elections.roll import entries, voters
from elections.roll.lists import ListOptions, VoterList
from rules import limits
from rules.settings import MAX_TIME_LIMIT


def secret_field(**options: object) -> s.RegexField:
    advice = {"invalid": "Give 22 to 128 random letters, digits, hyphens or underscores."}
    return s.RegexField(loose.SECRET, error_messages=advice, **options)  # type: ignore[arg-type]


class NewVoter(Strict):
    name = s.CharField(required=False, allow_blank=True)
    email = s.CharField(required=False, allow_blank=True)


class NewVoters(Strict):
    voters = s.ListField(child=NewVoter(), min_length=1, max_length=entries.MAX_VOTERS)


class PostedPicture(Strict):
    file = s.FileField(help_text="A JPEG, PNG, WebP or GIF.")

    def validate_file(self, file: Any) -> Picture:
        with as_field_error():
            return images.reencoded(file)


class FileOrText(Strict):
    """Give one of `file` and `text`."""

    file = s.FileField(required=False)
    text = s.CharField(required=False, trim_whitespace=False, help_text="A file's content.")

    def content(self, given: dict[str, Any]) -> tuple[str, bytes]:
        """Which of the two fields was given, and what it holds."""
        if ("file" in given) == ("text" in given):
            raise s.ValidationError("Give one of file and text.")
        if "text" in given:
            return "text", given["text"].encode()
        with as_field_error("file"):
            limits.check_file_size(given["file"].size)
        return "file", given["file"].read()


class PostedList(FileOrText):
    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | fields_of(ListOptions)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        field, data = self.content(given)
        with blamed_on(field):
            listed = VoterList(data, options_in(given, ListOptions))
            return {"entries": listed.read(), "notes": [remark.text for remark in listed.remarks]}


class RollQuery(Strict):
    show = s.ChoiceField(list(voters.FILTERS), required=False)
    after = s.IntegerField(
        default=0, min_value=0, max_value=2**62, help_text="From the last page's answer."
    )


class ReplaceCode(Strict):
    show = s.BooleanField(default=False, help_text="Give the code here, even if it can be mailed.")


class Again(Strict):
    again = s.BooleanField(default=False, help_text="Include those whose codes were shown before.")


class Copy(Strict):
    with_roll = s.BooleanField(default=True)


class Restored(Strict):
    results_seen = s.BooleanField(
        default=None,
        allow_null=True,
        help_text="Needed of a paused election that has ballots: whether anyone may have seen its "
        "final results since the backup. If so, those ballots are discarded.",
    )


class Account(Strict):
    email = s.EmailField()


class Deadline(Strict):
    closes_at = TimeField()


class InContest(Strict):
    contest = s.IntegerField(default=1, min_value=1, max_value=MAX_CONTESTS)


class Candidate(InContest):
    candidate = s.CharField()


class Disqualification(Candidate):
    reason = s.CharField(max_length=MAX_REASON_LENGTH, help_text="It appears in the public log.")


class Continue(Strict):
    time_limit = s.IntegerField(min_value=1, max_value=MAX_TIME_LIMIT, help_text="Seconds.")
