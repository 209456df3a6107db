"""How a contest is counted. Storage, the API, the log and the record all follow this one list."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

from rules.ballots.names import as_seen
from rules.registry import RULES
from rules.settings import Unranked

DEFAULT_RULE = "fb1"
JUDGING_RULE = "thurstone"
"""It decides every jury and pairwise poll."""
NONE_OF_THE_ABOVE = "None of the above"
FOR, AGAINST = "For", "Against"
"""A motion's two candidates. A blank ranking abstains."""


@dataclass(frozen=True)
class Offer:
    """How a setting is offered to an organiser. An `internal` one is not offered at all.

    The limits are for what is typed. What is stored may pass them, as an uploaded file's seats do.
    """

    help_text: str | None = None
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] = ()
    internal: bool = False


@dataclass(frozen=True, kw_only=True)
class ContestSettings:
    """A row or a record that lacks a setting reads with its default, so a default never changes."""

    seats: Annotated[int, Offer(least=1, most=200)] = 1
    excludes: Annotated[
        tuple[int, ...],
        Offer("The numbers, from 1, of earlier contests whose winners cannot win this one."),
    ] = ()
    rule: Annotated[
        str,
        Offer(
            f"`{DEFAULT_RULE}` by default. With a roll, choose it before opening.",
            choices=tuple(RULES),
        ),
    ] = ""
    """Empty until one is chosen."""
    phi: Annotated[float | None, Offer("`auto`, the default, learns it.")] = None
    unranked: Unranked = "last"
    beside: Annotated[tuple[str, ...], Offer(internal=True)] = ("kemeny", "fb1", "fb2", "g")
    """The rules counted beside the official one. The default is what release 0.1.0 counted."""
    kind: Annotated[
        Literal["ranked", "motion", "jury", "pairs"],
        Offer(
            "A `motion` takes no candidates and no rule. A `jury` ranks entries one at a time, and "
            "`pairs` asks which of two is better. Either is an election's only contest, and takes "
            "no rule."
        ),
    ] = "ranked"
    goal: Annotated[
        Literal["best", "order"],
        Offer("Whether `pairs` are chosen to find the `best` few, or to `order` them all."),
    ] = "best"
    threshold: Annotated[
        str,
        Offer("The least share that carries a motion, such as `2/3`. By default, more than half."),
    ] = ""
    threshold_of: Annotated[
        Literal["voting", "roll"],
        Offer("Whose share that is: of those who vote for or against, or of the whole roll."),
    ] = "voting"
    none_of_the_above: Annotated[
        bool, Offer(f"Adds the candidate “{NONE_OF_THE_ABOVE}”, who never takes a seat.")
    ] = False
    cap: Annotated[
        int | None, Offer("The most seats that any one affiliation may hold.", least=1, most=200)
    ] = None
    caps: Annotated[
        dict[str, int], Offer("By affiliation, where it differs from `cap`.", least=0, most=200)
    ] = field(default_factory=dict)
    no_opinion: Annotated[
        bool, Offer("Lets a voter leave a candidate out of their ballot's comparisons.")
    ] = False
    voters_can_add: Annotated[
        bool, Offer("Under an open link, lets voters add options while voting is open.")
    ] = False

    @property
    def is_motion(self) -> bool:
        return self.kind == "motion"

    @property
    def is_judged(self) -> bool:
        """Whether it is a jury or a pairwise poll, in which nobody fills in a ballot."""
        return self.kind in ("jury", "pairs")

    @property
    def has_caps(self) -> bool:
        return self.cap is not None or bool(self.caps)

    def cap_of(self, affiliation: str) -> int | None:
        """The most seats that it may hold, however its name is capitalised."""
        own = (cap for name, cap in self.caps.items() if as_seen(name) == as_seen(affiliation))
        return next(own, self.cap)

    def is_none_of_the_above(self, name: str) -> bool:
        """Without the setting, someone of that name is a candidate like any other."""
        return self.none_of_the_above and name == NONE_OF_THE_ABOVE


def settings_among(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are named for a setting.

    >>> settings_among({"title": "Chair", "seats": 2})
    {'seats': 2}
    """
    return {each.name: values[each.name] for each in fields(ContestSettings) if each.name in values}
