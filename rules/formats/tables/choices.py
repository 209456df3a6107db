"""Cells that hold names: which are a candidate, which several, and which a mark for no choice."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass

from rules.errors import InputError
from rules.formats.gathering import OVERVOTE, Gathering, Place
from rules.formats.options import Ambiguous, ReadOptions, unknown
from rules.formats.remarks import about_names
from rules.formats.tables.cells import ERRORS, MISSING, NOTHING, word
from rules.formats.tables.lists import SIGNS, made_of
from rules.formats.text import quoted

_SAMPLE = 5_000
_MOST_CHECKED = 100
MEANINGS = {
    "name": "it is a candidate's name",
    "empty": "it marks no choice",
    "overvote": "it marks an overvote",
}
_UNDERVOTE = re.compile(r"\W*under ?voted?\W*|[-–—_.]*")
_PHRASE = re.compile(r"(no|.*\b(no|not|don.t)) .*(opinion|preference|selection|choice|ranking)")
_OVERVOTE = re.compile(r"\W*over ?voted?\W*")
_LIKELY = re.compile(
    r"\W*(under|over|uv|ov|blank|unmarked|pass|skip|none|nil|null"
    r"|no ?(body|one|vote|answer)|abstain(ed)?|\?|0"
    r"|abstention|spoil(t|ed)|invalid|void|empty|missing|exhausted|(did )?not vot(e|ing)|select)\W*"
)
"""Marks in some tables, and names in others."""


@dataclass(frozen=True)
class _Usage:
    """The rows that have a text, and those where it is first, repeated, or followed by a name."""

    rows: int
    first: int
    repeated: int
    followed: int


def candidate_in(found: Gathering, name: str, times: int) -> Place:
    """The candidate whom a cell names."""
    if name in ERRORS:
        raise InputError(f"{quoted(name)} is a spreadsheet's error, and no candidate.")
    return found.meet(name, times)


def given_marks(options: ReadOptions) -> dict[str, str]:
    """The option `marks`, by each text in one spelling."""
    return {word(text): meaning.strip().lower() for text, meaning in options.marks.items()}


class Choices:
    """Settles what each of the `texts` means, by how the `rows` use it, or else asks.

    `separator` is what parted a row, if it was one cell.
    """

    def __init__(
        self,
        found: Gathering,
        options: ReadOptions,
        texts: Iterable[str],
        rows: Sequence[Sequence[str]],
        separator: str = "",
    ) -> None:
        self._found, self._options, self._in_one_cell = found, options, bool(separator)
        self._rows = rows[:: 1 + len(rows) // _SAMPLE]
        given = given_marks(options)
        spelt = {text: word(text) for text in texts}
        self._meaning = {text: given.get(each) or _mark(each) for text, each in spelt.items()}
        for meaning in set(self._meaning.values()) - {"", *MEANINGS}:
            raise InputError(
                f"Among names, {quoted(meaning)} is no meaning. Give {', '.join(MEANINGS)}."
            )
        unsettled = [text for text, meaning in self._meaning.items() if not meaning]
        likely = [text for text in unsettled if text in MISSING or _may_be_mark(spelt[text])]
        if "0" in likely and "1" in spelt:
            likely.remove("0")  # Candidates may be numbered from 0.
        if all(len(text) > 1 or spelt[text] == "x" for text in unsettled):
            likely += [text for text in unsettled if spelt[text] == "x"]
        names = dict.fromkeys(text for text in unsettled if text not in likely)
        self._settle_marks(likely, names)
        self._check_names(names)
        if separator:
            self._tied = {t: t.split("=") for t in names if separator in SIGNS and "=" in t}
        else:
            self._tied = self._joined(names)

    def place(self, text: str, times: int) -> Place:
        """The candidates at the rank where this text stands, on so many ballots."""
        if (meaning := self._meaning[text]) in ("empty", "overvote"):
            return OVERVOTE if meaning == "overvote" else ()
        names = self._tied.get(text, [text])
        return tuple(c for name in names for c in candidate_in(self._found, name, times))

    def _usage(self, text: str, names: Container[str]) -> _Usage:
        rows = [(row, row.index(text)) for row in self._rows if text in row]
        return _Usage(
            len(rows),
            sum(at == 0 for _, at in rows),
            sum(row.count(text) > 1 for row, _ in rows),
            sum(any(cell != text and cell in names for cell in row[at:]) for row, at in rows),
        )

    def _settle_marks(self, likely: list[str], names: Collection[str]) -> None:
        """A mark fills the end of a row, often more than once. A name does neither."""
        capitals = not any(map(str.islower, names))
        for text in likely:
            used = self._usage(text, names)
            never_first = not used.first and (text == "NA" or 2 * used.rows <= len(self._rows))
            alone = self._in_one_cell and used.first == used.rows
            signs = (
                text in MISSING and text not in ("None", "NA"),
                text in ("under", "over", "blank", "skip") and capitals,
                (used.repeated or _PHRASE.fullmatch(word(text))) and 2 * used.followed <= used.rows,
                not used.followed and (never_first or alone),
            )
            if not any(signs):
                raise _name_or_mark(text)
        self._take_as_marks(likely)

    def _take_as_marks(self, texts: list[str]) -> None:
        self._meaning |= {t: "overvote" if word(t) in ("over", "ov") else "empty" for t in texts}
        if texts:
            self._found.remarks.append(about_names("marks-for-nobody", texts))

    def _check_names(self, names: Collection[str]) -> None:
        """Ask about a name that is used as a mark is, since each jurisdiction has its own."""
        padding = Counter(r[-1] for r in self._rows if r[2:] and r[-1] == r[-2])
        # A table that has a word for no choice needs no second one.
        has_mark = any(text and meaning == "empty" for text, meaning in self._meaning.items())
        for text, times in padding.items() if not has_mark else ():
            if text in names and text[1:] and times >= max(2, len(self._rows) / 50):
                used = self._usage(text, names)
                if 5 * used.followed <= used.rows <= 3 * used.repeated and used.first < used.rows:
                    raise _name_or_mark(text)
        # Where every ranking ends with its separator, a cell without one is something else.
        rankings = [row for row in self._rows if row[1:]] if self._in_one_cell else []
        if rankings and not any(row[-1] for row in rankings):
            ranked = {word(name) for name in {name for row in rankings for name in row}}
            lone = [row[0] for row in self._rows if row[0] in names and word(row[0]) not in ranked]
            # If every ranking has all the names, a word that none has is no candidate.
            if lone and any(len(row) < len(ranked) for row in rankings):
                raise _name_or_mark(lone[0])
            self._take_as_marks(lone)

    def _joined(self, names: Collection[str]) -> dict[str, list[str]]:
        """The texts that are several names, such as `Ann|Bo`, each with those names."""
        alone, tied = {word(name) for name in names}, dict[str, list[str]]()
        for text in names if self._options.joined != "name" else ():
            if parts := _parts(text, alone):
                several, sure = parts
                # “Paris, Texas” is no tie of those two if a ballot ranks “Paris” beside it.
                if ("|" not in text or " | " in text) and len(tied) < _MOST_CHECKED:
                    own = {part.strip() for part in several}
                    sure &= all(own.isdisjoint(row) for row in self._rows if text in row)
                if not (sure or self._options.joined):
                    raise Ambiguous(f"{quoted(text)} may be one name or several.", "joined")
                tied[text] = several
        if unusual := [text for text in tied if "|" not in text]:
            self._found.remarks.append(about_names("names-tied", unusual))
        return tied


def _may_be_mark(text: str) -> bool:
    return bool(_LIKELY.fullmatch(text) or _PHRASE.fullmatch(text))


def _mark(text: str) -> str:
    """The meaning of a text that is nobody's name, or else nothing."""
    if text in NOTHING or _UNDERVOTE.fullmatch(text):
        return "empty"
    return "overvote" if _OVERVOTE.fullmatch(text) else ""


def _name_or_mark(text: str) -> Ambiguous:
    return unknown(f"{quoted(text)} may be a candidate, or a mark for no choice.", text, MEANINGS)


def _parts(text: str, alone: Collection[str]) -> tuple[list[str], bool] | None:
    """The names that a text may be made of, and whether it surely is."""
    parts = [part for part in re.split("[|,;=]", text) if part.strip()]
    if parts[1:] and all(word(part) in alone for part in parts):
        return parts, True
    if "|" in text.strip("|"):
        parts = text.split("|")
        return parts, " | " not in text and any(word(part) in alone for part in parts)
    spaced = made_of(text, alone)
    if spaced is None:
        return _with_unknown_name(text, alone)
    return spaced, " ".join(spaced) == text and all(" " in name for name in spaced)


def _with_unknown_name(text: str, alone: Collection[str]) -> tuple[list[str], bool] | None:
    """A name of two words or more, beside as many that may be someone whom no other ballot has."""
    words = text.split()
    for cut in range(2, min(len(words) - 1, 6)):
        halves = [" ".join(words[:cut]), " ".join(words[cut:])]
        if any(word(half) in alone for half in halves) and text.istitle():
            return halves, False
    return None
