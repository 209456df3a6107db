"""Where this copy of Credence keeps its files, and what its command is called."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (ROOT / "manage.py").exists()
DATABASE = "credence.sqlite3"
SECRET_KEY = "secret-key"
COMMAND = "./run" if IN_CHECKOUT else "credence"


def data_folder() -> Path:
    """`CREDENCE_DATA`, or `data/` in a checkout, or the user's folder for this application."""
    default = ROOT / "data" if IN_CHECKOUT else click.get_app_dir("credence")
    return Path(os.environ.get("CREDENCE_DATA") or default).expanduser().absolute()


def cache_folder() -> Path:
    """Where compiled kernels go. Whatever makes the data folder first must make it private."""
    with suppress(OSError):  # Counting a file needs no data folder.
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return data_folder() / "cache"


def secret_key(folder: Path) -> str:
    """The key in a data folder, made on first use. Processes that start together get one key."""
    path = folder / SECRET_KEY
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()
