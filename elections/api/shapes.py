"""The shapes of answers. A contest's outcome writes its own JSON, which is only described here."""

from typing import Any, get_args

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from elections.api.fields import AnyField
from elections.models import Count, Election, Mail
from rules.analyses.confidence import GRADES
from rules.documents import plain
from rules.election.selection import Reason

# Named here so that the schema can tell the three kinds of state apart.
COUNT_STATES = Count.State.values
ELECTION_STATES = Election.State.values
MAIL_STATES = Mail.State.values


def _names(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), **options)


def _table(help_text: str) -> s.ListField:
    return s.ListField(child=s.ListField(child=s.IntegerField()), help_text=help_text)


def _by_name(help_text: str) -> s.DictField:
    return s.DictField(child=s.FloatField(allow_null=True), required=False, help_text=help_text)


class RuleResult(s.Serializer[Any]):
    winners = _names(help_text="All who tie; or, if not settled, all who may still win.")
    tied = _names(help_text="Those of the winners who share the last seats.")
    settled = s.BooleanField()
    ranking = _names()
    distance = s.IntegerField(required=False)
    proven = s.BooleanField(required=False, help_text="No order has a smaller distance.")
    lower_bound = s.IntegerField(required=False)
    score = _by_name("Points, or for g the total of defeats.")
    lottery = _by_name("Weights that add up to 1.")
    notes = s.CharField(required=False, help_text="How the result was reached.")
    most = s.IntegerField(required=False, help_text="The most points that anyone could get.")
    place = s.DictField(child=s.IntegerField(), required=False)
    quota = s.IntegerField(required=False)
    rounds = s.ListField(child=s.DictField(), required=False)
    lots = s.CharField(required=False, allow_null=True, help_text="What its lots are known to do.")
    runoff = s.BooleanField(required=False, allow_null=True)
    by_paths = s.BooleanField(required=False, allow_null=True)
    outcomes = s.ListField(
        child=_names(), required=False, help_text="The sets that lots can elect."
    )
    phi = s.FloatField(required=False, help_text="The given value, or the posterior mean.")
    method = s.CharField(required=False)
    error = s.FloatField(required=False, help_text="Bounds every probability's error.")
    probability = _by_name("That the candidate is truly best.")
    risk = _by_name("1 − probability.")
    quality = _by_name("0 is the average, and 1 the usual spread between candidates.")
    low = _by_name("With `high`, the quality's 90% interval.")
    high = _by_name("See `low`.")
    noise = s.FloatField(required=False, help_text="A voter's usual error, in units of quality.")
    same_winners = s.FloatField(required=False, help_text="That just these winners are the best.")
    log_probability = _by_name("Natural logarithm; null is the logarithm of 0.")
    log_risk = _by_name("Natural logarithm; null is the logarithm of 0.")


class Margin(s.Serializer[Any]):
    over = s.CharField()
    under = s.CharField()
    margin = s.IntegerField()


class PropertyWarning(s.Serializer[Any]):
    code = s.CharField()
    rule = s.CharField(allow_null=True)
    message = s.CharField()
    candidates = _names()
    margins = Margin(many=True)
    arguments = s.DictField(allow_null=True, help_text="What else the message is made from.")


class Seating(s.Serializer[Any]):
    elected = _names()
    drawn = _names(help_text="Those of them whom the lot chose.")


class PassedOver(s.Serializer[Any]):
    name = s.CharField()
    reason = s.ChoiceField(get_args(Reason))
    affiliation = s.CharField(allow_blank=True, help_text="The one whose cap was reached.")


class Selection(s.Serializer[Any]):
    restrictions = s.DictField(help_text="The seats to fill, and the room under each cap.")
    settled = s.BooleanField()
    outright = _names(help_text="Those who take a seat whatever the lot.")
    tied = _names(help_text="Those among whom a lot decides.")
    drawn = _names()
    passed_over = PassedOver(many=True)
    none_wins = s.BooleanField(help_text="Whether None of the above keeps a seat vacant.")


