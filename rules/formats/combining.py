"""Several files as one contest, with candidates matched by name, merged or dropped."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rules import limits
from rules.ballots.names import as_seen
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.errors import InputError
from rules.formats import encodings
from rules.formats.options import Ambiguous
from rules.formats.reading import Reading
from rules.formats.remarks import Remark, about_names, counted_as
from rules.formats.text import quoted
from rules.prose.words import UNRANKED_MEANS, listed, one_line
from rules.settings import Unranked


@dataclass(frozen=True)
class Part:
    """One file, by its name."""

    source: str
    reading: Reading


@dataclass(frozen=True)
class Combined:
    """The ballots of all `parts`. `changes` renames candidates, and an empty name drops one."""

    parts: Sequence[Part]
    changes: Mapping[str, str]

    @property
    def source(self) -> str:
        return listed([part.source for part in self.parts])

    @property
    def title(self) -> str:
        """The files' title, if those that have one agree."""
        titles = {part.reading.title for part in self.parts} - {""}
        return titles.pop() if len(titles) == 1 else ""

    @property
    def is_judged(self) -> bool:
        """Whether each file is a pairwise log or a judging sheet."""
        return all(part.reading.is_judged for part in self.parts)

    def check(self) -> Reading:
        """Raise `InputError` if the changes make no sense, or the whole is past a limit."""
        return self.reading

    @cached_property
    def _matches(self) -> list[dict[str, str]]:
        """For each file, its spelling of a name and the contest's."""
        files = [part.reading.profile.candidates for part in self.parts]
        # Where one file tells “Ann” from “ANN”, only the exact spelling can match.
        clashes = {
            key for names in files for key, n in Counter(map(as_seen, names)).items() if n > 1
        }
        keys = {n: n if as_seen(n) in clashes else as_seen(n) for names in files for n in names}
        limits.check_candidates(len(set(keys.values())))
        commonest: dict[str, str] = {}
        for name, _ in Counter(name for names in files for name in names).most_common():
            commonest.setdefault(keys[name], name)
        return [{name: commonest[keys[name]] for name in names} for names in files]

    @cached_property
    def found(self) -> list[str]:
        """Every candidate, before any change."""
        return list(dict.fromkeys(name for match in self._matches for name in match.values()))

    @cached_property
    def _final(self) -> dict[str, str]:
        """What each candidate is counted as."""
        by_key = {as_seen(name): name for name in self.found}
        asked = {}
        for old, new in self.changes.items():
            if (name := old if old in self.found else by_key.get(as_seen(old))) is None:
                raise InputError(f"{quoted(old)} is not a candidate.")
            asked[name] = one_line(new)
        final = {name: name for name in self.found}
        for old, new in asked.items():
            known = new if new in final else by_key.setdefault(as_seen(new), new)
            if new and known != old and asked.get(known, known) != known:
                raise InputError(
                    f"{quoted(old)} cannot count as {quoted(known)}, who is renamed or dropped too."
                )
            final[old] = (new if known == old else known) if as_seen(new) else ""
        self._check_encodings([name for name in self.found if name not in asked])
        if not any(final.values()):
            raise InputError("Every candidate is dropped. Keep some.")
        return {old: new for old, new in final.items() if new}

    def _check_encodings(self, unchanged: list[str]) -> None:
        """Refuse a name that is another file's in a wrong encoding."""
        twins = encodings.garbled(self.found) if self.parts[1:] else {}
        for wrong, right in twins.items():
            apart = any({wrong, right} <= set(match.values()) for match in self._matches)
            if wrong in unchanged and right in unchanged and not apart:
                raise InputError(
                    f"{encodings.doubt_about({wrong: right})} Give that file's encoding, or rename "
                    "the first to the second. To keep them apart, rename it to itself."
                )

    @cached_property
    def _renamed(self) -> list[Reading]:
        final = self._final
        candidates = list(dict.fromkeys(final.values()))
        return [
            part.reading.renamed(
                {own: final[name] for own, name in match.items() if name in final}, candidates
            )
            for part, match in zip(self.parts, self._matches, strict=True)
        ]

    @property
    def profiles(self) -> list[Profile]:
        """Each file's ballots, over the candidates of the whole contest."""
        return [reading.profile for reading in self._renamed]

    @cached_property
    def reading(self) -> Reading:
        """The whole contest. Ask `seats` and `unranked` for its settings."""
        first, profile = self.parts[0].reading, self.profiles[0]
        if len(self.parts) > 1:
            counts: Counter[Ranking] = Counter()
            for each in self.profiles:
                counts.update(each.counts)
            raters = tuple(rater for each in self.profiles for rater in each.raters)
            profile = Profile(profile.candidates, dict(counts), raters)
        return replace(
            first,
            profile=profile,
            title=self.title,
            remarks=self._remarks(),
            is_judged=self.is_judged,
        )

    def _remarks(self) -> tuple[Remark, ...]:
        """Those on each file, and then those on the user's changes."""
        remarks: list[Remark] = []
        first_with: dict[frozenset[tuple[Ranking, int]], str] = {}
        for part, match, profile in zip(self.parts, self._matches, self.profiles, strict=True):
            own, present = list(part.reading.remarks), set(match.values())
            if absent := [name for name in self._final if name not in present]:
                own.append(about_names("absent-from-file", absent))
            own += counted_as(match)
            if len(self.parts) > 1:
                if (ballots := frozenset(profile.counts.items())) in first_with:
                    own.append(Remark("same-ballots", name=first_with[ballots]))
                first_with.setdefault(ballots, part.source)
                own = [replace(remark, source=part.source) for remark in own]
            remarks += own
        if dropped := tuple(name for name in self.found if name not in self._final):
            remarks.append(Remark("dropped", names=dropped))
        return (*remarks, *counted_as(self._final))

    def seats(self, given: int | None = None) -> int:
        """The seats that the user gives, or else those on which the files agree."""
        stated = {part.reading.seats: part.source for part in self.parts if part.reading.seats}
        if given is None and len(stated) > 1:
            choices = {str(seats): f"as in {source}" for seats, source in stated.items()}
            raise Ambiguous("The files state different numbers of seats.", "seats", choices)
        return next(iter(stated), 1) if given is None else given

    def unranked(self, given: Unranked | None = None) -> Unranked:
        """The meaning that the user gives, or else that of the files in which it matters."""
        own: list[Unranked] = [part.reading.unranked or "last" for part in self.parts]
        if given or len(set(own)) == 1:
            return given or own[0]
        pairs = zip(own, self.profiles, strict=True)
        meant = {meaning for meaning, profile in pairs if _leaves_unranked(profile)}
        if len(meant) > 1:
            doubt = "The files give different meanings to leaving a candidate unranked."
            raise Ambiguous(doubt, "unranked", UNRANKED_MEANS)
        return meant.pop() if meant else "last"


def _leaves_unranked(profile: Profile) -> bool:
    return any(
        0 < sum(map(len, places)) < len(profile.candidates) if unranked is None else unranked
        for places, unranked in map(parts, profile.counts)
    )
