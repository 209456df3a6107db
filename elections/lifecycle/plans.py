"""What an election will be, before it is stored, and what makes such a plan unsound."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from datetime import datetime
from operator import attrgetter
from typing import Any, Self

from elections.errors import Conflict, Refused
from elections.lifecycle import soundness
from elections.lifecycle.about import NOTHING, About
from elections.limits import MAX_CONTESTS, MAX_NAME_LENGTH
from elections.models import Contest, Election
from rules.ballots.names import as_seen
from rules.election.settings import AGAINST, FOR, NONE_OF_THE_ABOVE, ContestSettings
from rules.prose.words import one_line

_BY_NAME = {
    "description": "descriptions",
    "affiliation": "affiliations",
    "link": "links",
    "picture_id": "pictures",
}
"""For each field of an `About`, the field of a `ContestPlan` that has it by name."""


@dataclass(frozen=True)
class ContestPlan(ContestSettings):
    """A contest, with the names of those who stand in it."""

    title: str
    candidates: Sequence[str]
    _: KW_ONLY
    id: int | None = None
    """The primary key of the stored contest that this describes, if that is known."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """By name. A candidate who is not named here keeps the description that is stored."""
    affiliations: Mapping[str, str] = field(default_factory=dict)
    """By name, in the same way."""
    links: Mapping[str, str] = field(default_factory=dict)
    pictures: Mapping[str, str | None] = field(default_factory=dict)
    """The digest of each one's `Picture`."""
    heirs: Mapping[str, str] = field(default_factory=dict)
    """By a name that was taken off the draft, who gets what was said of it."""
    text: str = ""
    takes_suggestions: bool = False

    @classmethod
    def of(cls, contest: Contest) -> Self:
        names = [candidate.name for candidate in contest.nominees]
        chosen = replace(contest.settings, rule="") if contest.rule_is_default else contest.settings
        return cls(
            contest.title,
            names,
            id=contest.pk,
            descriptions=contest.descriptions,
            affiliations={c.name: c.affiliation for c in contest.nominees if c.affiliation},
            links=contest.links,
            pictures={c.name: c.picture_id for c in contest.nominees if c.picture_id},
            text=contest.text,
            takes_suggestions=contest.takes_suggestions,
            **vars(chosen),
        )

    def about(self, name: str, otherwise: About = NOTHING) -> About:
        """What this says of a candidate. Where it is silent, `otherwise` holds."""
        said = {part: getattr(self, plural) for part, plural in _BY_NAME.items()}
        return replace(otherwise, **{part: of[name] for part, of in said.items() if name in of})

    def describing(self, name: str, **changes: Any) -> Self:
        """With some of the fields of a candidate's `About` changed."""
        if name not in self.candidates:
            raise Refused(f"“{name}” is not a candidate in “{self.title}”.", "candidate")
        changed: dict[str, Any] = {
            _BY_NAME[part]: {**getattr(self, _BY_NAME[part]), name: value}
            for part, value in changes.items()
        }
        return replace(self, **changed)

    @property
    def names(self) -> tuple[str, ...]:
        """All that a ballot can name."""
        if self.is_motion:
            return FOR, AGAINST
        return (
            (*self.candidates, NONE_OF_THE_ABOVE) if self.none_of_the_above else (*self.candidates,)
        )


