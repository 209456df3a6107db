"""The rounds of a transfer count, as codes and in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from rules.documents import field_names
from rules.prose import numbers
from rules.prose.sentence import sentence
from rules.prose.words import listed

Code = Literal[
    "quota", "lot", "example-lot", "surplus", "excluded", "excluded-earlier", "hopeless", "elected"
]

_SENTENCES = {
    "quota": ("{who} reaches the quota.", "{who} reach the quota."),
    "lot": ("{who} have been level throughout, so the lot decides.",),
    "example-lot": (
        "{who} have been level throughout, so a lot would decide. Here is one way it can go.",
    ),
    "surplus": ("{who}’s surplus of {votes} is transferred.",),
    "excluded": ("{who} is excluded.",),
    "excluded-earlier": ("{who} is excluded, having had fewer votes in an earlier round.",),
    "hopeless": ("{who} are excluded, since none of them can catch up.",),
    "elected": ("{who} is elected.", "{who} are elected."),
}
"""Each step's sentence for one candidate and, where that differs, for several."""


@dataclass(frozen=True)
class Step:
    """Something that happens to some candidates. Only a surplus has `votes`."""

    code: Code
    candidates: tuple[str, ...]
    votes: int | float = 0

    @property
    def is_lot(self) -> bool:
        return self.code in ("lot", "example-lot")

    def __str__(self) -> str:
        pattern = _SENTENCES[self.code][-1 if self.candidates[1:] else 0]
        return pattern.format(who=listed(self.candidates), votes=numbers.decimal(self.votes))


@dataclass(frozen=True)
class Round(Mapping[str, Any]):
    """The votes of those elected or continuing, the votes that nobody holds, and what follows.

    `action` is the `steps` in words. A round can also be read by key, as in `round["votes"]`.
    """

    votes: dict[str, int | float]
    exhausted: int | float
    steps: tuple[Step, ...] = ()
    action: str = sentence()

    def word(self) -> str | None:
        return " ".join(map(str, self.steps)) or None

    def __getitem__(self, key: str) -> Any:
        if key not in field_names(Round):
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(field_names(Round))

    def __len__(self) -> int:
        return len(field_names(Round))
