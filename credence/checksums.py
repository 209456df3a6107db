"""A backup's checksum: its SHA-256, after its last page, where SQLite ignores it."""

import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path

_MARK = b"CRDN"
"""The database's application id. It says that a checksum must follow, so none can be cut off."""
_MARK_AT = 68
_DIGEST_BYTES, _SMALLEST_PAGE, _PIECE = 32, 512, 2**20


def add(file: Path) -> None:
    """Finish a backup, and see it safely on disk."""
    with closing(sqlite3.connect(file)) as database:
        database.execute(f"PRAGMA application_id={int.from_bytes(_MARK)}")
    with file.open("ab") as backup:
        backup.write(_digest(file, file.stat().st_size))
        backup.flush()
        os.fsync(backup.fileno())


def holds(file: Path) -> bool:
    """Whether an SQLite file is as it was written. Backups from before 0.4.0 cannot say."""
    size = file.stat().st_size
    with file.open("rb") as backup:
        backup.seek(_MARK_AT)
        if backup.read(len(_MARK)) != _MARK and size % _SMALLEST_PAGE == 0:
            return True
        backup.seek(size - _DIGEST_BYTES)
        return backup.read() == _digest(file, size - _DIGEST_BYTES)


def _digest(file: Path, size: int) -> bytes:
    digest = hashlib.sha256()
    with file.open("rb") as backup:
        while piece := backup.read(min(_PIECE, size - backup.tell())):
            digest.update(piece)
    return digest.digest()
