"""What every reader returns."""

from dataclasses import dataclass

from rules.profile import Profile


@dataclass(frozen=True)
class Reading:
    """A file's profile, with its format, its own title, and each repair made to it, in words."""

    profile: Profile
    format: str
    title: str
    repairs: tuple[str, ...]
