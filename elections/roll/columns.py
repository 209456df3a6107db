"""The roles of the columns in a list of voters: proposing them, and asking where in doubt."""

import re
from collections.abc import Iterator
from dataclasses import replace

from elections.roll.entries import fits_address
from elections.roll.lines import MEANT_AS_ADDRESS, is_part_of_name
from rules.formats.options import Ambiguous
from rules.formats.tables.cells import word
from rules.formats.tables.headings import Vocabulary, spaced
from rules.formats.tables.mapping import UNUSED, Column, Role, TableMapping, ask, named
from rules.formats.tables.top import Top

NAME_PARTS = ("title", "first-name", "name", "last-name")
"""In the order in which they are joined."""
ROLES = {
    UNUSED: Role("Not used"),
    "name": Role("Name"),
    "title": Role("Title, such as Dr"),
    "first-name": Role("First name"),
    "last-name": Role("Surname"),
    "email": Role("Email address", ranked=True),
}

_PEOPLE = (
    "member|voter|person|delegate|owner|shareholder|student|employee|staff|player|attendee"
    "|participant|resident|contact|who|mitglied|membre"
)
_FIRST_NAMES = Vocabulary("(first|given|fore|christian) ?names?|^first$|vorname|prénom")
_LAST_NAMES = Vocabulary(
    "(last|family|sur|second) ?names?|^last$|nachname|apellidos?|nom de famille"
)
_NAMES = Vocabulary("(full ?)?names?|nom|nombre|naam")
_PERSONS = Vocabulary(f"({_PEOPLE})s?")
_INITIALS = Vocabulary("initials?")
_TITLES = Vocabulary("title|salutation|(name )?prefix")
_HONORIFICS = Vocabulary("mr|mrs|ms|miss|mx|dr|prof|rev|sir")
_ADDRESSES = Vocabulary("(e-? ?)?mail( ?add?resse?s?)?|emails|courriel|correo")
_OWN = Vocabulary(f"{_PEOPLE}|your|own|full|primary|main|preferred|required|value|address")
_USUAL = Vocabulary("work|home|personal|private|business|school|university|username|kontakt")
_SPARE = Vocabulary("[2-9]|second(ary)?|alt(ernat(iv)?e)?|other|additional|backup")
_SOMEONE_ELSE = Vocabulary(
    "emergency|kin|parent|guardian|mother|father|spouse|partner|manager|supervisor|assistant|proxy"
    "|secretary|sponsor|referr?e[er]|recovery|billing|user(name)?|login|nick|middle|maiden|phonetic"
    "|company|organi[sz]ation|branch|club|team|group|department|school|file|street|account"
)
_OTHER_DATA = Vocabulary(
    "branch|department|section|role|status|phone|town|city|id|no|number|joined"
)
_WEIGHTS = Vocabulary(
    r"weight(s|ing)?|votes|shares?|shareholding|voting (power|rights)|units|proxies|entitlements?"
)
_SAMPLE = 200


def is_header(top: Top) -> bool:
    """Whether the last row taken for the header is one. A title such as “Mailing list” is none."""
    cells = list(filter(None, top.head[-1])) if top.head else []
    if not cells or any("@" in cell for cell in cells):
        return False
    kinds = (_FIRST_NAMES, _LAST_NAMES, _NAMES, _PERSONS, _INITIALS, _ADDRESSES)
    if any(kind.is_all_of(cell) for kind in kinds for cell in cells):
        return top.reaches_across or not cells[1:]
    worded = [cell for cell in cells if any(kind.within(cell) for kind in (*kinds, _OTHER_DATA))]
    over_addresses = any(_ADDRESSES.within(top.headings[at]) for at in _addresses(top))
    return len(cells) > 1 and top.reaches_across and (over_addresses or len(worded) > 1)


def _addresses(top: Top) -> list[int]:
    """The columns that hold addresses, or that are headed so and hold nothing better."""
    found = [
        at
        for at, cells in enumerate(top.filled)
        if 2 * sum("@" in c for c in cells) >= len(cells) > 0
    ]
    plain = [at for at, heading in enumerate(top.headings) if _ADDRESSES.is_all_of(heading)]
    return sorted({*found, *plain})


