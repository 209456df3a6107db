"""Proposing which columns of a list hold a voter's name and address."""

import re
from dataclasses import replace

from elections.roll.columns import namer
from elections.roll.entries import fits_address
from elections.roll.lines import is_part_of_name
from rules.formats.tables.headings import Vocabulary
from rules.formats.tables.mapping import Column, TableMapping
from rules.formats.tables.top import Top

_PEOPLE = (
    "member|voter|person|delegate|owner|shareholder|student|employee|staff|player|attendee"
    "|participant|resident|mitglied|membre"
)
_PERSONS = Vocabulary(f"({_PEOPLE})s?|who")
_NAMES = Vocabulary("(full ?)?names?|nom|nombre|naam")
_FIRST_NAMES = Vocabulary(
    rf"(first( and middle)?|given|fore|christian) ?names?"
    rf"|^((names?|{_PEOPLE})\W+)?first\W*$|vorname|prénom"
)
_LAST_NAMES = Vocabulary(
    rf"(last|family|sur|second) ?names?|^((names?|{_PEOPLE})\W+)?last\W*$|nachname|apellidos?"
    "|nom de famille|^sn$"
)
_FULL = Vocabulary("full")
_INITIALS = Vocabulary("initials?")
_TITLES = Vocabulary("title|salutation|(name )?prefix")
_HONORIFICS = Vocabulary("mr|mrs|ms|miss|mx|dr|prof|rev|sir")
_ADDRESSES = Vocabulary("(e-? ?)?mail( ?add?resse?s?)?|emails|courriel|correo")
_FILLERS = Vocabulary("of|s|your|own|primary|main|preferred|display|required|value|address")
_KINDS = Vocabulary("work|home|personal|private|business|school|university")
_BODIES = Vocabulary("club|team|society|union|committee|board")
_CONTACTS = Vocabulary("contact|kontakt|user(name)?")
_SPARE = Vocabulary(
    "(e-?mail)?[2-9](address)?|second(ary)?|alt(ernat(iv)?e)?|other|additional|backup"
)
_SOMEONE_ELSE = Vocabulary(
    "emergency|kin|parent|guardian|carer|mother|father|spouse|partner|manager|supervisor|assistant"
    "|proxy|secretary|sponsor|referr?e[er]|recovery"
)
_OTHER_NAMES = Vocabulary(
    "user(name)?|login|nick|company|organi[sz]ation|club|team|group|school"
    "|file|street|account|event|course|property"
)
_OTHER_DATA = Vocabulary(
    "branch|department|section|role|status|middle|maiden|phonetic|phone|town|city|id|no|number|joined"
    "|voted"
)
_SAMPLE = 200


def is_header(top: Top) -> bool:
    """Whether the last row taken for the header is one. A title such as “Mailing list” is none."""
    cells = list(filter(None, top.head[-1])) if top.head else []
    if not cells or any("@" in cell for cell in cells):
        return False
    kinds = (_FIRST_NAMES, _LAST_NAMES, _NAMES, _PERSONS, _INITIALS, _ADDRESSES, _CONTACTS)
    if any(
        _FILLERS.makes_up(cell, *kinds) and any(k.within(cell) for k in kinds) for cell in cells
    ):
        # “Member 1” is a voter.
        return (top.reaches_across or not cells[1:]) and not cells[0][-1].isdigit()
    worded = [cell for cell in cells if any(kind.within(cell) for kind in (*kinds, _OTHER_DATA))]
    over_addresses = any(_ADDRESSES.within(top.headings[at]) for at in addresses_in(top))
    return len(cells) > 1 and top.reaches_across and (over_addresses or len(worded) > 1)


def addresses_in(top: Top) -> list[int]:
    """The columns that hold addresses, or that are headed so and hold nothing better."""
    return [
        at
        for at, cells in enumerate(top.filled)
        if 2 * sum("@" in cell for cell in cells) >= len(cells) > 0
        or _ADDRESSES.is_all_of(top.headings[at])
    ]


def proposal(top: Top) -> TableMapping:
    """By the headings, or else by the cells."""
    addresses = addresses_in(top)
    free = [at for at in range(top.width) if at not in addresses and top.filled[at]]
    if top.reaches_across:
        free = [at for at in free if not _is_no_name(top.headings[at])]
    texts = [at for at in free if _holds_words(top.filled[at])]
    names = _headed_names(top, free, texts) if top.reaches_across else {}
    names = names or _names_by_cells(top, texts, addresses)
    mapping = TableMapping(top, {at: Column(role) for at, role in names.items()})
    own = _own_addresses(mapping, addresses)
    roles = {at: Column("email", rank if own[1:] else 0) for rank, at in enumerate(own, 1)}
    return replace(mapping, columns={**mapping.columns, **roles})


def rival_names(mapping: TableMapping) -> list[int]:
    """Columns such as “Coach name” and “Rower name”, of which neither is plainly the voter's."""
    headings = mapping.top.headings
    chosen = [at for at in mapping.having("name") if _NAMES.within(headings[at])]
    if not chosen or _is_the_voters(headings[chosen[0]], _NAMES):
        return []
    rivals = [at for at in mapping.unaccounted() if _NAMES.within(headings[at])]
    rivals = [at for at in rivals if not _is_no_name(headings[at])]
    return chosen + rivals if rivals else []


