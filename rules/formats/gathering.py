"""Collecting a file's candidates and ballots, with the repairs that all formats share."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rules import limits
from rules.ballots.edits import best_only, without
from rules.ballots.names import as_seen
from rules.ballots.no_opinion import among, parts
from rules.ballots.profile import Profile, Ranking
from rules.errors import InputError
from rules.formats import encodings
from rules.formats.options import Ambiguous, ReadOptions
from rules.formats.reading import Reading
from rules.formats.remarks import BallotRepairCode, Remark, about_names, counted_as
from rules.prose.words import one_line
from rules.settings import Unranked

Place = tuple[int, ...]

OVERVOTE: Place = (-1, -1)
"""A rank at which a counting machine found several marks, and did not record whose."""

NOBODY = -1
"""The rater of a row that names none."""

_WHOLE_WITH_POINT = re.compile(r"^(\d+)\.0$")
_SPELLINGS_KEPT = 50_000


class Gathering:
    """Readers declare candidates or meet them on ballots, add ballots, and ask for the reading."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._has_us_rules = bool(options.overvote or options.skipped == "end")
        self._raters: dict[int, dict[Ranking, int]] = defaultdict(dict)
        self.names: list[str] = []
        self.ballots = 0
        self.remarks: list[Remark] = []
        self._labels: list[object] = []
        self._exact: dict[str, Place] = {}
        self._folded: dict[str, Place] = {}
        self._met: dict[Place, Counter[str]] = {}
        self._spelt: dict[str, tuple[Place, str]] = {}
        self._counts: dict[Ranking, int] = {}
        self._abstaining = False
        self._mended: Counter[BallotRepairCode] = Counter()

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
        self,
        places: Sequence[Place],
        times: int,
        unranked: Iterable[int] | None = None,
        raters: Collection[int] = (),
    ) -> None:
        """Add ballots. If `unranked` is given, they have no opinion on anyone else not ranked.

        `raters` says who cast them, in equal shares.
        """
        if self._has_us_rules or OVERVOTE in places:
            counted = self._counted(places, times)
            if unranked is not None:
                unranked = set(unranked).union(*places).difference(OVERVOTE, *counted)
            places = counted
        ranking = best_only(places)
        if ranking != tuple(places):
            if sum(map(len, ranking)) < sum(map(len, places)):
                self.mend("ranked-twice", times)
            filled = [bool(place) for place in places]
            if not all(filled[: sum(filled)]):
                self.mend("skipped-rank", times)
        if unranked is not None:
            # More candidates may follow, so assume for now that the ballot leaves someone out.
            # `_settled` corrects that once their number is known.
            ranking, self._abstaining = among(ranking, unranked, limits.MAX_CANDIDATES + 1), True
        self._count(ranking, times)
        if times and raters:
            each = times // len(raters)
            for own in map(self._raters.__getitem__, raters):
                own[ranking] = own.get(ranking, 0) + each

    def _counted(self, places: Sequence[Place], times: int) -> list[Place]:
        """What is left of a ballot under the rules for overvotes and skipped ranks."""
        rule, kept, repairs = self.options.overvote, list[Place](), set[BallotRepairCode]()
        for at, place in enumerate(places):
            if rule == "end" and len(place) > 1:
                repairs.add("ended-at-overvote")
                break
            if self.options.skipped == "end" and place and at > 1 and not any(places[at - 2 : at]):
                repairs.add("ended-at-skips")
                break
            if place == OVERVOTE or (rule and len(place) > 1):
                repairs.add("overvote" if place == OVERVOTE else "tie-skipped")
                place = ()
            kept.append(place)
        for repair in sorted(repairs):
            self.mend(repair, times)
        return kept

    def add_ranking(self, ranking: Ranking, times: int) -> None:
        """Add ballots that skip no rank and repeat no candidate."""
        (self.add if self._has_us_rules else self._count)(ranking, times)

    def _count(self, ranking: Ranking, times: int) -> None:
        if times:
            self.ballots += times
            limits.check_ballots(self.ballots)
            self._counts[ranking] = self._counts.get(ranking, 0) + times

    def mend(self, code: BallotRepairCode, times: int) -> None:
        """Record that so many ballots needed this repair."""
        if times:
            self._mended[code] += times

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
        remarks: list[Remark] = []
        names = _distinct(self._commonest(remarks), self._labels, remarks)
        remarks += [Remark(code, number=times) for code, times in self._mended.items()]
        gone = [names[c] for c in sorted(withdrawn)]
        rated = sorted(self._raters.keys() - {NOBODY})
        counts, raters = self._settled(self._counts), [self._raters[rater] for rater in rated]
        if raters and counts.keys() != self._counts.keys():
            raters = list(map(self._settled, raters))
        profile = without(Profile(names, counts, tuple(raters)), gone)
        if gone:
            remarks.append(about_names("withdrawn", gone))
        if seats is not None and not 0 < seats < max(2, len(profile.candidates)):
            remarks.append(Remark("seats-unusable", number=len(profile.candidates), stated=seats))
            seats = None
        remarks += self.remarks
        remarks += _lookalikes([names[c] for (c,) in self._met])
        reading = Reading(profile, format, one_line(title), tuple(remarks), seats, unranked)
        return self._ungarbled(reading, [names[c] for (c,) in self._met])

    def _ungarbled(self, reading: Reading, met: list[str]) -> Reading:
        """An encoding can split only the names that ballots spell out, which have no ids."""
        twins = encodings.garbled(met) if self.options.garbled != "apart" else {}
        if not twins:
            return reading
        if not self.options.garbled:
            raise Ambiguous(encodings.doubt_about(twins), "garbled", line=1)
        mended = {name: twins.get(name, name) for name in reading.profile.candidates}
        reading = reading.renamed(mended, list(dict.fromkeys(mended.values())))
        return replace(reading, remarks=(*reading.remarks, *counted_as(twins)))

    def _settled(self, gathered: dict[Ranking, int]) -> dict[Ranking, int]:
        if not self._abstaining:
            return gathered
        counts: Counter[Ranking] = Counter()
        for ranking, times in gathered.items():
            places, rest = parts(ranking)
            counts[places if rest is None else among(places, rest, len(self.names))] += times
        return dict(counts)

    def _commonest(self, remarks: list[Remark]) -> list[str]:
        """Each name in its commonest spelling. The other spellings are added to `remarks`."""
        names = list(self.names)
        for (c,), spellings in self._met.items():
            # Of equally common spellings, “Ann” is likelier to be meant than “ANN” or “ann”.
            names[c] = max(spellings, key=lambda s: (spellings[s], s not in (s.upper(), s.lower())))
            if others := [other for other in spellings if other != names[c]]:
                times = spellings.total() - spellings[names[c]]
                remarks.append(about_names("other-spellings", others, name=names[c], number=times))
        return names


def _key(name: str) -> str:
    """What spellings of one name share. Programs write 3 as 3.0 in a column that has gaps."""
    return _WHOLE_WITH_POINT.sub(r"\1", as_seen(name))


def _lookalikes(names: list[str]) -> list[Remark]:
    """Names that differ only in accents, spaces or punctuation. The user can tell, and merge."""
    alike = defaultdict(list)
    for name in names:
        letters = unicodedata.normalize("NFKD", name.casefold())
        alike["".join(filter(str.isalnum, letters)) or name].append(name)
    return [about_names("lookalikes", group) for group in alike.values() if len(group) > 1]


def _distinct(names: list[str], labels: list[object], remarks: list[Remark]) -> tuple[str, ...]:
    """Different ids are different candidates, so a shared name gets the id after it."""
    uses = Counter(names)
    remarks += [Remark("shared-name", number=n, name=name) for name, n in uses.items() if n > 1]
    taken, distinct = set(names), []
    for name, label in zip(names, labels, strict=True):
        if uses[name] > 1:
            while name in taken:
                name = f"{name} ({label})"
            taken.add(name)
        distinct.append(name)
    return tuple(distinct)