def _motion() -> s.Serializer[Any]:
    """A class cannot declare a field named `for`."""
    votes: dict[str, AnyField] = {name: s.IntegerField() for name in ("for", "against", "abstain")}
    return inline_serializer("Motion", votes | {"carried": s.BooleanField()}, allow_null=True)


class ResultDocument(s.Serializer[Any]):
    format = s.IntegerField()
    version = s.CharField()
    source = s.CharField()  # type: ignore[assignment]
    title = s.CharField()
    rule = s.CharField(allow_blank=True, help_text="Its key in `results`. A motion has none.")
    purpose = s.CharField(help_text="`official`, `recount`, or `live` while voting is open.")
    settings = s.DictField()
    candidates = _names()
    ballots = s.IntegerField(help_text="Blank ones included. In a pairwise poll, the answers.")
    blanks = s.IntegerField()
    firsts = s.ListField(child=s.IntegerField(), help_text="Ballots that rank each alone first.")
    wins = _table("wins[a][b]: the ballots with a strictly above b.")
    margins = _table("wins[a][b] − wins[b][a].")
    results = s.DictField(child=RuleResult())
    warnings = PropertyWarning(many=True)
    struck = _names(help_text="Left out of this count: withdrawn, excluded or already seated.")
    unopposed = _names(allow_null=True, help_text="Who is left, if there is a seat for each.")
    by_lot = RuleResult(allow_null=True, help_text="A tied STV or runoff, with its lots drawn.")
    quorate = s.BooleanField()
    seating = Seating(allow_null=True)
    selection = Selection(allow_null=True, help_text="Under None of the above or a cap.")
    motion = _motion()
    votes_needed = s.IntegerField(allow_null=True, help_text="In favour, to carry a motion.")


class Recount(s.Serializer[Any]):
    declined = s.CharField(allow_null=True)
    disqualified = s.CharField(allow_null=True, help_text="One of the two is null.")
    reason = s.CharField(allow_null=True, help_text="For a disqualification.")
    declined_in = s.IntegerField(
        help_text="The contest of that seat. If another, they were freed for an empty seat here."
    )
    passed_over = _names(help_text="Left out, for holding a seat that may not go with this one.")
    result = ResultDocument()


class Confidence(s.Serializer[Any]):
    value = s.FloatField(help_text="The winner's own chance. With several, the least sure one's.")
    grade = s.ChoiceField(list(GRADES))
    probability = s.FloatField(allow_null=True, help_text="A model's figure, for comparison.")
    stability = s.FloatField(help_text="The chance of the very same winners.")
    chances = s.DictField(
        child=s.FloatField(),
        help_text="Each candidate's chance of a seat if many more voters like these were asked. "
        "Under `thurstone` it is the model's probability of deserving one.",
    )
    least_sure = s.CharField(help_text="The winner whose chance is `value`.")
    likelier = _names(help_text="The losers whose chance is above `value`.")
    narrow = s.BooleanField(help_text="Whether the lead is a small share of the ballots.")
    few_ballots = s.BooleanField(help_text="Whether a wide lead is unsure because so few voted.")


class Analysis(s.Serializer[Any]):
    confidence = Confidence(allow_null=True, help_text="The same as the contest's.")
    explanation = s.DictField(help_text="Stability, fit, true places and the curve across φ.")
    comparisons = s.DictField(child=RuleResult(), help_text="Other rules' results.")
    warnings = PropertyWarning(many=True, help_text="The count's, and the analyses' too.")


class ContestResult(ResultDocument):
    elected = _names(allow_null=True, help_text="Who holds the seats now. Null if not decided.")
    vacant = s.IntegerField(allow_null=True, help_text="The seats that nobody holds.")
    passed_over = PassedOver(many=True, help_text="By None of the above or a cap.")
    withdrawn = _names()
    added = _names(help_text="By voters or a chair. Earlier ballots have no opinion on them.")
    ballots_needed = s.IntegerField(help_text="The quorum, or 0.")
    recounts = Recount(many=True)
    confidence = Confidence(
        allow_null=True, help_text="It comes with the winner, or soon after in a large count."
    )
    analysis = Analysis(allow_null=True, help_text="Null until it is done. No winner waits for it.")