def _is_no_name(heading: str) -> bool:
    """What stands before “name” says whose it is. “Club member name” is the voter's."""
    whose = re.sub(r"(?i)(?<=name).*|\(.*", "", heading)
    personal = any(kind.within(whose) for kind in (_PERSONS, _FIRST_NAMES, _LAST_NAMES, _FULL))
    part = _FIRST_NAMES.within(whose) and whose.lower().startswith("first")
    other = _SOMEONE_ELSE.within(whose) or (_OTHER_DATA.within(whose) and not part)
    return other or (_OTHER_NAMES.within(whose) and not personal)


def _holds_words(cells: list[str]) -> bool:
    return 2 * sum(c[0].isalpha() and not any(map(str.isdigit, c)) for c in cells) > len(cells)


def _is_the_voters(heading: str, kind: Vocabulary) -> bool:
    """“Email”, “Your email” or “Club member email”, but not “Family member email”."""
    with_person = _PERSONS.within(heading) and kind.makes_up(heading, _FILLERS, _PERSONS, _BODIES)
    return with_person or kind.makes_up(heading, _FILLERS)


def _headed_names(top: Top, free: list[int], texts: list[int]) -> dict[int, str]:
    def headed(kind: Vocabulary, among: list[int]) -> int | None:
        found = [at for at in among if kind.within(top.headings[at])]
        plainest = [at for at in found if kind.is_all_of(top.headings[at])]
        own = [at for at in found if _is_the_voters(top.headings[at], kind)]
        return next(iter(plainest + own + found), None)

    first, last, title = (headed(kind, free) for kind in (_FIRST_NAMES, _LAST_NAMES, _TITLES))
    if first is not None and last is not None:
        return {first: "first-name", last: "last-name"}
    rest = [at for at in free if at not in (first, last, title)]
    whole, person = headed(_NAMES, rest), headed(_PERSONS, [at for at in texts if at in rest])
    if whole is None or not (person is None or _is_the_voters(top.headings[whole], _NAMES)):
        whole = person
    roles = {first: "first-name", last: "last-name", whole: "name"}
    found = {at: role for at, role in roles.items() if at is not None}
    if whole is not None:
        # Beside a surname or a first name, “Name” is the other part, unless it has that part in it.
        rows = top.rows[:_SAMPLE]
        has_all = sum(all(row[at] in row[whole] for at in found) for row in rows)
        return {whole: "name"} if 2 * has_all > len(rows) else found
    if last is not None:  # Without these, Mr and Mrs Smith would be one voter.
        if (initials := headed(_INITIALS, rest)) is not None:
            found[initials] = "first-name"
        if title is not None and any(map(_HONORIFICS.within, top.filled[title])):
            found[title] = "title"
    return found


def _names_by_cells(top: Top, texts: list[int], addresses: list[int]) -> dict[int, str]:
    """The name stands first. If that column holds only a part, the next ones hold the rest."""
    titles = [at for at in texts[:1] if all(map(_HONORIFICS.is_all_of, top.filled[at]))]
    # A branch or a town comes again and again.
    varied = [
        at for at in texts if 2 * len(top.words[at]) > len(top.filled[at]) and at not in titles
    ]
    if not varied:
        return {}
    start = end = varied[0]
    if 2 * sum(map(is_part_of_name, top.filled[start])) >= len(top.filled[start]):
        end += end + 1 in texts
        end += end + 1 in varied and end + 2 in addresses  # A middle name came before it.
    return dict.fromkeys(titles, "title") | dict.fromkeys(range(start, end + 1), "name")


def _own_addresses(mapping: TableMapping, addresses: list[int]) -> list[int]:
    """The voter's own column, and then any spares for a row where it is empty. Empty if unclear.

    Never go by how full a column is: the fullest could be that of emergency contacts.
    """
    headings = mapping.top.headings
    mine = [at for at in addresses if not _SOMEONE_ELSE.within(headings[at])]
    main = [at for at in mine if not _SPARE.within(headings[at])]
    plain = [at for at in main if _is_the_voters(headings[at], _ADDRESSES)]
    usual = [
        at
        for at in main
        if not headings[at] or _ADDRESSES.makes_up(headings[at], _FILLERS, _KINDS, _CONTACTS)
    ]
    # A relative's address may share the surname, so among several the first name must fit.
    fitting = [at for at in main if _fits_names(mapping, at, 1 if main[1:] else None)]
    sole = main if not mapping.columns else []
    found = next((each for each in (plain or usual, fitting, sole) if len(each) == 1), [])
    spares = [at for at in mine if _ADDRESSES.makes_up(headings[at], _FILLERS, _KINDS, _SPARE)]
    if (
        not found
        and usual == main
        and all(sum(bool(row[at]) for at in main) < 2 for row in mapping.top.rows)
    ):
        found = main  # A home and a work address, of which nobody has both.
    return found and found + [at for at in spares if at not in found]


def _fits_names(mapping: TableMapping, at: int, words: int | None) -> bool:
    rows = [row for row in mapping.top.rows[:_SAMPLE] if row[at]]
    names = (" ".join(name.split()[:words]) for name in map(namer(mapping), rows))
    return 2 * sum(map(fits_address, names, (row[at] for row in rows))) > len(rows)