def proposal(top: Top) -> TableMapping:
    """Which columns hold a voter's name and address, by their headings or else by their cells."""
    addresses = _addresses(top)
    texts = [
        at
        for at, cells in enumerate(top.filled)
        if at not in addresses
        and 2 * sum(c[0].isalpha() and not any(map(str.isdigit, c)) for c in cells) > len(cells)
    ]
    headed = [at for at in range(top.width) if at not in addresses and top.reaches_across]
    names = _headed_names(top, headed, [at for at in texts if at in headed]) or _names_by_cells(
        top, texts, addresses
    )
    mapping = TableMapping(top, {at: Column(role) for at, role in names.items()})
    own = _own_addresses(mapping, addresses)
    roles = {at: Column("email", rank if own[1:] else 0) for rank, at in enumerate(own, 1)}
    return replace(mapping, columns={**mapping.columns, **roles})


def _headed_names(top: Top, free: list[int], texts: list[int]) -> dict[int, str]:
    def first(kind: Vocabulary, among: list[int], *but: Vocabulary) -> list[int]:
        found = [at for at in among if kind.within(top.headings[at]) and top.filled[at]]
        found = [at for at in found if not any(v.within(top.headings[at]) for v in but)]
        return sorted(found, key=lambda at: not kind.is_all_of(top.headings[at]))[:1]

    given, last = (first(kind, free, _SOMEONE_ELSE) for kind in (_FIRST_NAMES, _LAST_NAMES))
    parts = (_FIRST_NAMES, _LAST_NAMES, _TITLES)
    whole = first(_NAMES, free, _SOMEONE_ELSE, *parts) or first(
        _PERSONS, texts, _SOMEONE_ELSE, *parts, _OTHER_DATA
    )
    # Beside a surname or a first name, “Name” is the other part, unless it has that part in it.
    rows = (
        [row for row in top.rows[:_SAMPLE] for at in (given + last)[:1] if row[at]] if whole else []
    )
    has_part = 2 * sum(row[(given + last)[0]] in row[whole[0]] for row in rows) > len(rows)
    if whole and (not given + last or (has_part and not (given and last))):
        return {whole[0]: "name"}
    roles = dict.fromkeys(given, "first-name") | dict.fromkeys(last, "last-name")
    roles |= {} if given and last else dict.fromkeys(whole, "name")
    if roles and not given and not (last and whole):  # Else Mr and Mrs Smith would be one.
        roles |= dict.fromkeys(first(_INITIALS, free), "first-name")
        titles = [at for at in first(_TITLES, free) if _are_titles(top, at)]
        roles |= dict.fromkeys(titles, "title")
    return roles


def _are_titles(top: Top, at: int) -> bool:
    return 2 * sum(map(_HONORIFICS.within, top.filled[at])) >= len(top.filled[at])


def _names_by_cells(top: Top, texts: list[int], addresses: list[int]) -> dict[int, str]:
    """The name stands first. If that column holds only a part, the next ones hold the rest."""
    headed = (_OTHER_DATA, _SOMEONE_ELSE) if top.reaches_across else ()
    texts = [at for at in texts if not any(kind.within(top.headings[at]) for kind in headed)]
    titles = [at for at in texts[:1] if all(map(_HONORIFICS.is_all_of, top.filled[at]))]
    # A branch or a town comes again and again.
    varied = [
        at for at in texts if 2 * len(top.words[at]) > len(top.filled[at]) and at not in titles
    ]
    if not varied:
        return {}
    cells, start = top.filled[varied[0]], varied[0]
    most = (
        1
        if 2 * sum(map(is_part_of_name, cells)) < len(cells)
        else 3
        if addresses[:1] == [start + 3]
        else 2
    )
    parts = [at for n, at in enumerate(varied[:most]) if at == start + n]
    return dict.fromkeys(titles, "title") | dict.fromkeys(parts, "name")


def _own_addresses(mapping: TableMapping, addresses: list[int]) -> list[int]:
    """The voter's own column, and then any spares for a row where it is empty. None if unclear.

    Never go by how full a column is: the fullest could be that of emergency contacts.
    """
    headings = mapping.top.headings
    mine = [
        at
        for at in addresses
        if not _SOMEONE_ELSE.within(headings[at]) or word(headings[at]) == "username"
    ]
    spares = [at for at in mine if _SPARE.within(headings[at])]
    main = [at for at in mine if at not in spares]
    plain = [at for at in main if _ADDRESSES.is_all_of(headings[at]) or _says_own(headings[at])]
    usual = [at for at in main if not headings[at] or _says_own(headings[at], _USUAL)]
    # A relative's address may share the surname, so among several the first name must fit.
    fitting = [at for at in main if _fits_names(mapping, at, 1 if main[1:] else None)]
    sole = main if not mapping.columns else []
    found = next((each for each in (plain, usual, fitting, sole) if len(each) == 1), [])
    return found + spares if found else []


