"""What reading a file mended or assumed: a code with its arguments, and the wording of each code.

Codes and the meaning of their arguments are stored, so they must not change. The wording may.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from rules.formats.text import quoted
from rules.prose.sentence import sentence
from rules.prose.words import all_of, counted, listed

BallotRepairCode = Literal[
    "ranked-twice",
    "skipped-rank",
    "weight-counted",
    "weight-ignored",
    "unlisted-candidate",
    "mark-for-unranked",
    "missing-value",
    "overvote",
    "no-winner",
    "tie-skipped",
    "ended-at-overvote",
    "ended-at-skips",
]
"""Repairs to single ballots. Their one argument is the `number` of such ballots."""
RepairCode = Literal[
    BallotRepairCode,
    "other-spellings",
    "shared-name",
    "withdrawn",
    "seats-unusable",
    "undeclared-candidates",
    "more-ballots-than-stated",
    "rows-left-out",
    "rank-without-column",
    "highest-is-best",
    "worst-is-first",
    "absent-from-file",
    "counted-as",
    "dropped",
    "write-ins-removed",
    "marks-for-nobody",
    "names-tied",
    "as-written",
]
"""What was mended. Release 0.1.0 stored only sentences, and each of those is `as-written`."""
NoteCode = Literal[
    "no-ballots",
    "lookalikes",
    "taken-as-title",
    "option-unused",
    "rows-above-header",
    "count-column",
    "columns-unread",
    "no-header",
    "lowest-is-best",
    "no-numbers-to-reverse",
    "same-ballots",
    "debian-rules",
    "encoding",
    "ids-without-counts",
    "repeated-voters",
    "gaps-not-judged",
]
"""What was assumed or passed over."""
Code = Literal[RepairCode, NoteCode]

MOST_KEPT = 12
"""A list of names or lines is cut to this length where no sentence shows it whole."""


@dataclass(frozen=True)
class Remark:
    """One repair or note. Its row in `WORDING` shows which arguments a code has."""

    code: Code
    number: int = 0
    name: str = ""
    names: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    total: int = 0
    """How many `names` or `lines` there were, before they were cut to `MOST_KEPT`."""
    stated: int = 0
    """A number that the file gives, and that its content contradicts."""
    source: str = ""
    """The file that it concerns, where a contest has several."""
    text: str = sentence()

    @property
    def is_repair(self) -> bool:
        """Whether something was mended. Otherwise this is a note."""
        return self.code in get_args(RepairCode)

    def word(self) -> str | None:
        """The sentence, or None for one that is shown as it was written."""
        if self.code == "as-written":
            return None
        worded = WORDING[self.code](self)
        return f"{self.source}: {worded}" if self.source else worded


def about_names(code: Code, names: Sequence[str], name: str = "", number: int = 0) -> Remark:
    """A remark on any number of names, which keeps only the first of them."""
    return Remark(code, number, name, tuple(names[:MOST_KEPT]), total=len(names))


def counted_as(new_names: Mapping[str, str]) -> list[Remark]:
    """A remark on each name that changes."""
    return [
        Remark("counted-as", name=new, names=(old,)) for old, new in new_names.items() if old != new
    ]


def _quotes(remark: Remark) -> str:
    return listed(list(map(quoted, remark.names)), total=remark.total)


def _ballots(what: str) -> Callable[[Remark], str]:
    return lambda r: f"{counted(r.number, 'ballot')} {what}."


WORDING: dict[Code, Callable[[Remark], str]] = {
    "ranked-twice": _ballots("ranked someone twice: the best rank counts"),
    "skipped-rank": _ballots("skipped a rank: the later ranks close up"),
    "weight-counted": _ballots("had a weight, and each counts as that many ballots"),
    "weight-ignored": _ballots("had a weight that the file does not allow: each counts once"),
    "unlisted-candidate": _ballots("ranked someone who is not a listed candidate, and is left out"),
    "mark-for-unranked": _ballots(
        "had a dash, 0 or the like in place of a rank, which means unranked"
    ),
    "missing-value": _ballots("had “NA” or the like, which is taken as an empty cell"),
    "overvote": _ballots("had an overvote, which is passed over like a skipped rank"),
    "no-winner": _ballots("named no winner, and so each is blank"),
    "tie-skipped": _ballots("had several names at one rank, which is passed over as an overvote"),
    "ended-at-overvote": _ballots("ended at an overvote: the later ranks do not count"),
    "ended-at-skips": _ballots("ended at two skipped ranks in a row: the later ranks do not count"),
    "marks-for-nobody": lambda r: f"Taken as no choice, and not as a name: {_quotes(r)}.",
    "names-tied": lambda r: f"Taken as several names, tied: {_quotes(r)}.",
    "other-spellings": lambda r: (
        f"{quoted(r.name)} was also spelt {_quotes(r)}, {counted(r.number, 'time')}."
    ),
    "shared-name": lambda r: (
        f"{r.number} candidates are named {quoted(r.name)}: each has their number added."
    ),
    "withdrawn": lambda r: (
        f"Withdrawn, and so taken off every ballot: {listed(r.names, total=r.total)}."
    ),
    "seats-unusable": lambda r: (
        f"The file's {counted(r.stated, 'seat')} cannot be contested by "
        f"{counted(r.number, 'candidate')}, so that number is not used."
    ),
    "undeclared-candidates": lambda r: (
        f"Ballots name {r.number:,} more than the declared candidates, starting with "
        f"{quoted(r.name)}. They are counted too."
    ),
    "more-ballots-than-stated": lambda r: (
        f"The file declares {counted(r.stated, 'ballot')} but holds {r.number:,}. All are counted."
    ),
    "rows-left-out": lambda r: (
        f"Left out as asked, or as totals, notes or header: {counted(r.total, 'row')}, at line "
        f"{listed([str(line) for line in r.lines], total=r.total)}."
    ),
    "worst-is-first": lambda r: "Whoever is named first, or as the verdict, is taken as the worst.",
    "rank-without-column": lambda r: (
        f"No column is headed as rank {r.number}. Later ranks close up."
    ),
    "highest-is-best": lambda r: "The highest number is taken as the best.",
    "absent-from-file": lambda r: (
        f"Not in this file, so none of its ballots ranks them: {listed(r.names, total=r.total)}."
    ),
    "counted-as": lambda r: (
        f"{listed([quoted(n) for n in r.names])} is counted as {quoted(r.name)}."
    ),
    "dropped": lambda r: f"Dropped from every ballot: {all_of(r.names)}.",
    "write-ins-removed": lambda r: (
        "Marked as undeclared write-ins, who cannot be elected, and so taken off every ballot: "
        f"{listed(r.names, total=r.total)}."
    ),
    "debian-rules": lambda r: (
        "Debian's majority ratios and quorum are not applied, so its own outcome may differ."
    ),
    "encoding": lambda r: (
        f"The file is not Unicode, and is read in the encoding {r.name}. If that is wrong, so are "
        f"these names: {listed(r.names, most=MOST_KEPT, total=r.total)}."
    ),
    "repeated-voters": lambda r: (
        f"More than one row comes from each of {counted(r.number, 'voter')}. All are counted."
    ),
    "gaps-not-judged": lambda r: (
        "An entry that a judge left out is taken as not seen, unless unranked is set to “last”."
    ),
    "ids-without-counts": lambda r: (
        "As in droop's files, a ballot's id is taken to be followed by its first choice."
    ),
    "no-ballots": lambda r: "The file holds no ballots.",
    "lookalikes": lambda r: f"{_quotes(r)} look alike, but are counted apart.",
    # In these four, the names are pieces of the file that `text.excerpt` has already shortened.
    "taken-as-title": lambda r: f"“{r.name}” is taken as the title.",
    "option-unused": lambda r: f"The option “{r.name}” is not used.",
    "count-column": lambda r: f"“{r.name}” gives each row's number of ballots.",
    "columns-unread": lambda r: (
        "Columns that are not read: "
        f"{listed([f'“{n}”' for n in r.names], most=MOST_KEPT, total=r.total)}."
    ),
    "rows-above-header": lambda r: (
        f"The first {r.number + 1} rows are taken as the header, or as a title above it."
    ),
    "no-header": lambda r: "There is no header, so each row is taken as a ranking, best first.",
    "lowest-is-best": lambda r: "The lowest number is taken as the best: 1 is first.",
    "no-numbers-to-reverse": lambda r: (
        "This format has no numbers whose direction could be changed."
    ),
    "same-ballots": lambda r: f"Its ballots are those of {r.name}. Both are counted.",
}
