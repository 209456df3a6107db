"""A contest, and what each count of it is asked to do."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self

from rules.ballots.names import as_seen
from rules.counts.restrictions import Restrictions
from rules.election.settings import NONE_OF_THE_ABOVE, ContestSettings


@dataclass(frozen=True)
class FrozenContest(ContestSettings):
    """A contest as it stood at the close."""

    number: int
    title: str
    candidates: tuple[str, ...]
    withdrawn: tuple[str, ...]
    _: KW_ONLY
    text: str = ""
    """What voters read under the title, such as a motion's wording."""
    affiliations: dict[str, str] = field(default_factory=dict)
    """By name, of those who have one."""
    added: tuple[str, ...] = ()
    """The last of the `candidates`, added while voting was open: by voters, or else by a chair."""

    @property
    def as_opened(self) -> Self:
        """The contest before anyone withdrew or was added."""
        first = tuple(name for name in self.candidates if name not in self.added)
        return replace(self, candidates=first, withdrawn=(), added=())

    @property
    def added_by_voters(self) -> tuple[str, ...]:
        """What a chair adds to a judged contest is an entry like any other."""
        return () if self.is_judged else self.added

    @property
    def withdrawn_by_name(self) -> tuple[str, ...]:
        """Those whom pages name. What a voter added and an organiser removed is only in the log."""
        return tuple(name for name in self.withdrawn if name not in self.added_by_voters)

    def restrictions(self, terms: "Terms") -> Restrictions | None:
        """On a count under some terms. None if the rule's word is the last."""
        spelt: dict[str, str] = {}
        groups = {
            name: spelt.setdefault(as_seen(affiliation), affiliation)
            for name in self.candidates
            if (affiliation := self.affiliations.get(name))
        }
        held = Counter(map(groups.get, terms.holders))
        room = {
            group: max(0, cap - held[group])
            for group in spelt.values()
            if (cap := self.cap_of(group)) is not None
        }
        capped = {name: group for name, group in groups.items() if group in room}
        none = NONE_OF_THE_ABOVE if self.none_of_the_above else ""
        seats = terms.seats - len(terms.seated)
        added = tuple(name for name in self.added_by_voters if name not in terms.struck)
        found = Restrictions(self.rule, seats, none, capped, room, added)
        return found if none or capped or added else None


@dataclass(frozen=True)
class Terms:
    """Fill `seats` seats without the `struck`. The `seated` hold some of them already.

    In a recount, the `holders` of the contest's other seats count towards its caps.
    """

    seats: int
    struck: tuple[str, ...] = ()
    seated: tuple[str, ...] = ()
    holders: tuple[str, ...] = ()