@dataclass(frozen=True)
class Plan:
    """An election. Every field but `contests` is stored under the same name."""

    title: str
    contests: Sequence[ContestPlan]
    description: str = ""
    access: str = Election.Access.OPEN
    live_results: bool = False
    results_for: str = Election.Audience.PUBLIC
    quorum: int | None = None
    quorum_in_percent: bool = False
    time_zone: str = "UTC"
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    reminders: bool = True
    candidates_published: bool = False
    organisation: str = ""
    logo_id: str | None = None
    invitation_message: str = ""
    language: str = "en"

    @classmethod
    def of(cls, election: Election) -> Self:
        contests = [ContestPlan.of(c) for c in election.contests.prefetch_related("candidates")]
        return cls(contests=contests, **{name: getattr(election, name) for name in _DETAILS})

    @property
    def details(self) -> dict[str, Any]:
        """The fields that an election's own row stores."""
        return {name: getattr(self, name) for name in _DETAILS}

    @property
    def judged_as(self) -> str:
        """Its contest's kind, if that is a jury or a pairwise poll."""
        return next((contest.kind for contest in self.contests if contest.is_judged), "")

    def number_of(self, contest_id: int) -> int:
        """A contest's place on the ballot now. It changes when an earlier one is removed."""
        for number, contest in enumerate(self.contests, 1):
            if contest.id == contest_id:
                return number
        raise Conflict("That contest has been removed.")

    def with_contest(self, number: int, contest: ContestPlan) -> Self:
        """With a contest replaced, or added at the end."""
        contests = [*self.contests[: number - 1], contest, *self.contests[number:]]
        return replace(self, contests=contests)

    def with_changed(self, contest_id: int, change: Callable[[ContestPlan], ContestPlan]) -> Self:
        """With one contest changed in its place."""
        number = self.number_of(contest_id)
        return self.with_contest(number, change(self.contests[number - 1]))

    def without_contest(self, gone: int) -> Self:
        """With a contest removed, and the later ones renumbered."""
        contests = [
            replace(contest, excludes=tuple(n - (n > gone) for n in contest.excludes if n != gone))
            for number, contest in enumerate(self.contests, 1)
            if number != gone
        ]
        return replace(self, contests=contests)

    def check(self, inherited: Iterable[ContestPlan] = ()) -> None:
        """Refuse settings that contradict one another.

        A contest may have too few candidates if it is `inherited` so, as a copy is from an election
        in which some withdrew. That only keeps voting from opening.
        """
        field_of = attrgetter("names", "seats", "takes_suggestions")
        unchanged = set(map(field_of, inherited))
        if not 1 <= len(self.contests) <= MAX_CONTESTS:
            raise Refused(f"An election has from 1 to {MAX_CONTESTS} contests.", "contests")
        if self.judged_as and len(self.contests) > 1:
            alone = soundness.KIND_NAMES[self.judged_as]
            raise Refused(f"{alone} cannot share an election with other contests.", "contests")
        for number, contest in enumerate(self.contests, 1):
            more_to_come = contest.takes_suggestions or (
                not contest.is_motion and field_of(contest) in unchanged
            )
            # An election's candidates can be imported from a table, once their contest exists.
            takes_a_table = self.access == Election.Access.ROLL or contest.is_judged
            more_to_come |= takes_a_table and _awaits_a_table(contest)
            soundness.check(contest, contest.candidates, self.access, more_to_come)
            if not all(1 <= earlier < number for earlier in contest.excludes):
                raise Refused(f"“{contest.title}” can exclude only earlier contests.", "excludes")
            if any(self.contests[earlier - 1].is_motion for earlier in contest.excludes):
                raise Refused("A motion has no winners to exclude.", "excludes")
        has_roll = self.access == Election.Access.ROLL
        if self.live_results:
            self._check_live(has_roll)
        if self.quorum_in_percent and not has_roll:
            raise Refused("Without a roll, give the quorum as a number of ballots.", "quorum")
        if self.quorum_in_percent and not 1 <= (self.quorum or 0) <= 100:
            raise Refused("Give a percentage from 1 to 100.", "quorum")
        if self.opens_at and self.closes_at and self.closes_at <= self.opens_at:
            raise Refused("The deadline must come after the opening.", "closes_at")

    def _check_live(self, has_roll: bool) -> None:
        for clash, what in (
            (self.judged_as == "jury", "a jury, whose judges never see the standings"),
            (has_roll, "a roll, whose ballots are secret"),
            (self.results_for != Election.Audience.PUBLIC, "results that are not public"),
            (any(c.excludes for c in self.contests), "a contest that excludes another's winners"),
        ):
            if clash:
                raise Refused(f"Live results cannot go with {what}.", "live_results")


_DETAILS = [each.name for each in fields(Plan) if each.name != "contests"]


def _awaits_a_table(contest: ContestPlan) -> bool:
    return not (contest.candidates or contest.is_motion)


def candidate_names(
    typed: Iterable[str], noun: str = "candidate", is_judged: bool = False
) -> list[str]:
    """Tidy names for a ballot that people fill in, refusing any that voters would confuse."""
    names = [name for name in map(one_line, typed) if as_seen(name)]
    soundness.check_room(len(names), noun, is_judged)
    seen = set()
    for name in names:
        if len(name) > MAX_NAME_LENGTH:
            raise Refused(
                f"“{name[:30]}…” is longer than {MAX_NAME_LENGTH} characters.", "candidates"
            )
        if as_seen(name) in seen:
            raise Refused(f"“{name}” is listed twice. Make the names differ.", "candidates")
        seen.add(as_seen(name))
    return names
