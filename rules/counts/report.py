"""The result document of a count, typed. docs/counting.md describes each field."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from rules.counts.warnings import Warnings
from rules.documents import Document, parse
from rules.errors import InputError
from rules.prose.values import Brief, described
from rules.registry import rule_named
from rules.results.result import Result
from rules.settings import StatedSettings

FORMAT = 1


class Results(dict[str, Result]):
    """Results by the rule's id. In JSON, the rule's row says what type its result has."""

    @classmethod
    def from_json(cls, data: object) -> Self:
        parts = parse(dict[str, Document], data)
        return cls({rule: parse(rule_named(rule).result, part) for rule, part in parts.items()})


def check_counted(rule: object, results: Mapping[str, Result]) -> None:
    """Refuse anything but the id of a rule that has a result."""
    if not isinstance(rule, str):
        raise InputError(f'Pass one rule\'s id, such as "fb1", not {described(rule)}.')
    if rule not in results:
        raise InputError(f"“{rule}” is not among the rules of this count.")


@dataclass(frozen=True)
class Report(Brief):
    """What a count found. Unlike an `Outcome`, it holds no ballots, and so can be stored."""

    format: int
    version: str
    source: str
    settings: StatedSettings
    candidates: tuple[str, ...]
    ballots: int
    blanks: int
    firsts: list[int]
    wins: list[list[int]]
    margins: list[list[int]]
    results: Results
    warnings: Warnings

    def preferring(self, a: str, b: str) -> int:
        """The number of ballots with one candidate above another."""
        return self.wins[self.candidates.index(a)][self.candidates.index(b)]
