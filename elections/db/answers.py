"""Keeping the answer to a request, for when the same request comes again.

An answer may hold voting codes. So it is encrypted under a key that is made from the request, which
only its sender has.
"""

import time
import zlib
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from elections.db import bulk
from elections.db.cipher import Cipher
from elections.models import Answer

KEPT_FOR = timedelta(days=1)
REMEMBERED_FOR = timedelta(days=30)
"""That the request was made is known for longer than a sign-in lasts."""
_PATIENCE, _LOOK_EVERY = 30, 0.05
"""Seconds for which a repeat waits for the first request to end."""


class Claim:
    """One request's row. `source` says where it came from, and `content` what it asks."""

    def __init__(self, source: str, content: str) -> None:
        self._key = _keyed("key", source)
        self._digest = _keyed("digest", source + content)
        self._cipher = Cipher(_keyed("cipher", source + content))
        self._own = Answer.objects.filter(pk=self._key, digest=self._digest)

    def take(self) -> bool:
        """Whether this is the first request from its source. If so, `keep` or `drop` it."""
        fresh = {"digest": self._digest}
        return Answer.objects.get_or_create(pk=self._key, defaults=fresh)[1]

    def is_repeat(self) -> bool:
        """Whether the source's last request asked the same."""
        return self._own.exists()

    def take_over(self) -> bool:
        """Like `take`, in place of another request from the same source."""
        other = Answer.objects.filter(pk=self._key).exclude(digest=self._digest)
        changes = {"digest": self._digest, "content": None, "asked_at": timezone.now()}
        return bool(other.update(**changes)) or self.take()

    def keep(self, answer: bytes) -> None:
        self._own.update(content=self._cipher.lock(zlib.compress(answer, 1)))

    def drop(self) -> None:
        """Forget a request that did nothing, so that it can be tried again."""
        bulk.delete(self._own)

    def answer(self) -> bytes | None:
        """Wait for the first request's answer. None if it was dropped, and empty if it has none."""
        until = time.monotonic() + _PATIENCE
        while (row := self._own.first()) and row.content is None and time.monotonic() < until:
            time.sleep(_LOOK_EVERY)
        if row is None:
            return None
        return zlib.decompress(self._cipher.unlock(bytes(row.content))) if row.content else b""


def forget_old() -> None:
    """Empty the answers that are old, and at last forget their requests."""
    now = timezone.now()
    old = Answer.objects.filter(asked_at__lt=now - KEPT_FOR)
    if old.exclude(content=b"").exists():
        old.exclude(content=b"").update(content=b"")
    if (stale := old.filter(asked_at__lt=now - REMEMBERED_FOR)).exists():
        bulk.delete(stale)


def _keyed(purpose: str, value: str) -> str:
    return salted_hmac(f"elections.answers.{purpose}", value, algorithm="sha256").hexdigest()