def _says_own(heading: str, *more: Vocabulary) -> bool:
    words = re.findall(r"[\w-]{2,}", spaced(heading))
    kinds = (_OWN, _ADDRESSES, *more)
    return bool(words) and all(any(kind.is_all_of(each) for kind in kinds) for each in words)


def _fits_names(mapping: TableMapping, at: int, words: int | None) -> bool:
    rows = [row for row in mapping.top.rows[:_SAMPLE] if row[at]]
    names = (" ".join(name_in(mapping, row).split()[:words]) for row in rows)
    return 2 * sum(map(fits_address, names, (row[at] for row in rows))) > len(rows)


def name_in(mapping: TableMapping, row: list[str]) -> str:
    """A row's name, from its parts."""
    return " ".join(row[at] for part in NAME_PARTS for at in mapping.having(part) if row[at])


def doubts(mapping: TableMapping, header_is_given: bool) -> Iterator[Ambiguous]:
    """What the organiser must settle. Nothing is asked of a column whose role they have given."""
    top, free = mapping.top, mapping.unaccounted()
    if not (top.start or header_is_given) and _may_start_with_header(top):
        line = top.sheet.sample[0][0]
        choices = {str(line): "it holds headings", "0": "it is a voter"}
        yield Ambiguous(
            "This row may hold headings, or a voter.", "header_rows", choices, line=line
        )
    unused = [at for at in _addresses(top) if at in free and top.filled[at]]
    if unused and not mapping.having("email"):
        choices = {f"{at + 1}=email": f"{named(top, at)} is the voter's own" for at in unused}
        choices[f"{','.join(str(at + 1) for at in unused)}={UNUSED}"] = "no voter is to be mailed"
        doubt = f"The addresses in {named(top, *unused)} may not be the voters' own."
        yield Ambiguous(f"{doubt} Where should each voting code go?", "columns", choices)
    if top.rows and not mapping.columns:
        choices = {f"{at + 1}=name": f"{named(top, at)} holds the names" for at in free[:12]}
        yield Ambiguous("No column is known to hold names or addresses.", "columns", choices)
    for at in free:
        heading, weights = top.headings[at], set(top.numbers.get(at, ())) - {None}
        if _WEIGHTS.within(heading) and weights - {1}:
            yield ask(
                f"{named(top, at)} seems to give voters different weights, but each voter here has "
                "one vote, even with a weight of 0.",
                [at],
                {UNUSED: "every voter has one equal vote"},
            )
        if not top.start and _more_names(mapping, at):
            meanings = {"name": "it is part of the name", UNUSED: "it is other data"}
            yield ask(f"{named(top, at)} is not used, but may hold names.", [at], meanings)


def _may_start_with_header(top: Top) -> bool:
    """Whether the first row is of another kind than the rest, though it has no known heading."""
    if len(top.rows) < 3 or any(map(MEANT_AS_ADDRESS.search, top.rows[0])):
        return False
    for first, *rest in zip(*top.rows[:_SAMPLE], strict=True):
        rest = list(filter(None, rest))
        if first[:1].isalpha() and not any(map(str.isdigit, first)) and rest[1:]:
            unlike = all("@" in cell or any(map(str.isdigit, cell)) for cell in rest)
            shorter = " " not in first and all(" " in cell for cell in rest)
            if unlike or shorter or (first not in rest and 2 * len(set(rest)) <= len(rest)):
                return True
    return False


def _more_names(mapping: TableMapping, at: int) -> bool:
    """With no header, a column of different words between the name and the address."""
    names, texts = mapping.having(*NAME_PARTS), mapping.top.words[at]
    between = names and names[-1] == at - 1 and mapping.having("email") == [at + 1]
    wordy = all(not any(map(str.isdigit, text)) for text in texts)
    return bool(between) and wordy and 0 < len(texts) == texts.total()
