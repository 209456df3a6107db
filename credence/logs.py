"""Keeping secrets, and advice that does not apply, out of the log."""

import logging
import re

_ONE_TIME_LINK = re.compile(r"/(set-up|welcome)/\S+")
_UNKNOWN_HOST = (
    "Refused a request for an address that Credence does not know as its own. "
    "If people use that address, put it in CREDENCE_URL."
)


class Discreet(logging.Formatter):
    """Django logs a failed request's path, and a sign-in link's path is its secret."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "django.security.DisallowedHost":
            # Django would give a traceback, and name a setting that an operator cannot set.
            plain = {"msg": _UNKNOWN_HOST, "args": (), "exc_info": None, "exc_text": None}
            record = logging.makeLogRecord(vars(record) | plain)
        return _ONE_TIME_LINK.sub(r"/\1/…", super().format(record))
