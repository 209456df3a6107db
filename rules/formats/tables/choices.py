"""Cells that hold names: which are a candidate, which several, and which a mark for no choice."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from rules.errors import InputError
from rules.formats.gathering import OVERVOTE, Gathering, Place
from rules.formats.options import Ambiguous, ReadOptions, unknown
from rules.formats.remarks import about_names
from rules.formats.tables.cells import ERRORS, MISSING, NOTHING, word
from rules.formats.tables.lists import made_of
from rules.formats.text import quoted

MEANINGS = {
    "name": "it is a candidate's name",
    "empty": "it marks no choice",
    "overvote": "it marks an overvote",
}
_MARKS = dict.fromkeys(
    [*NOTHING, "no opinion", "no preference", "no selection", "no choice"], "empty"
)
_MARKS |= {"overvote": "overvote", "over vote": "overvote"}
_LIKELY = re.compile(
    r"under|over|blank|skip|none|no ?(body|one|vote|answer)|abstain(ed)?|abstention|spoil(t|ed)"
    r"|invalid|void|empty|missing|exhausted|did not vote|\?|0"
)
"""Marks in some tables, and names in others."""


def candidate_in(found: Gathering, name: str, times: int) -> Place:
    """The candidate whom a cell names."""
    if name in ERRORS:
        raise InputError(f"{quoted(name)} is a spreadsheet's error, and no candidate.")
    return found.meet(name, times)


def given_marks(options: ReadOptions) -> dict[str, str]:
    """The option `marks`, by each text in one spelling."""
    return {word(text): meaning.strip().lower() for text, meaning in options.marks.items()}


class Choices:
    """Settles what each of the `texts` means, by how the `rows` use it, or else asks."""

    def __init__(
        self,
        found: Gathering,
        options: ReadOptions,
        texts: Iterable[str],
        rows: Collection[Sequence[str]],
        in_one_cell: bool = False,
    ) -> None:
        self._found, self._rows, self._options = found, rows, options
        given = given_marks(options)
        spelt = {text: word(text) for text in texts}
        self._meaning = {t: given.get(w) or _MARKS.get(w, "") for t, w in spelt.items()}
        if wrong := [
            meaning for meaning in self._meaning.values() if meaning not in ("", *MEANINGS)
        ]:
            raise InputError(
                f"Among names, {quoted(wrong[0])} is no meaning. Give {', '.join(MEANINGS)}."
            )
        open_ = [text for text, meaning in self._meaning.items() if not meaning]
        likely = [text for text in open_ if text in MISSING or _LIKELY.fullmatch(spelt[text])]
        if "0" in likely and "1" in spelt:
            likely.remove("0")  # Candidates may be numbered from 0.
        names = [text for text in open_ if text not in likely]
        self._settle_marks(likely, names, in_one_cell)
        self._tied = {} if in_one_cell else self._joined(names)

    def place(self, text: str, times: int) -> Place:
        """The candidates at the rank where this text stands."""
        if (meaning := self._meaning[text]) in ("empty", "overvote"):
            return OVERVOTE if meaning == "overvote" else ()
        if text in self._tied:
            return tuple(
                c for name in self._tied[text] for c in candidate_in(self._found, name, times)
            )
        return candidate_in(self._found, text, times)

    def _settle_marks(self, likely: list[str], names: list[str], in_one_cell: bool) -> None:
        """A mark fills the end of a row, often more than once. A name does neither."""
        padded = len(names) < len(self._meaning)
        uses, repeats, first, followed = (Counter[str]() for _ in range(4))
        watched, is_name = set(likely if padded else names), set(names)
        for row in self._rows if watched else ():
            # Where no row has a gap, an unknown word may be the jurisdiction's mark for one.
            for text in watched.intersection(row if padded else row[-1:]):
                at = row.index(text)
                uses[text] += 1
                repeats[text] += row.count(text) > 1 and (padded or at > 0)
                first[text] += at == 0
                followed[text] += any(c != text and c in is_name for c in row[at:])
        for text in likely:
            shy = text in ("under", "over", "blank", "skip") and not any(map(str.islower, names))
            lone = in_one_cell and first[text] == uses[text]
            ends = not followed[text] and (
                lone or (not first[text] and 2 * uses[text] <= len(self._rows))
            )
            missing = text in MISSING and (
                text not in ("None", "NA") or not followed[text] + first[text]
            )
            fills = repeats[text] and 2 * followed[text] <= uses[text]
            if not (shy or ends or fills or missing):
                raise _name_or_mark(text)
            self._meaning[text] = "overvote" if word(text) == "over" else "empty"
        for text in names if not padded else ():
            if (
                repeats[text] > 1
                and 3 * repeats[text] >= uses[text]
                and 5 * followed[text] <= uses[text]
            ):
                raise _name_or_mark(text)
        if in_one_cell:
            self._check_lone_words(names)
        if likely:
            self._found.remarks.append(about_names("marks-for-nobody", likely))

    def _check_lone_words(self, names: list[str]) -> None:
        """Where every ranking ends with its separator, a cell without one is something else."""
        rankings = [row for row in self._rows if row[1:]]
        if rankings and not any(row[-1] for row in rankings):
            ranked = {word(name) for row in rankings for name in row}
            for text in names:
                if word(text) not in ranked:
                    raise _name_or_mark(text)

    def _joined(self, names: list[str]) -> dict[str, list[str]]:
        """The texts that are several names, such as `Ann|Bo`, each with those names."""
        alone, tied = {word(name) for name in names}, {}
        for text in names if self._options.joined != "name" else ():
            if parts := _parts(text, alone):
                several, sure = parts
                if not (sure or self._options.joined):
                    raise Ambiguous(f"{quoted(text)} may be one name or several.", "joined")
                tied[text] = several
        if unusual := [text for text in tied if "|" not in text]:
            self._found.remarks.append(about_names("names-tied", unusual))
        return tied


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
        return None
    return spaced, " ".join(spaced) == text and all(" " in name for name in spaced)
