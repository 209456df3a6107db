"""What is said of a candidate, and how each part is checked. Pages, tables and the API share it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from elections.errors import Refused
from elections.limits import MAX_LINK_LENGTH, MAX_NAME_LENGTH, MAX_STATEMENT_LENGTH
from elections.models import Candidate, Contest
from rules.ballots.names import as_seen
from rules.formats.text import quoted
from rules.prose.words import one_line

_CONTROLS = re.compile(r"[\0-\x08\x0e-\x1f\x7f]")
_LINE_END = re.compile(r"\r\n|[\r\v\f]")
_web_address = URLValidator(["http", "https"])


@dataclass(frozen=True)
class About:
    """Each field is stored under the same name in a `Candidate`."""

    description: str = ""
    affiliation: str = ""
    link: str = ""
    picture_id: str | None = None

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        return cls(**{name: getattr(candidate, name) for name in vars(cls())})

    @property
    def filled(self) -> dict[str, Any]:
        """The fields that are not empty."""
        return {name: value for name, value in vars(self).items() if value}

    def over(self, other: Self) -> Self:
        """With the other's parts wherever this has none."""
        return replace(other, **self.filled)


NOTHING = About()


def spare(contest: Contest) -> dict[str, About]:
    """By name, of those who were taken off a draft. Older drafts hold only a description."""
    return {
        name: About(kept) if isinstance(kept, str) else About(**kept)
        for name, kept in contest.spare_descriptions.items()
    }


def statement(typed: str) -> str:
    """A line break counts as one character, whichever system wrote it."""
    text = _CONTROLS.sub("", _LINE_END.sub("\n", typed)).strip()
    return _within(MAX_STATEMENT_LENGTH, text, "statement")


def affiliation(typed: str) -> str:
    text = _within(MAX_NAME_LENGTH, one_line(typed), "affiliation")
    return text if as_seen(text) else ""


def link(typed: str) -> str:
    """An http or https address. One that is typed without either gets https."""
    if not (text := _within(MAX_LINK_LENGTH, one_line(typed), "link")):
        return ""
    address = text if re.match(r"\w+://", text) else f"https://{text}"
    try:
        _web_address(address)
        # What stands before an @ can pose as the host.
        if "@" not in urlsplit(address).netloc:
            return address
    except (ValidationError, ValueError):
        pass
    raise Refused(f"{quoted(text)} is not a web address, such as https://example.org.")


def _within(most: int, text: str, what: str) -> str:
    if len(text) > most:
        raise Refused(f"The {what} has {len(text):,} characters, and the limit is {most:,}.")
    return text
