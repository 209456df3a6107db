"""What may keep a rule's choice from a seat: None of the above, caps, and being added too late."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rules.ballots.tally import Tally


@dataclass(frozen=True)
class Restrictions:
    """On the `seats` that one `rule` is to fill. `none` is None of the above's name, or empty.

    `room` has the seats that each capped affiliation may still take, and `groups` has each of their
    members' affiliation. An option that voters `added` needs some ballot to prefer it to another.
    """

    rule: str
    seats: int
    none: str
    groups: dict[str, str]
    room: dict[str, int]
    added: tuple[str, ...] = ()

    def unsupported(self, tally: Tally) -> list[str]:
        """Added options that nobody prefers. With earlier ballots silent, they can be unbeaten."""
        return [name for name in self.added if not tally.wins[tally.candidates.index(name)].any()]

    def most_of(self, names: Iterable[str]) -> int:
        """How many of these candidates the caps would let in together.

        >>> Restrictions("fb1", 3, "", {"A": "Acme", "B": "Acme"}, {"Acme": 1}).most_of("ABC")
        2
        """
        members = Counter(self.groups.get(name) for name in names)
        return sum(n if of is None else min(n, self.room[of]) for of, n in members.items())

    def fillable_from(self, tally: Tally) -> int:
        """The seats that would be filled if everyone beat None of the above."""
        names = set(tally.candidates) - {self.none, *self.unsupported(tally)}
        return min(self.seats, self.most_of(names))
