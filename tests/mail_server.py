"""A real SMTP server on loopback, which keeps what it is given."""

import asyncio
import re
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from ipaddress import ip_address

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.server import free_port

HANG_UP = "hang up"
"""An answer that is none: the server drops the connection."""


def certified(file, address="127.0.0.1", days=1):
    """A server's TLS context, with a new certificate. Clients trust it if `file` is theirs."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Test mail server")
    valid = now - timedelta(days=9), now + timedelta(days=days)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *valid)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


class MailServer:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.messages, self.envelopes = [], []
        self.refusals = {}
        """An SMTP answer to give for an address, in place of taking its mail."""
        self.answers = {}
        """An answer to give everyone at "MAIL", at "RCPT" or after the "DATA"."""
        self.per_connection = None
        """The most messages that it takes on one connection."""
        self.confirming = threading.Event()
        """While this is clear, it keeps each message and withholds its answer."""
        self.confirming.set()
        self.password, self.sign_ins, self.offers = None, 0, 0
        self._options = {}

    def __enter__(self):
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, authenticator=self._check, **self._options
        )
        self._controller.start()
        return self

    def restart(self, **options):
        """With these options of aiosmtpd's."""
        with self.away():
            self._options = options

    def _check(self, server, session, envelope, mechanism, given):
        self.sign_ins += 1
        return AuthResult(success=given.password.decode() == self.password, handled=False)

    def __exit__(self, *_):
        self._controller.stop()

    @contextmanager
    def away(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.offers += 1
        session.offers = getattr(session, "offers", 0) + 1
        if self.per_connection and session.offers > self.per_connection:
            return "421 4.7.0 Too many messages on this connection"
        envelope.mail_from, envelope.mail_options = address, options
        return _given(server, self.answers.get("MAIL"))

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return _given(server, self.refusals.get(address) or self.answers.get("RCPT"))

    async def handle_DATA(self, server, session, envelope):
        answer = self.answers.get("DATA")
        if answer in (None, HANG_UP):
            self.envelopes.append(envelope)
            text = envelope.content.replace(b"\r\n", b"\n")
            self.messages.append(message_from_bytes(text, policy=policy.default))
        while not self.confirming.is_set():
            await asyncio.sleep(0.01)
        return _given(server, answer)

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


def _given(server, answer):
    if answer == HANG_UP:
        server.transport.abort()
    return answer or "250 OK"
