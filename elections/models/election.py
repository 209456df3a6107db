"""An election, its contests and their candidates."""

import secrets
from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from elections.models.organiser import Organiser
from elections.models.picture import Picture, picture_url
from rules.documents import field_names, parse
from rules.election import lot
from rules.election.contest import FrozenContest
from rules.election.events import Frozen
from rules.election.record import ballots_needed
from rules.election.settings import ContestSettings
from rules.prose.parlance import OF_A_JURY, USUAL, Parlance
from rules.prose.words import plural

_UNAMBIGUOUS = "23456789abcdefghjkmnpqrstuvwxyz"


def new_election_id() -> str:
    """Short enough to type from a projector, and at 49 bits too long to guess."""
    return "".join(secrets.choice(_UNAMBIGUOUS) for _ in range(10))


class Elections(models.QuerySet["Election"]):
    def run_by(self, organiser: Organiser) -> Self:
        """Those that an organiser owns or was added to."""
        joined = Election.co_organisers.through.objects.filter(organiser=organiser)
        return self.filter(models.Q(owner=organiser) | models.Q(pk__in=joined.values("election")))

    def with_turnout(self) -> Self:
        """Fill in each election's `turnout` in the one query."""
        return self.annotate(turnout=_turnout())

    def with_rolls(self) -> Self:
        """Fill in each election's `roll_size` and `has_addresses` in the one query."""
        size = models.When(access=Election.Access.ROLL, then=_number_of("voters"))
        addressed = _each().filter(voters__email__gt="")
        return self.annotate(roll_size=models.Case(size), has_addresses=models.Exists(addressed))


def _each() -> Elections:
    return Election.objects.filter(pk=models.OuterRef("pk")).order_by()


def _number_of(rows: str) -> models.Subquery:
    """Django's own `Count` would join and group, which takes ten times as long."""
    table: Any = Election._meta.get_field(rows).related_model
    own = table.objects.filter(election=models.OuterRef("pk")).order_by()
    counted = own.values(n=models.Func("election", function="COUNT"))
    return models.Subquery(counted, output_field=models.IntegerField())


def _turnout() -> Coalesce:
    counting = _each().filter(judgements__voter__has_voted=True, judgements__aside=False)
    judges = counting.annotate(n=models.Count("judgements__election")).values("n")
    of_a_jury = models.When(judged_as="jury", then=Coalesce(models.Subquery(judges), 0))
    unsealed = models.Case(of_a_jury, default=_number_of("ballots"))
    return Coalesce("sealed_ballots", unsealed, output_field=models.IntegerField())


class _NotDeleted(models.Manager["Election"]):
    def get_queryset(self) -> models.QuerySet["Election"]:
        return super().get_queryset().filter(deleted=False)


_Existing = _NotDeleted.from_queryset(Elections)


