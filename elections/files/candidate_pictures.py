"""Giving many uploaded pictures to their candidates, by the names of the files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from elections.lifecycle import pictures
from elections.lifecycle.plans import ContestPlan
from elections.models import Picture
from rules.ballots.names import as_seen, bare_words
from rules.formats.text import quoted
from rules.prose.words import listed

MOST_AT_ONCE = 200


@dataclass
class Album:
    """`applied_to` fills in `given` and `notes`."""

    files: Mapping[str, Picture]
    """By the name of the file."""
    wanted: Mapping[str, str]
    """By a candidate's name, the file that a table asks for."""
    given: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def applied_to(self, contest: ContestPlan) -> ContestPlan:
        """Each gets the file that their row names, or else the one that is named for them."""
        wanted = {as_seen(name): cell for name, cell in self.wanted.items()}
        by_name = {as_seen(file): file for file in self.files}
        by_stem = _unless_shared({file: PurePosixPath(file).stem for file in self.files})
        stems = {name: stem for stem, name in _unless_shared({n: n for n in contest.names}).items()}
        used, missing = set(), []
        for name in contest.candidates:
            asked = re.split(r"[/\\]", wanted.get(as_seen(name), ""))[-1]
            stem = _words(asked) if asked else stems.get(name, "")
            if file := by_name.get(as_seen(asked)) or by_stem.get(stem):
                contest = contest.describing(name, picture_id=pictures.keep(self.files[file]))
                self.given.append(name)
                used.add(file)
            elif asked and not contest.pictures.get(name):
                missing.append(quoted(name))
        if unused := [quoted(file) for file in self.files if file not in used]:
            self.notes.append(f"No name matches {listed(unused, 'or')}.")
        if missing:
            self.notes.append(
                f"No picture came for {listed(missing, 'or')}. Choose the files along with the "
                "table: Credence fetches nothing from the web."
            )
        return contest


def _words(text: str) -> str:
    """What “solar_kettle” and “Solar Kettle” have in common."""
    return " ".join(bare_words(text.replace("_", " ")))


def _unless_shared(texts: Mapping[str, str]) -> dict[str, str]:
    """The keys by their texts' words, but for any two that those do not tell apart."""
    found: dict[str, list[str]] = {}
    for key, text in texts.items():
        found.setdefault(_words(text), []).append(key)
    return {words: keys[0] for words, keys in found.items() if words and len(keys) == 1}
