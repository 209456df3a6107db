"""Collecting a file's candidates and ballots, with the repairs that all formats share."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from rules import limits
from rules.ballots.edits import best_only, without
from rules.ballots.names import as_seen
from rules.ballots.no_opinion import among, parts
from rules.ballots.profile import Profile, Ranking
from rules.errors import InputError
from rules.formats.reading import Reading
from rules.formats.text import quoted
from rules.prose.words import counted, listed, one_line
from rules.settings import Unranked

Place = tuple[int, ...]

REPEATED = "ranked someone twice: the best rank counts"
SKIPPED = "skipped a rank: the later ranks close up"
_WHOLE_WITH_POINT = re.compile(r"^(\d+)\.0$")
_SPELLINGS_KEPT = 50_000


class Gathering:
    """Readers declare candidates or meet them on ballots, add ballots, and ask for the reading."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.ballots = 0
        self.repairs: list[str] = []
        self.notes: list[str] = []
        self._labels: list[object] = []
        self._exact: dict[str, Place] = {}
        self._folded: dict[str, Place] = {}
        self._met: dict[Place, Counter[str]] = {}
        self._spelt: dict[str, tuple[Place, str]] = {}
        self._counts: dict[Ranking, int] = {}
        self._abstaining = False
        self._mended: Counter[str] = Counter()

    def declare(self, name: str, label: object = None) -> Place:
        """Add a candidate whom the file tells apart from all others, by its `label` or position."""
        limits.check_candidates(len(self.names) + 1)
        place, label = (len(self.names),), len(self.names) + 1 if label is None else label
        name = one_line(name) or f"Candidate {label}"
        self.names.append(name)
        self._labels.append(label)
        self._exact.setdefault(name, place)
        self._folded.setdefault(_key(name), place)
        return place

    def find(self, spelling: str) -> Place | None:
        """The candidate of this name, if there is one yet."""
        if known := self._spelt.get(spelling):
            return known[0]
        name = one_line(spelling)
        place = self._exact.get(name) or self._folded.get(_key(name))
        if place and len(self._spelt) < _SPELLINGS_KEPT:
            self._spelt[spelling] = place, name
        return place

    def meet(self, spelling: str, times: int) -> Place:
        """The candidate that some ballots name, who is added if new. Empty if it is no name."""
        place, name = self._spelt.get(spelling) or (self.find(spelling), one_line(spelling))
        if place is None:
            if not as_seen(name):
                return ()
            place = self.declare(name)
            self._met[place] = Counter()
        if place in self._met:
            self._met[place][name] += times
        return place

    def add(
        self, places: Sequence[Place], times: int, unranked: Iterable[int] | None = None
    ) -> None:
        """Add ballots. If `unranked` is given, they have no opinion on anyone else not ranked."""
        ranking = best_only(places)
        if ranking != tuple(places):
            self.mend(REPEATED, times * (sum(map(len, ranking)) < sum(map(len, places))))
            filled = [bool(place) for place in places]
            self.mend(SKIPPED, times * (not all(filled[: sum(filled)])))
        if unranked is not None:
            # Whether it leaves anyone out is known only once all candidates are.
            ranking, self._abstaining = among(ranking, unranked, limits.MAX_CANDIDATES + 1), True
        self.add_ranking(ranking, times)

    def add_ranking(self, ranking: Ranking, times: int) -> None:
        """Add ballots that need no repair."""
        if times:
            self.ballots += times
            limits.check_ballots(self.ballots)
            self._counts[ranking] = self._counts.get(ranking, 0) + times

    def mend(self, what: str, times: int) -> None:
        """Count a repair. `what` follows the number of ballots in a sentence."""
        if times:
            self._mended[what] += times

    def reading(
        self,
        format: str,
        title: str = "",
        seats: int | None = None,
        unranked: Unranked | None = None,
        withdrawn: Collection[int] = (),
    ) -> Reading:
        """All that was gathered."""
        if len(withdrawn) == len(self.names):
            raise InputError("The file has no candidates and no ballots to count.", line=1)
        repairs: list[str] = []
        names = _distinct(self._commonest(repairs), self._labels, repairs)
        repairs += [f"{counted(n, 'ballot')} {what}." for what, n in self._mended.items()]
        gone = [names[c] for c in sorted(withdrawn)]
        profile = without(Profile(names, self._settled()), gone)
        if gone:
            repairs.append(f"Withdrawn, and so taken off every ballot: {listed(gone)}.")
        if seats is not None and not 0 < seats < max(2, len(profile.candidates)):
            repairs.append(
                f"The file's {counted(seats, 'seat')} cannot be contested by "
                f"{counted(len(profile.candidates), 'candidate')}, so that number is not used."
            )
            seats = None
        self.notes += _lookalikes([names[c] for (c,) in self._met])
        report = (*repairs, *self.repairs), tuple(self.notes)
        return Reading(profile, format, one_line(title), *report, seats, unranked)

    def _settled(self) -> dict[Ranking, int]:
        if not self._abstaining:
            return self._counts
        counts: Counter[Ranking] = Counter()
        for ranking, times in self._counts.items():
            places, rest = parts(ranking)
            counts[places if rest is None else among(places, rest, len(self.names))] += times
        return dict(counts)

    def _commonest(self, repairs: list[str]) -> list[str]:
        names = list(self.names)
        for (c,), spellings in self._met.items():
            # Of equally common spellings, “Ann” is likelier to be meant than “ANN” or “ann”.
            names[c] = max(spellings, key=lambda s: (spellings[s], s not in (s.upper(), s.lower())))
            if others := [quoted(other) for other in spellings if other != names[c]]:
                times = counted(spellings.total() - spellings[names[c]], "time")
                repairs.append(f"{quoted(names[c])} was also spelt {listed(others)}, {times}.")
        return names


def _key(name: str) -> str:
    """A table with gaps, saved by a program, has 3 in one column and 3.0 in the next."""
    return _WHOLE_WITH_POINT.sub(r"\1", as_seen(name))


def _lookalikes(names: list[str]) -> list[str]:
    """Names that differ only in accents, spaces or punctuation. The user can tell, and merge."""
    alike = defaultdict(list)
    for name in names:
        letters = unicodedata.normalize("NFKD", name.casefold())
        alike["".join(filter(str.isalnum, letters)) or name].append(quoted(name))
    groups = (group for group in alike.values() if len(group) > 1)
    return [f"{listed(group)} look alike, but are counted apart." for group in groups]


def _distinct(names: list[str], labels: list[object], repairs: list[str]) -> tuple[str, ...]:
    """Different ids are different candidates, so a shared name gets the id after it."""
    uses = Counter(names)
    repairs += [
        f"{times} candidates are named {quoted(name)}: each has their number added."
        for name, times in uses.items()
        if times > 1
    ]
    taken, distinct = set(names), []
    for name, label in zip(names, labels, strict=True):
        if uses[name] > 1:
            while name in taken:
                name = f"{name} ({label})"
            taken.add(name)
        distinct.append(name)
    return tuple(distinct)