class Election(models.Model):
    """One or more contests that share a ballot. A state is never gone back to."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSING = "closing"
        CLOSED = "closed"

    class Access(models.TextChoices):
        OPEN = "open", "Open link"
        ROLL = "roll", "Voter roll"
        UPLOAD = "upload", "Uploaded file"

    class Audience(models.TextChoices):
        PUBLIC = "public", "Anyone with the link"
        VOTERS = "voters", "Voters only"
        HELD = "held", "Organisers, until they release them"

    id = models.CharField(primary_key=True, max_length=10, default=new_election_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="elections")
    co_organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", blank=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    access = models.CharField(max_length=10, choices=Access, default=Access.OPEN)
    live_results = models.BooleanField(default=False)
    results_for = models.CharField(max_length=10, choices=Audience, default=Audience.PUBLIC)
    quorum = models.PositiveIntegerField(null=True, blank=True)
    quorum_in_percent = models.BooleanField(default=False, help_text="Of the roll, at the close.")
    time_zone = models.CharField(max_length=64, default="UTC")
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    reminders = models.BooleanField(default=True)
    candidates_published = models.BooleanField(
        default=False, help_text="Anyone with the link may read about them before the opening."
    )
    organisation = models.CharField(max_length=200, blank=True)
    logo = models.ForeignKey(Picture, models.PROTECT, null=True, blank=True, related_name="+")
    invitation_message = models.TextField(blank=True)
    language = models.CharField(max_length=10, default="en", help_text="Of the mail to voters.")

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    remind_at = models.DateTimeField(null=True, editable=False)
    released_at = models.DateTimeField(null=True, editable=False)
    published_at = models.DateTimeField(null=True, editable=False)
    erased_at = models.DateTimeField(null=True, editable=False, help_text="Of voters' details.")
    restored_at = models.DateTimeField(null=True, editable=False)
    paused = models.BooleanField(default=False, help_text="Since it was restored from a backup.")
    may_have_closed = models.BooleanField(
        default=False, editable=False, help_text="Its deadline came between backup and restore."
    )
    seed = models.CharField(max_length=64, editable=False, help_text="Secret until the results.")
    sealing_heartbeat = models.DateTimeField(null=True, editable=False)
    sealed_ballots = models.PositiveIntegerField(null=True, editable=False)
    judged_as = models.CharField(
        max_length=10,
        db_default="",
        default="",
        blank=True,
        editable=False,
        help_text="Its only contest's kind, if that is “jury” or “pairs”.",
    )

    deleted = models.BooleanField(
        default=False, editable=False, help_text="It is gone, but for rows that are being cleared."
    )

    objects = _Existing()
    with_deleted = models.Manager["Election"]()
    ballot_key: str | None = None
    """Known only on an election from `elections.db.keyed`."""

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("manage", args=[self.pk])

    @cached_property
    def turnout(self) -> int:
        """The number who have voted or judged. It is one query, since sealing may be under way."""
        if self.sealed_ballots is not None:
            return self.sealed_ballots
        return Election.objects.filter(pk=self.pk).values_list(_turnout(), flat=True).first() or 0

    @property
    def is_poll(self) -> bool:
        """Whether anyone with the link may vote."""
        return self.access == self.Access.OPEN

    @property
    def is_judged(self) -> bool:
        """Whether it is a jury or a pairwise poll."""
        return bool(self.judged_as)

    @property
    def is_jury(self) -> bool:
        return self.judged_as == "jury"

    @property
    def is_pairs(self) -> bool:
        return self.judged_as == "pairs"

    @property
    def noun(self) -> str:
        """The reader's word for what is ranked."""
        if self.is_jury:
            return "entry"
        return "option" if self.is_poll or self.is_pairs else "candidate"

    @property
    def nouns(self) -> str:
        """Its plural."""
        return plural(self.noun)

    @property
    def words(self) -> Parlance:
        """For English sentences that a jury has too."""
        return OF_A_JURY if self.is_jury else USUAL

    @property
    def voter_noun(self) -> str:
        """The reader's word for someone who takes part."""
        return self.words.voter

    @property
    def kind_name(self) -> str:
        """The reader's word for the whole vote."""
        if self.is_jury:
            return "jury"
        return "poll" if self.is_poll or self.is_pairs else "election"

    @property
    def contest_noun(self) -> str:
        """The reader's word for one part of the ballot."""
        return "question" if self.is_poll else "contest"

    @property
    def audience(self) -> str:
        """Who sees the results, in words."""
        if self.results_for == self.Audience.VOTERS:
            return f"{self.words.voters.capitalize()} only"
        return self.get_results_for_display()

    @property
    def has_roll(self) -> bool:
        """Whether only listed voters may vote, each with a code."""
        return self.access == self.Access.ROLL

    @cached_property
    def roll_size(self) -> int | None:
        """The number who may vote, if that is known."""
        return self.voters.count() if self.has_roll else None

    @cached_property
    def has_addresses(self) -> bool:
        """Whether anyone on the roll can be mailed."""
        return self.voters.exclude(email="").exists()

    @property
    def ballots_needed(self) -> int:
        """The quorum as a number of ballots."""
        return ballots_needed(self.quorum, self.quorum_in_percent, self.roll_size)

    @property
    def takes_votes(self) -> bool:
        """The deadline holds even while no worker runs to close the election."""
        return self.state == self.State.OPEN and not (self.is_past_its_deadline or self.paused)

    @property
    def is_past_its_deadline(self) -> bool:
        return self.closes_at is not None and self.closes_at <= timezone.now()

    @property
    def is_under_way(self) -> bool:
        """Whether it takes votes, or may again."""
        return self.takes_votes or self.paused

    @property
    def why_not_voting(self) -> str:
        """The reason, as the start of a sentence."""
        if self.state == self.State.DRAFT:
            return gettext("Voting has not opened yet")
        return gettext("Voting is paused") if self.paused else gettext("Voting has closed")

    @property
    def shows_candidates(self) -> bool:
        """Whether anyone with the link may read about the candidates."""
        return self.candidates_published or self.state != self.State.DRAFT

    @property
    def logo_url(self) -> str:
        return picture_url(self.logo_id)

    @property
    def is_held(self) -> bool:
        """Whether the results are kept to the organisers until they release them."""
        return self.results_for == self.Audience.HELD and not self.released_at

    @property
    def leaves_its_log(self) -> bool:
        """Whether its public log stays if it is deleted."""
        return bool(self.opened_at) and (self.has_roll or self.is_held)

    @property
    def commitment(self) -> str | None:
        """The hash of the lot's seed, public from the opening. An upload never opened."""
        return lot.commitment(self.seed) if self.opened_at else None

    def contests_in_brief(self, **annotations: models.Func) -> list["Contest"]:
        """With their candidates, but not the statements, which can run to many megabytes."""
        candidates = Candidate.objects.defer("description").annotate(**annotations)
        contests = self.contests.defer("spare_descriptions")
        return list(contests.prefetch_related(models.Prefetch("candidates", candidates)))

    @property
    def frozen(self) -> Frozen:
        """What may not change after the opening."""
        contests = self.contests_in_brief()
        own = {name: getattr(self, name) for name in field_names(Frozen) if name != "contests"}
        return Frozen(contests=tuple(c.frozen.as_opened for c in contests), **own)


