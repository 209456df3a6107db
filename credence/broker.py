"""A message queue in a folder, so that a real Celery worker runs with no Redis.

Kombu's own filesystem transport names a message before writing it, so under load a worker can read
an empty one. Here a message is written aside and renamed into place, and is claimed by deleting it.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):  # type: ignore[misc]
    """Each queue is a folder, and each message a file."""

    def _folder(self, queue: str) -> Path:
        folder = Path(self.connection.client.transport_options["folder"], queue)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self._folder(queue).glob("*.json"))

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4()}.draft"
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                text = path.read_text()
                path.unlink()
                return loads(text)
            except (FileNotFoundError, ValueError):
                continue  # Another worker took it, or a power cut emptied it: the sweep resends.
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):  # type: ignore[misc]
    """The transport that `CELERY_BROKER_TRANSPORT` names."""

    Channel = Channel
    driver_type = driver_name = "folder"
    default_port = 0
