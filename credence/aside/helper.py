"""What a helper does in its own process."""

import os
import pickle
import sys
from contextlib import closing
from typing import Any

IN_HELPER = "credence.aside"
"""A key in the WSGI environment of a request that has been handed over."""


def respond(reading: int, writing: int) -> None:
    """Read a request from one file descriptor, and write its answer to the other."""
    from credence.wsgi import application  # Whose middleware imports this module.

    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        pickle.dump((int(status.split()[0]), headers), answer)

    with os.fdopen(reading, "rb") as asked, os.fdopen(writing, "wb") as answer:
        own = {"wsgi.input": asked, "wsgi.errors": sys.stderr, IN_HELPER: True}
        with closing(application(pickle.load(asked) | own, start_response)) as pieces:
            answer.writelines(pieces)
