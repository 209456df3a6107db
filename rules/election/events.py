"""What the public log can say. An event is stored as its `action` and its fields, the facts.

Release 0.1.0 stored each sentence and few facts. `released` names those that it stored, and the
rest have defaults so that its entries can be read.
"""

from dataclasses import dataclass
from typing import ClassVar

from rules.documents import Moment
from rules.election.contest import FrozenContest
from rules.prose.parlance import USUAL, Parlance
from rules.prose.times import stated
from rules.prose.words import all_of, counted


@dataclass(frozen=True, kw_only=True)
class Event:
    action: ClassVar[str]
    text: ClassVar[str]
    """The sentence, for an event that needs no more than its facts put in."""
    released: ClassVar[tuple[str, ...] | None] = None
    """None if release 0.1.0 stored every fact, or had no such event."""
    tells_result: ClassVar[bool] = False
    """Whether only those who may see the results may read it."""

    def say(self, words: Parlance = USUAL) -> str:
        """The record and the API have the usual `words`. Only a page has a jury's."""
        return self.text.format(words=words, **vars(self))


# Preparing, and the roll.


class Created(Event):
    action, text = "created", "Created the {words.election}."


class AddedOrganiser(Event):
    action, text = "added-organiser", "Added a co-organiser."


class RemovedOrganiser(Event):
    action, text = "removed-organiser", "Removed a co-organiser."


@dataclass(frozen=True, kw_only=True)
class AddedVoters(Event):
    action = "added-voters"
    voters: int

    def say(self, words: Parlance = USUAL) -> str:
        return f"Added {counted(self.voters, words.voter)} to the roll."


@dataclass(frozen=True, kw_only=True)
class RemovedVoters(Event):
    """`voters` is the change in the roll, and so is below 0."""

    action, released = "removed-voters", ("voters",)
    voters: int
    whole_roll: bool = False

    def say(self, words: Parlance = USUAL) -> str:
        voters = counted(-self.voters, words.voter)
        if self.whole_roll:
            return f"Removed {voters}: the whole roll."
        return f"Removed {voters}, who had not {words.voted}, from the roll."


@dataclass(frozen=True, kw_only=True)
class ShownCodes(Event):
    action, released = "shown-codes", ()
    codes: int = 0

    def say(self, words: Parlance = USUAL) -> str:
        return f"Was shown {counted(self.codes, f'{words.voting} code')}."


class ReplacedCode(Event):
    action, text = (
        "replaced-code",
        "Replaced the code of 1 {words.voter}, who had not {words.voted}.",
    )


@dataclass(frozen=True, kw_only=True)
class RetriedMail(Event):
    action, released = "retried-mail", ()
    messages: int = 0

    def say(self, words: Parlance = USUAL) -> str:
        return f"Tried {counted(self.messages, 'message')} again."


@dataclass(frozen=True, kw_only=True)
class Reminded(Event):
    action, released = "reminded", ()
    voters: int = 0

    def say(self, words: Parlance = USUAL) -> str:
        voters = counted(self.voters, words.voter)
        return f"Queued a reminder to {voters} who had not {words.voted}."


class Erased(Event):
    action, text = "erased", "Deleted the {words.voters}' names and addresses."


# Voting.