class Contest(models.Model):
    """One question on the ballot, with how it is counted. Frozen when the election opens."""

    election = models.ForeignKey(Election, models.CASCADE, related_name="contests")
    number = models.PositiveSmallIntegerField(help_text="Its place on the ballot, from 1.")
    title = models.CharField(max_length=200)
    text = models.TextField(blank=True, help_text="In Markdown, such as a motion's wording.")
    takes_suggestions = models.BooleanField(default=False, help_text="While it is a draft.")
    stored_settings = models.JSONField(default=dict, help_text="Read it as `settings`.")
    rule_is_default = models.BooleanField(default=False, help_text="Nobody has chosen the rule.")
    least_looks = models.PositiveSmallIntegerField(
        db_default=1,
        default=1,
        help_text="At each entry, if it is judged. The chair may change it.",
    )
    spare_descriptions = models.JSONField(
        default=dict, help_text="By name, of candidates who were taken off the draft."
    )
    spare_pictures = models.ManyToManyField(
        Picture, related_name="+", help_text="Those that `spare_descriptions` names."
    )

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("election", "number", name="one_contest_a_number")]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def settings(self) -> ContestSettings:
        """How it is counted."""
        return parse(ContestSettings, self.stored_settings)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The candidates' names in their declared order, which rankings index."""
        return tuple(candidate.name for candidate in self.candidates.all())

    @cached_property
    def standing(self) -> list["Candidate"]:
        """The candidates who have not withdrawn."""
        return [candidate for candidate in self.candidates.all() if not candidate.withdrawn]

    @property
    def descriptions(self) -> dict[str, str]:
        """What is said of those who are standing, by name."""
        return {c.name: c.description for c in self.standing if c.description}

    @property
    def links(self) -> dict[str, str]:
        """By name, in the same way."""
        return {c.name: c.link for c in self.standing if c.link}

    @property
    def nominees(self) -> list["Candidate"]:
        """Those standing who could win."""
        return [candidate for candidate in self.standing if candidate.is_nominee]

    @property
    def affiliations(self) -> dict[str, str]:
        """By name, of those who have one."""
        return {c.name: c.affiliation for c in self.candidates.all() if c.affiliation}

    @cached_property
    def frozen(self) -> FrozenContest:
        """The contest as the counting library takes it."""
        return FrozenContest(
            self.number,
            self.title,
            self.names,
            tuple(candidate.name for candidate in self.candidates.all() if candidate.withdrawn),
            text=self.text,
            affiliations=self.affiliations,
            added=tuple(candidate.name for candidate in self.candidates.all() if candidate.added),
            **vars(self.settings),
        )


class Candidate(models.Model):
    """A person or an option that can be ranked."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="candidates")
    index = models.PositiveSmallIntegerField()
    name = models.TextField()
    description = models.TextField(blank=True, help_text="A statement, in Markdown.")
    affiliation = models.CharField(max_length=200, blank=True)
    link = models.TextField(blank=True)
    picture = models.ForeignKey(Picture, models.PROTECT, null=True, blank=True, related_name="+")
    withdrawn = models.BooleanField(default=False)
    added = models.BooleanField(default=False, help_text="By a voter, while voting was open.")

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint("contest", "index", name="one_candidate_an_index")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_nominee(self) -> bool:
        """None of the above is not one, nor are a motion's For and Against."""
        settings = self.contest.settings
        return not (settings.is_motion or settings.is_none_of_the_above(self.name))

    @property
    def has_more(self) -> bool:
        """Whether there is anything to read or see beyond the name and the affiliation."""
        return bool(self.description or self.link or self.picture_id)

    @property
    def picture_url(self) -> str:
        return picture_url(self.picture_id)
