"""Lets a program translate the sentences that voters read. On its own, the library speaks English.

The functions have gettext's names, so that Django's `makemessages` finds what they are given.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from typing import Protocol


class Translator(Protocol):
    def get_language(self) -> str | None: ...
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...


class _English(NullTranslations):
    def get_language(self) -> str:
        return "en"


_ENGLISH = _English()
_translator: Translator = _ENGLISH
_instead = ContextVar[Translator | None]("instead", default=None)


def translate_with(translator: Translator) -> None:
    """Set, once, what translates for the whole process. It may answer differently by thread."""
    global _translator
    _translator = translator


@contextmanager
def english() -> Iterator[None]:
    """Translate nothing in this block, for text that is stored, exported or verified."""
    before = _instead.set(_ENGLISH)
    try:
        yield
    finally:
        _instead.reset(before)


def get_language() -> str | None:
    """The code of the language in use, as a key for caches."""
    return _current().get_language()


def gettext(message: str) -> str:
    return _current().gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _current().ngettext(singular, plural, number)


def pgettext(context: str, message: str) -> str:
    return _current().pgettext(context, message)


def gettext_noop(message: str) -> str:
    """Mark a constant, which is given to `gettext` when it is shown."""
    return message


def _current() -> Translator:
    return _instead.get() or _translator
