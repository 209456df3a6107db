"""Keeping secrets out of the log."""

import logging
import re

_ONE_TIME_LINK = re.compile(r"/(set-up|welcome)/\S+")


class Discreet(logging.Formatter):
    """Django logs a failed request's path, and a sign-in link's path is its secret."""

    def format(self, record: logging.LogRecord) -> str:
        return _ONE_TIME_LINK.sub(r"/\1/…", super().format(record))