@dataclass(frozen=True, kw_only=True)
class Frozen(Event):
    """What may not change once ballots are taken. In these `contests`, nobody has withdrawn."""

    id: str = ""
    title: str = ""
    description: str = ""
    access: str = ""
    quorum: int | None = None
    quorum_in_percent: bool = False
    contests: tuple[FrozenContest, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Opened(Frozen):
    action = "opened"
    released = ("id", "access", "quorum", "quorum_in_percent", "commitment", "contests")
    commitment: str
    voters: int | None = None
    results_for: str = ""
    time_zone: str = "UTC"
    opened_at: Moment | None = None
    closes_at: Moment | None = None

    def say(self, words: Parlance = USUAL) -> str:
        who = (
            f"a roll of {counted(self.voters, words.voter)}"
            if self.voters
            else "anyone with the link"
        )
        until = f", until {stated(self.closes_at, self.time_zone)}" if self.closes_at else ""
        return f"Opened {words.voting} to {who}{until}. The lot's commitment is {self.commitment}."


@dataclass(frozen=True, kw_only=True)
class Uploaded(Frozen):
    action, released = "uploaded", ()
    ballots: int = 0
    source: str = ""
    digest: str = ""
    closed_at: Moment | None = None

    def say(self, words: Parlance = USUAL) -> str:
        return f"Uploaded {counted(self.ballots, 'ballot')} that were cast elsewhere."


@dataclass(frozen=True, kw_only=True)
class MissedOpening(Event):
    action, released = "missed-opening", ()
    restored: bool = False

    def say(self, words: Parlance = USUAL) -> str:
        if self.restored:
            return "Restored a backup from before the opening."
        return f"Did not open on time: the {words.election} was not ready."


@dataclass(frozen=True, kw_only=True)
class Extended(Event):
    action, released = "extended", ()
    before: Moment | None = None
    closes_at: Moment | None = None
    time_zone: str = "UTC"

    def say(self, words: Parlance = USUAL) -> str:
        before, after = (t and stated(t, self.time_zone) for t in (self.before, self.closes_at))
        if before:
            return f"Extended the deadline from {before} to {after}."
        return f"Set the deadline to {after}."


@dataclass(frozen=True, kw_only=True)
class Restored(Event):
    action, released = "restored", ()
    made_at: Moment | None = None
    time_zone: str = "UTC"
    ballots: int = 0
    commitment: str = ""
    """To a new seed. Empty where a release before 0.4.0 kept the old one."""

    def say(self, words: Parlance = USUAL) -> str:
        reseeded = f" The lot's new commitment is {self.commitment}." if self.commitment else ""
        return (
            f"Restored a backup from {self.made_at and stated(self.made_at, self.time_zone)}, "
            f"which holds {counted(self.ballots, 'ballot')}. Ballots and changes that came after "
            f"that are lost. Voting is paused.{reseeded}"
        )


@dataclass(frozen=True, kw_only=True)
class KeptBallots(Event):
    action = "kept-ballots"
    ballots: int

    def say(self, words: Parlance = USUAL) -> str:
        return (
            "Declared that nobody had seen the results since the backup, and kept its "
            f"{counted(self.ballots, 'ballot')}."
        )


@dataclass(frozen=True, kw_only=True)
class StartedAfresh(Event):
    action = "started-afresh"
    ballots: int
    commitment: str

    def say(self, words: Parlance = USUAL) -> str:
        return (
            f"Discarded the backup's {counted(self.ballots, 'ballot')}, since the results may have "
            f"been seen. The lot's new commitment is {self.commitment}."
        )


class Resumed(Event):
    action, text = "resumed", "Resumed {words.voting}."


@dataclass(frozen=True, kw_only=True)
class Closed(Event):
    action, released = "closed", ()
    closed_at: Moment | None = None
    closes_at: Moment | None = None

    def say(self, words: Parlance = USUAL) -> str:
        if not (self.closed_at and self.closes_at):
            return f"Closed {words.voting}."
        early = self.closed_at < self.closes_at
        return f"Closed {words.voting} {'before the deadline' if early else 'on time'}."


@dataclass(frozen=True, kw_only=True)
class Sealed(Event):
    action, text = "sealed", "Sealed the {words.ballots}."
    digest: str


class Published(Event):
    action, text = "published", "Published the results."


class Released(Event):
    action, text = "released", "Released the results."


@dataclass(frozen=True, kw_only=True)
class Deleted(Event):
    """No record has this entry. It ends the log that a deleted election leaves."""

    action = "deleted"
    held: bool

    def say(self, words: Parlance = USUAL) -> str:
        unseen = " Its results were never released, and organisers could see them."
        return f"Deleted the election, with its ballots and results.{unseen if self.held else ''}"


# One contest.


@dataclass(frozen=True, kw_only=True)
class InContest(Event):
    contest: int = 0
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Withdrew(InContest):
    action, released = "withdrew", ("contest", "candidate")
    text = "Withdrew {candidate} from “{title}”."
    candidate: str


@dataclass(frozen=True, kw_only=True)
class AddedOption(InContest):
    action, text = "added-option", "A voter added “{candidate}” to “{title}”."
    candidate: str


class StoppedAdditions(InContest):
    action, text = "stopped-additions", "Stopped voters from adding options to “{title}”."


@dataclass(frozen=True, kw_only=True)
class Declined(InContest):
    action, released, tells_result = "declined", ("contest", "candidate"), True
    text = "{candidate} declined a seat in “{title}”."
    candidate: str


@dataclass(frozen=True, kw_only=True)
class Disqualified(InContest):
    action, tells_result = "disqualified", True
    text = "Disqualified {candidate} from a seat in “{title}”, giving the reason “{reason}”."
    candidate: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Refilling(InContest):
    action, tells_result = "refilling", True
    text = "Began a recount for the empty seat in “{title}”, since {candidate} is now free."
    candidate: str
    declined_in: int


@dataclass(frozen=True, kw_only=True)
class Recounted(InContest):
    action, released, tells_result = "recounted", (), True
    elected: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()

    def say(self, words: Parlance = USUAL) -> str:
        found = f"elected {all_of(self.elected)}" if self.elected else "left the seat empty"
        text = f"The recount of “{self.title}” {found}."
        if self.passed_over:
            text += f" It passed over {all_of(self.passed_over)}, for holding another seat."
        return text


class CancelledCount(InContest):
    action, text, released = "cancelled-count", "Cancelled the count of “{title}”.", ()


class ContinuedCount(InContest):
    action, text, released = "continued-count", "Continued the count of “{title}”.", ()


class StoppedShort(InContest):
    """Without this entry, a record may not claim that a count was left unfinished."""

    action = "stopped-short"
    text = "The count of “{title}” stopped with some of its figures unfinished."


# A jury or a pairwise poll. None of these names a judge.


@dataclass(frozen=True, kw_only=True)
class AddedEntry(InContest):
    action, text = "added-entry", "Added “{candidate}” to “{title}”."
    candidate: str


@dataclass(frozen=True, kw_only=True)
class Barred(Event):
    action, text = "barred", "Barred a judge from “{candidate}”."
    candidate: str


@dataclass(frozen=True, kw_only=True)
class LiftedBar(Event):
    action, text = "lifted-bar", "Lifted a judge's bar from “{candidate}”."
    candidate: str


@dataclass(frozen=True, kw_only=True)
class SetMinimum(Event):
    action = "set-minimum"
    looks: int

    def say(self, words: Parlance = USUAL) -> str:
        return f"Asked for at least {counted(self.looks, 'look')} at each entry."


@dataclass(frozen=True, kw_only=True)
class SetAside(Event):
    action = "set-aside"
    looks: int

    def say(self, words: Parlance = USUAL) -> str:
        ranked = counted(self.looks, "entry")
        return f"Set aside a judge who had ranked {ranked}. Their ranking does not count."


class TookBack(Event):
    action, text = "took-back", "Took back a judge who was set aside. Their ranking counts again."


class ReplacedUsedCode(Event):
    action, text = "replaced-used-code", "Replaced the code of someone who had begun judging."


EVENTS: dict[str, type[Event]] = {
    kind.action: kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Event) and "action" in vars(kind)
}
"""Every event above, by its action."""
