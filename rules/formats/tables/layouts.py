"""The roles that a column of ballots can have, and the layouts that they make up."""

from collections import Counter
from dataclasses import dataclass

from rules.errors import InputError
from rules.formats.tables.mapping import FILTERS, UNUSED, Role, TableMapping

ROLES = {
    UNUSED: Role("Not used"),
    "rank": Role("Names at a rank", ranked=True),
    "candidate": Role("A candidate", detail="Candidate"),
    "tick": Role("Ticks at a rank", ranked=True, detail="Candidate"),
    "ranking": Role("A whole ranking", detail="Between names"),
    "side": Role("Side of a pair", ranked=True),
    "verdict": Role("Which side won", detail="A tick means (1, 2 or tie)"),
    "winner": Role("Winner of a pair"),
    "loser": Role("Loser of a pair"),
    "entry": Role("Entry judged"),
    "judge": Role("A judge", detail="Ballots, if more than one"),
    "number": Role("A rank or score"),
    "voter": Role("Whose vote it is"),
    "count": Role("How many ballots"),
    **FILTERS,
}


@dataclass(frozen=True)
class Layout:
    """`needs` lists the sets of roles that are enough. It `allows` others beside them."""

    name: str
    needs: tuple[tuple[str, ...], ...]
    allows: tuple[str, ...] = ("voter", "count")

    @property
    def roles(self) -> set[str]:
        return {*FILTERS, *self.allows}.union(*self.needs)


LAYOUTS = {
    "pairwise": Layout(
        "Log of pairwise comparisons",
        (("side", "side", "verdict"), ("winner", "loser"), ("side", "side", "number", "number")),
    ),
    "by-rank": Layout("Table with a column for each rank", (("rank",),)),
    "by-candidate": Layout("Table with a column for each candidate", (("candidate",),)),
    "one-cell": Layout("Table with each ranking in one cell", (("ranking",),)),
    "ticks": Layout("Table with a column for each candidate and rank", (("tick",),)),
    "by-judge": Layout("Table with a column for each judge", (("judge",),), ("entry", "number")),
    "by-entry": Layout(
        "Table with a row for each judge and entry", (("voter", "entry", "number"),)
    ),
}
_AT_MOST = {"side": 2, "winner": 1, "loser": 1, "entry": 1, "count": 1, "ranking": 1}


def layout_of(mapping: TableMapping) -> str | None:
    """The id of the layout that a mapping's roles make up, if they make up one."""
    roles = Counter(column.role for column in mapping.columns.values())
    if any(roles[role] > most for role, most in _AT_MOST.items()):
        return None
    if roles["side"] and (roles["winner"] or roles["loser"] or roles["number"] not in (0, 2)):
        return None
    for id_, layout in LAYOUTS.items():
        if layout.roles >= roles.keys() and any(Counter(need) <= roles for need in layout.needs):
            return id_
    return None


def incomplete(mapping: TableMapping) -> InputError:
    """What to say of roles that make up no layout."""
    roles = Counter(column.role for column in mapping.columns.values())
    given = ", ".join(f"{role} ×{n}" if n > 1 else role for role, n in roles.items())
    return InputError(
        f"These roles do not make up a ballot: {given or 'none'}. Use ranks; or candidates; or "
        "ticks; or one ranking; or two sides and a verdict; or a winner and a loser; or an entry "
        "and judges; or a voter, an entry and a number."
    )
