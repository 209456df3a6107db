"""The kinds of vote that an organiser can start, and what the forms ask for each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from elections.forms.fields import WithFolds
from elections.models import Election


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
    """Fields of a contest that it shows only if they are set already."""
    unfolded: tuple[str, ...] = ()
    """Fields that other kinds keep in a fold."""
    starts_at_once: bool = False
    """Whether its first form holds all that it needs, so that voting can open from there."""

    @property
    def noun(self) -> str:
        """The reader's word for what is ranked."""
        return Election(access=self.access).noun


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
KINDS = {kind.id: kind for kind in (POLL, ELECTION, MOTION)}


def kind_with(access: str) -> Kind:
    """A kind is not stored: it follows from who may vote."""
    return next((kind for kind in KINDS.values() if kind.access == access), ELECTION)


class KindForm(WithFolds):
    """A form that asks one kind's questions, in its words."""

    def __init__(self, data: Any, kind: Kind, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.kind = kind
        self.always_shown = (*self.always_shown, *kind.unfolded)
        for name in kind.left_out:
            self.fields.pop(name, None)
        for name, each in self.fields.items():
            each.label = kind.labels.get(name, each.label)
            if name in kind.examples:
                each.widget.attrs["placeholder"] = kind.examples[name]
