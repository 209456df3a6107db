"""Holding an organiser's input between its preview and its confirmation."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from elections.db import wipe
from elections.errors import Conflict
from elections.models import Election, Organiser, Pending

KEPT_FOR = timedelta(hours=1)
_GONE = "That preview has been used, replaced or left for over an hour."


def keep(content: Any, organiser: Organiser, election: Election | None = None) -> str:
    """Store content and return its key. It replaces this organiser's last for this election."""
    Pending.objects.filter(organiser=organiser, election=election).delete()
    return str(Pending.objects.create(content=content, organiser=organiser, election=election).pk)


def fetch(key: str, organiser: Organiser, election: Election | None = None) -> Any:
    """What is held under a key."""
    try:
        return Pending.objects.get(pk=key, organiser=organiser, election=election).content
    except (Pending.DoesNotExist, ValidationError):
        raise Conflict(_GONE) from None


def discard(key: str) -> None:
    """Forget what has been used."""
    Pending.objects.filter(pk=key).delete()


def use_up(key: str) -> None:
    """Discard content, or refuse if it has already gone.

    Call it in the transaction that stores the content, so that confirming twice stores it once.
    """
    if not Pending.objects.filter(pk=key).delete()[0]:
        raise Conflict(_GONE)


def discard_old() -> None:
    """Forget what was never confirmed."""
    old = Pending.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    had_voters = old.filter(election__isnull=False).exists()
    if old.delete()[0] and had_voters:
        wipe.erase_after_commit()
