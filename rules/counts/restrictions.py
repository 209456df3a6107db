"""What may keep a rule's choice from a seat: None of the above, and caps by affiliation."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Restrictions:
    """On the `seats` that one `rule` is to fill. `none` is None of the above's name, or empty.

    `room` has the seats that each capped affiliation may still take, and `groups` has each of their
    members' affiliation.
    """

    rule: str
    seats: int
    none: str
    groups: dict[str, str]
    room: dict[str, int]

    def most_of(self, names: Iterable[str]) -> int:
        """How many of these candidates the caps would let in together.

        >>> Restrictions("fb1", 3, "", {"A": "Acme", "B": "Acme"}, {"Acme": 1}).most_of("ABC")
        2
        """
        members = Counter(self.groups.get(name) for name in names)
        return sum(n if of is None else min(n, self.room[of]) for of, n in members.items())

    def fillable_from(self, names: Iterable[str]) -> int:
        """The seats that would be filled if all of these beat None of the above."""
        return min(self.seats, self.most_of(name for name in names if name != self.none))
