"""A real SMTP server on loopback, which keeps what it is given."""

import re
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.server import free_port


class MailServer:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.messages = []
        self.refusals = {}
        """An SMTP answer to give for an address, in place of taking its mail."""

    def __enter__(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port)
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @contextmanager
    def away(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def recipients(self, subject=""):
        return [m["To"].split("@")[0] for m in self.messages if m["Subject"].startswith(subject)]

    def latest_to(self, user):
        """The text of the last message to an address that starts so, or None."""
        texts = [m.get_content() for m in self.messages if m["To"].startswith(f"{user}@")]
        return texts[-1] if texts else None

    def link_to(self, user):
        return re.search(r"http\S+", self.latest_to(user))[0]

    def code_of(self, user):
        return self.link_to(user).split("#")[1]