class Results(s.Serializer[Any]):
    contests = ContestResult(many=True)


class CountProgress(s.Serializer[Any]):
    state = s.ChoiceField(COUNT_STATES)
    progress = s.FloatField(help_text="From 0 to 1.")
    stage = s.CharField(source="stage_in_words", allow_blank=True)
    document = s.SerializerMethodField(
        help_text="A result document of the rules finished so far, or `{}`."
    )

    def get_document(self, count: Count) -> dict[str, Any]:
        return plain(count.counted) or {}


class Counting(s.Serializer[Any]):
    progress = s.FloatField(help_text="From 0 to 1, over all contests.")
    counts = CountProgress(many=True, help_text="One for each contest, then one for each recount.")


class Problem(s.Serializer[Any]):
    detail = s.CharField()


class Receipt(s.Serializer[Any]):
    tracker = s.CharField(help_text="SHA-256 of the election's id, a colon and the secret.")
    secret = s.CharField()
    detail = s.CharField(required=False, help_text="Says so if it is too late to compare ballots.")


class Listed(s.Serializer[Any]):
    listed = s.BooleanField()


class LogLine(s.Serializer[Any]):
    at = s.DateTimeField()
    by = s.CharField()
    action = s.CharField()
    text = s.CharField()
    facts = s.DictField(help_text="What `verify` holds the record to.")


class Fingerprints(s.Serializer[Any]):
    now = s.CharField(help_text="Of the frozen settings and the log, as `verify` gives it.")
    at_opening = s.CharField(allow_null=True)
    at_publication = s.CharField(allow_null=True)


class Log(s.Serializer[Any]):
    log = LogLine(source="entries", many=True)
    fingerprints = Fingerprints(allow_null=True, help_text="Null for a draft.")


class Message(s.Serializer[Any]):
    kind = s.ChoiceField([kind for kind in Mail.Kind.values if kind != Mail.Kind.LOST_LINK])
    state = s.ChoiceField(MAIL_STATES)
    error = s.CharField(allow_blank=True)


class Named(s.Serializer[Any]):
    id = s.IntegerField()
    name = s.CharField(allow_blank=True)
    email = s.CharField(allow_blank=True)


class Voter(Named):
    has_voted = s.BooleanField()
    mail = Message(many=True)


class RollPage(s.Serializer[Any]):
    voters = Voter(many=True)
    after = s.IntegerField(allow_null=True, help_text="Pass it back for more. Null at the end.")


class VoterCode(Named):
    code = s.CharField(required=False, help_text="Absent for a voter who is mailed one.")


class Codes(s.Serializer[Any]):
    voters = VoterCode(many=True)


class MailFigures(s.Serializer[Any]):
    kind = s.CharField()
    sent = s.IntegerField()
    queued = s.IntegerField()
    failed = s.IntegerField()


class MailPause(s.Serializer[Any]):
    reason = s.CharField()
    since = s.DateTimeField()
    next_try = s.DateTimeField(help_text="`retry-mail/` and `test-mail/` try at once.")


class Mailing(s.Serializer[Any]):
    sends_mail = s.BooleanField(help_text="Whether this server has mail set up.")
    mail = MailFigures(many=True)
    test = Message(allow_null=True, help_text="Your latest test.")
    pause = MailPause(allow_null=True, help_text="Why this server's mail is held back, if it is.")


class ListedVoter(s.Serializer[Any]):
    name = s.CharField()
    email = s.CharField()


class ListPreview(s.Serializer[Any]):
    voters = ListedVoter(
        many=True, help_text="Those who can be added, as `POST voters/` takes them."
    )
    problems = s.ListField(child=s.CharField(), help_text="Why each other row cannot be.")
    notes = s.ListField(child=s.CharField(), help_text="What was assumed or passed over.")
