"""A dataclass's text field that is worded, from its other fields, each time that it is read.

What is stored is then a code and its arguments, and the sentence can be reworded or translated.
The field itself goes into JSON, so it is always English. `word` gives the reader's language.
Data from release 0.1.0 has sentences with no arguments, and those are read as they were written.
"""

from typing import Any, Protocol

from rules.prose.language import english


class Worded(Protocol):
    def word(self) -> str | None:
        """The sentence, or None if the arguments for it are missing."""


class Sentence:
    """The descriptor behind `sentence`."""

    def __get__(self, holder: Worded | None, owner: type | None = None) -> str:
        if holder is None:
            return ""  # What `dataclass` takes as the field's default.
        with english():
            worded = holder.word()
        return as_written(holder) if worded is None else worded

    def __set__(self, holder: Worded, text: str) -> None:
        vars(holder)["_as_written"] = text


def sentence() -> Any:
    """Declare the one text field of a dataclass that has a `word` method."""
    return Sentence()


def is_sentence(kind: type, field: str) -> bool:
    """Whether a dataclass declares this field with `sentence`."""
    return any(isinstance(vars(base).get(field), Sentence) for base in kind.__mro__)


def as_written(holder: object) -> str:
    """The sentence as it stood in the JSON that this was read from."""
    return str(vars(holder).get("_as_written", ""))
