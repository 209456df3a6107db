"""The tables that Credence exports. Their headings leave nothing to guess, and names are exact."""

from collections.abc import Iterator

from rules.formats.tables.cells import word
from rules.formats.tables.mapping import Column, TableMapping
from rules.formats.tables.recognisers.exports import OURS, labels
from rules.formats.tables.top import Top

JUDGE, SEATS = "Judge", "Seats"
VOTER, WINNER, LOSER, TIE = "Voter", "Preferred option", "Other option", "Tie"
_OF_A_LOG = {
    word(VOTER): Column("voter"),
    word(WINNER): Column("winner"),
    word(LOSER): Column("loser"),
    word(TIE): Column("verdict", detail="tie"),
}


def tables(top: Top) -> Iterator[TableMapping]:
    """A row for each ranking, or for each answer on a pair."""
    if names := {at: label.name for at, label in labels(top).items() if label.source == OURS}:
        roles = {at: Column("candidate", detail=name) for at, name in names.items()}
        roles |= dict.fromkeys(_headed(top, JUDGE), Column("voter"))
        yield TableMapping(top, roles, best="lowest", given=frozenset(_headed(top, SEATS)))
    elif is_log(top):
        roles = {
            at: _OF_A_LOG[word(h)] for at, h in enumerate(top.headings) if word(h) in _OF_A_LOG
        }
        yield TableMapping(top, roles, given=frozenset([*roles, *_headed(top, SEATS)]))


def is_log(top: Top) -> bool:
    """Whether it is our log of answers."""
    return _OF_A_LOG.keys() <= set(map(word, top.headings))


def seats_in(top: Top) -> tuple[int, int] | None:
    """The column that gives the seats on each row of a table of ours, and their number."""
    is_ours = is_log(top) or any(label.source == OURS for label in labels(top).values())
    for at in _headed(top, SEATS) if is_ours else ():
        if len(stated := set(top.numbers.get(at, ())) - {None}) == 1:
            return at, int(stated.pop() or 0)
    return None


def _headed(top: Top, text: str) -> list[int]:
    return [at for at, heading in enumerate(top.headings) if word(heading) == word(text)]
