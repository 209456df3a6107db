"""The kinds of vote that an organiser can start, and what the forms ask for each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from elections.forms.fields import WithFolds
from elections.models import Election
from rules.prose.parlance import OF_A_JURY, USUAL, Parlance


@dataclass(frozen=True)
class Kind:
    """A card on the page that asks what you are running. The mappings go by a field's name."""

    id: str
    name: str
    summary: str
    icon: str
    access: str
    labels: Mapping[str, str] = field(default_factory=dict)
    examples: Mapping[str, str] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()
    unusual: tuple[str, ...] = ()
    """Fields that it shows only if they are set already."""
    unfolded: tuple[str, ...] = ()
    """Fields that other kinds keep in a fold."""
    starts_at_once: bool = False
    """Whether its first form holds all that it needs, so that voting can open from there."""
    ranks: Literal["ranked", "jury", "pairs"] = "ranked"
    """How it ranks what it lists: the setting `kind` of such a contest."""
    noun: str = "candidate"
    """The reader's word for what is ranked."""
    words: Parlance = USUAL

    @property
    def is_judged(self) -> bool:
        return self.ranks != "ranked"


POLL = Kind(
    "poll",
    "Quick poll",
    "Ask a question and share a link. Anyone who has it can vote.",
    "bars",
    Election.Access.OPEN,
    labels={
        "title": "Question",
        "candidates": "Options",
        "seats": "Winners",
        "takes_suggestions": "Collect suggestions first",
    },
    examples={"title": "Where shall we eat?", "candidates": "Pizza\nSushi\nTacos"},
    left_out=("no_reminders",),
    unusual=("cap", "caps"),
    starts_at_once=True,
    noun="option",
)
ELECTION = Kind(
    "election",
    "Election",
    "Invite a roll of voters. Each gets a code that votes once, in secret.",
    "people",
    Election.Access.ROLL,
    examples={"title": "Chair of the club"},
    unusual=("voters_can_add",),
    unfolded=("rule",),
)
MOTION = Kind(
    "motion",
    "Motion",
    "Vote for or against, and see whether it reaches the majority that it needs.",
    "check",
    Election.Access.ROLL,
)
JURY = Kind(
    "jury",
    "Jury",
    "Find the best of many entries. Each judge looks at only a few.",
    "scales",
    Election.Access.ROLL,
    labels={"candidates": "Entries"},
    examples={"title": "Best project of the hackathon", "judges": "Name <address@example.org>"},
    left_out=("access", "goal"),
    unusual=("quorum",),
    ranks="jury",
    noun="entry",
    words=OF_A_JURY,
)
PAIRS = Kind(
    "pairs",
    "Pairwise poll",
    "Ask “Which is better?” about two options at a time, however long the list.",
    "pair",
    Election.Access.OPEN,
    labels={"title": "Question", "candidates": "Options"},
    examples={"title": "Which name is better?", "candidates": "Comet\nHarbour\nJuniper"},
    left_out=("judges", "no_reminders"),
    unusual=("quorum",),
    starts_at_once=True,
    ranks="pairs",
    noun="option",
)
KINDS = {kind.id: kind for kind in (POLL, ELECTION, MOTION, JURY, PAIRS)}


def kind_with(access: str) -> Kind:
    """Of a vote with a ballot, the kind follows from who may vote."""
    return next((kind for kind in KINDS.values() if kind.access == access), ELECTION)


def kind_of(election: Election) -> Kind:
    if election.is_pairs and election.has_roll:
        return replace(PAIRS, access=election.access, left_out=())
    return JURY if election.is_jury else PAIRS if election.is_pairs else kind_with(election.access)


class KindForm(WithFolds):
    """A form that asks one kind's questions, in its words."""

    def __init__(self, data: Any, kind: Kind, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.kind = kind
        self.always_shown = (*self.always_shown, *kind.unfolded)
        for name in kind.left_out:
            self.fields.pop(name, None)
        # What a change of kind has left set must stay in sight, so that it can be turned off.
        for name in kind.unusual:
            if not (self.initial.get(name) or self.data.get(name)):
                self.fields.pop(name, None)
        for name, each in self.fields.items():
            each.label = kind.labels.get(name, each.label)
            if name in kind.examples:
                each.widget.attrs["placeholder"] = kind.examples[name]
