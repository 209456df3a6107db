"""Holding an organiser's files between their preview and its confirmation.

A file may name its voters, and must be read again whenever a column's role changes. So it is held
encrypted, under a secret that only the organiser's browser keeps. The database cannot open it.
"""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Self
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from elections.db.cipher import Cipher, new_key
from elections.errors import Conflict
from elections.models import Election, Organiser, Pending, PendingFile

KEPT_FOR = timedelta(hours=1)
MOST_PREVIEWS = 10
_GONE = (
    f"That preview has been used, discarded or left for over an hour, or {MOST_PREVIEWS} later "
    "ones have taken its place."
)


@dataclass(frozen=True)
class Ticket:
    """What opens one preview. Only its `key` is stored."""

    key: str
    secret: str

    @classmethod
    def keep(
        cls,
        files: Iterable[bytes],
        choices: bytes,
        organiser: Organiser,
        election: Election | None = None,
    ) -> Self:
        """Hold files, and the first choices about them."""
        row = Pending(organiser=organiser, election=election)
        ticket = cls(str(row.pk), new_key())
        row.choices = ticket._locked(choices)
        held = [PendingFile(pending=row, size=len(f), content=ticket._locked(f)) for f in files]
        own = Pending.objects.filter(organiser=organiser).order_by("-created_at")
        with transaction.atomic():
            row.save()
            for file in held:
                file.save()
            own.filter(pk__in=list(own.values_list("pk", flat=True)[MOST_PREVIEWS:])).delete()
        return ticket

    def choices(self, organiser: Organiser, election: Election | None = None) -> bytes:
        """The latest choices. Refuses a preview that is gone, or is someone else's."""
        row = Pending.objects.filter(pk=self.key, organiser=organiser, election=election).first()
        if row is None:
            raise Conflict(_GONE)
        return self._unlocked(bytes(row.choices))

    def choose(self, choices: bytes) -> None:
        """Replace the choices."""
        Pending.objects.filter(pk=self.key).update(choices=self._locked(choices))

    def files(self, expected: int) -> Iterator[bytes]:
        """The files, in their order."""
        rows = list(PendingFile.objects.filter(pending=UUID(self.key)).order_by("pk"))
        if len(rows) != expected:
            raise Conflict(_GONE)
        return (self._unlocked(bytes(row.content)) for row in rows)

    def _locked(self, data: bytes) -> bytes:
        return Cipher(self.secret).lock(zlib.compress(data, 1))

    def _unlocked(self, data: bytes) -> bytes:
        try:
            return zlib.decompress(Cipher(self.secret).unlock(data))
        except ValueError:
            raise Conflict("A preview opens only in the browser that began it.") from None


def discard(key: str) -> None:
    """Forget what is not wanted."""
    Pending.objects.filter(pk=key).delete()


def use_up(key: str) -> None:
    """Discard a preview, or refuse if it has already gone.

    Call it in the transaction that stores the content, so that confirming twice stores it once.
    """
    if not Pending.objects.filter(pk=key).delete()[1].get(Pending._meta.label):
        raise Conflict(_GONE)


def discard_old() -> None:
    """Forget what was never confirmed."""
    Pending.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
