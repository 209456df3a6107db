"""What the requests under an election take."""

from rest_framework import serializers as s

from elections.api.fields import Strict, TimeField
from elections.ballots import casting
from elections.limits import MAX_CONTESTS
from elections.roll import entries, voters
from rules.settings import MAX_TIME_LIMIT


def _secret(**options: object) -> s.RegexField:
    advice = {"invalid": "Give 22 to 128 random letters, digits, hyphens or underscores."}
    return s.RegexField(casting.SECRET, error_messages=advice, **options)  # type: ignore[arg-type]


class Replace(Strict):
    rankings = s.ListField(
        child=s.ListField(child=s.ListField(child=s.CharField())),
        max_length=MAX_CONTESTS,
        help_text="One ranking for each contest. A ranking lists places from best to worst, and a "
        "place lists the names tied there.",
    )
    secret = _secret()


class Cast(Replace):
    secret = _secret(
        required=False,
        help_text="128 random bits or more, in hex or base64url. Make it before sending, and the "
        "request is safe to repeat. Left out, the server makes one.",
    )
    code = s.CharField(required=False, max_length=300, help_text="Needed where there is a roll.")


class NewVoter(Strict):
    name = s.CharField(required=False, allow_blank=True)
    email = s.CharField(required=False, allow_blank=True)


class NewVoters(Strict):
    voters = s.ListField(child=NewVoter(), min_length=1, max_length=entries.MAX_VOTERS)


class RollQuery(Strict):
    show = s.ChoiceField([name for name in voters.FILTERS if name], required=False)
    after = s.IntegerField(
        default=0, min_value=0, max_value=2**62, help_text="From the last page's answer."
    )


class ReplaceCode(Strict):
    show = s.BooleanField(default=False, help_text="Give the code here, even if it can be mailed.")


class Again(Strict):
    again = s.BooleanField(default=False, help_text="Include those whose codes were shown before.")


class Copy(Strict):
    with_roll = s.BooleanField(default=True)


class Account(Strict):
    email = s.EmailField()


class Deadline(Strict):
    closes_at = TimeField()


class Candidate(Strict):
    contest = s.IntegerField(default=1, min_value=1, max_value=MAX_CONTESTS)
    candidate = s.CharField()


class Continue(Strict):
    time_limit = s.IntegerField(min_value=1, max_value=MAX_TIME_LIMIT, help_text="Seconds.")
