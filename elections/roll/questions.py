"""What the organiser must settle about a table of voters."""

from collections.abc import Iterator

from elections.roll import recogniser
from elections.roll.columns import NAME_PARTS
from elections.roll.lines import MEANT_AS_ADDRESS
from rules.formats.options import Ambiguous
from rules.formats.tables.cells import TICKS, number, word
from rules.formats.tables.headings import Vocabulary
from rules.formats.tables.mapping import UNUSED, TableMapping, as_ranges, ask, named
from rules.formats.tables.top import Top
from rules.formats.text import quoted
from rules.prose.words import listed

_WEIGHTS = Vocabulary(
    "weight(s|ing)?|votes|shares?|shareholding|ownership|units|proxies|entitlements?"
    "|vot(e|ing) (power|rights|value|strength)"
)
_ELIGIBLE = Vocabulary("eligib(le|ility)|(can|may|to) vote|voting( member)?")
_NO = Vocabulary("n|no|false|0")
_STATUS = Vocabulary("status|standing|membership")
_LEFT = Vocabulary(
    "lapsed|expired|resigned|deceased|suspended|inactive|former|ineligible|non-voting"
)
_SAMPLE = 200


def doubts(mapping: TableMapping, header_is_given: bool) -> Iterator[Ambiguous]:
    """Each question. Nothing is asked about a column whose role has been given."""
    top, free = mapping.top, mapping.unaccounted()
    if not (top.start or header_is_given) and _may_start_with_header(top):
        line = top.sheet.sample[0][0]
        choices = {str(line): "it holds headings", "0": "it is a voter"}
        yield Ambiguous(
            "This row may hold headings, or a voter.", "header_rows", choices, line=line
        )
    unused = [at for at in recogniser.addresses_in(top) if at in free and top.filled[at]]
    if unused and not mapping.having("email"):
        choices = {f"{at + 1}=email": f"{named(top, at)} is the voter's own" for at in unused}
        choices[f"{as_ranges(unused)}={UNUSED}"] = "no voter is to be mailed"
        doubt = f"The addresses in {named(top, *unused)} may not be the voters' own."
        yield Ambiguous(f"{doubt} Where should each voting code go?", "columns", choices)
    unnamed = free[:12] if top.rows and not mapping.columns else recogniser.rival_names(mapping)
    if unnamed and mapping.given.isdisjoint(unnamed):
        choices = {f"{at + 1}=name": f"it is {named(top, at)}" for at in unnamed}
        yield Ambiguous("Which column holds the voters' names?", "columns", choices)
    for at in free:
        if _WEIGHTS.within(top.headings[at]) and not all(map(_is_one_vote, top.words[at])):
            yield ask(
                f"{named(top, at)} seems to give voters different weights, but each voter here has "
                "one vote, even with a weight of 0.",
                [at],
                {UNUSED: "every voter has one equal vote"},
            )
        yield from _not_all_may_vote(top, at)
        if not top.start and _more_names(mapping, at):
            meanings = {"name": "it is part of the name", UNUSED: "it is other data"}
            yield ask(f"{named(top, at)} is not used, but may hold names.", [at], meanings)


def _not_all_may_vote(top: Top, at: int) -> Iterator[Ambiguous]:
    """A list of members may have those who have left, and mark them."""
    is_eligibility = _ELIGIBLE.within(top.headings[at])
    if not (is_eligibility or _STATUS.within(top.headings[at])):
        return
    texts = {word(row[at]): row[at] for row in top.rows}.values()
    out = [t for t in texts if _LEFT.is_all_of(t) or (is_eligibility and _NO.is_all_of(t))]
    if out:
        yield ask(
            f"Those with {listed(list(map(quoted, out)))} in {named(top, at)} may have no vote.",
            [at],
            {f"except:{'|'.join(out)}": "leave them out", UNUSED: "everyone listed has a vote"},
        )


def _is_one_vote(text: str) -> bool:
    return (number(text) == 1 and "/" not in text and "%" not in text) or TICKS.get(text, False)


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
