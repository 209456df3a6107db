"""Reading environment variables, exactly as they are written. An empty one counts as unset.

No error quotes a value, since it may be a secret that was put in the wrong variable.
"""

import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from credence import paths

_ON, _OFF = ("1", "true", "on", "yes", "y", "ok"), ("", "0", "false", "off", "no", "n")


def text(name: str) -> str:
    """A variable without the white space round it."""
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    """A switch, which is off unless it is set."""
    value = text(name).lower()
    if value not in _ON + _OFF:
        raise ImproperlyConfigured(f"{name} must be 1 for on, or 0 for off.")
    return value in _ON


def number(name: str, default: int, least: int) -> int:
    """A whole number."""
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")
    return int(value)


def choice(name: str, default: str, choices: tuple[str, ...]) -> str:
    """One of a few words."""
    value = text(name) or default
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}.")
    return value


def secret_key(data: Path) -> str:
    """CREDENCE_SECRET_KEY, or else the key in the data folder."""
    given, file = text("CREDENCE_SECRET_KEY"), data / paths.SECRET_KEY
    key = given or paths.secret_key(data)
    if len(key) < 50:
        advice = f" To use the key in {file}, unset it." if given and file.exists() else ""
        raise ImproperlyConfigured(
            f"{'CREDENCE_SECRET_KEY' if given else file} must hold 50 or more random characters."
            + advice
        )
    return key
