"""What the API takes, and what it says of an election."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from elections import casting, counts, drafting, links
from elections.drafting import ContestPlan, Plan
from elections.errors import Refused
from elections.models import Election
from rules import RULES, InputError
from rules.settings import UNRANKED, parse_phi


class Strict(serializers.Serializer[Any]):
    """Refuses a field that it does not know: a misspelt rule must not become the default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            raise serializers.ValidationError({key: ["There is no such field."] for key in unknown})
        return super().to_internal_value(data)


@extend_schema_field(
    {
        "oneOf": [
            {
                "type": "number",
                "minimum": 0,
                "exclusiveMinimum": True,
                "maximum": 1,
                "exclusiveMaximum": True,
            },
            {"type": "string", "enum": ["auto"]},
        ]
    }
)
class PhiField(serializers.Field[Any, Any, Any, Any]):
    def get_attribute(self, instance: Any) -> Any:
        return "auto" if instance.phi is None else instance.phi

    def to_representation(self, value: Any) -> Any:
        return value

    def to_internal_value(self, data: Any) -> float | None:
        try:
            return parse_phi(str(data))
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None


class ContestSerializer(Strict):
    title = serializers.CharField(max_length=drafting.MAX_NAME_LENGTH)
    candidates = serializers.ListField(
        source="names",
        child=serializers.CharField(max_length=drafting.MAX_NAME_LENGTH),
        help_text=f"From 2 to {drafting.MAX_CANDIDATES} different names.",
    )
    rule = serializers.ChoiceField(list(RULES), default=drafting.DEFAULT_RULE)
    phi = PhiField(required=False, allow_null=True, help_text="`auto`, the default, learns it.")
    unranked = serializers.ChoiceField(UNRANKED, default="last")

    def validate_candidates(self, names: list[str]) -> list[str]:
        try:
            return drafting.candidate_names(names)
        except Refused as error:
            raise serializers.ValidationError(str(error)) from None


class ElectionSerializer(Strict):
    id = serializers.CharField(read_only=True)
    title = serializers.CharField(max_length=drafting.MAX_NAME_LENGTH)
    description = serializers.CharField(
        max_length=drafting.MAX_DESCRIPTION_LENGTH, allow_blank=True, default=""
    )
    access = serializers.ChoiceField(
        Election.Access.values,
        default=Election.Access.OPEN.value,
        help_text="`open`: anyone with the link may vote. `upload` is only ever read.",
    )
    live_results = serializers.BooleanField(default=False)
    contests: "serializers.ListSerializer[Any]" = serializers.ListSerializer(
        child=ContestSerializer(), min_length=1, max_length=drafting.MAX_CONTESTS
    )
    state = serializers.ChoiceField(Election.State.values, read_only=True)
    turnout = serializers.IntegerField(read_only=True)
    ballot_url = serializers.SerializerMethodField()
    results_url = serializers.SerializerMethodField()

    def get_ballot_url(self, election: Election) -> str:
        return links.ballot_link(self.context["request"], election).url

    def get_results_url(self, election: Election) -> str:
        return links.results_link(self.context["request"], election).url

    def validate_access(self, access: str) -> str:
        if access == Election.Access.UPLOAD:
            raise serializers.ValidationError("Files are uploaded on the dashboard.")
        return access

    def plan(self) -> Plan:
        data = self.validated_data
        contests = [
            ContestPlan(c["title"], c["names"], c["rule"], c.get("phi"), c["unranked"])
            for c in data["contests"]
        ]
        return Plan(data["title"], contests, data["description"], data["live_results"])


class BallotSerializer(Strict):
    rankings = serializers.ListField(
        child=serializers.ListField(child=serializers.ListField(child=serializers.CharField())),
        max_length=drafting.MAX_CONTESTS,
        help_text="One ranking for each contest. A ranking lists places from best to worst, and a "
        "place lists the names tied there.",
    )
    secret = serializers.RegexField(
        casting.SECRET,
        required=False,
        error_messages={
            "invalid": "Give 22 to 128 random letters, digits, hyphens or underscores."
        },
        help_text="128 random bits or more, in hex or base64url. Make it before sending, and the "
        "request is safe to repeat. Left out, the server makes one.",
    )


class ContinueSerializer(Strict):
    time_limit = serializers.IntegerField(
        min_value=1, max_value=counts.MAX_TIME_LIMIT, help_text="Seconds."
    )


class ReceiptSerializer(serializers.Serializer[casting.Receipt]):
    tracker = serializers.CharField(
        help_text="SHA-256 of the election's id, a colon and the secret."
    )
    secret = serializers.CharField()
