"""Talking to the mail server, a step at a time, so that each has its own wait and its own faults.

Django's backend has one timeout for all steps, and cannot tell whether a lost connection came
before or after the message.
"""

import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.mail import DNS_NAME, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from elections import addresses
from elections.mail.faults import Blame, Fault, blame_for
from elections.mail.letters import Letter

SECONDS: dict[str, float] = {
    "greeting": 300,
    "command": 300,
    "DATA": 120,
    "text": 180,
    "end of text": 600,
    "QUIT": 5,
}
"""How long each step may take: RFC 5321, section 4.5.3.2. Nothing hangs on the answer to QUIT."""

_DJANGOS = "django.core.mail.backends.smtp.EmailBackend"


def backend() -> BaseEmailBackend:
    """Ours in place of Django's SMTP backend. Any other, such as a test runner's, is respected."""
    chosen: BaseEmailBackend = Backend() if settings.EMAIL_BACKEND == _DJANGOS else get_connection()
    return chosen


class Backend(BaseEmailBackend):
    """Sends letters over one connection for as long as that lasts. It raises only `Fault`."""

    _session: "_Session | None" = None

    def send_messages(self, email_messages: Sequence[Any]) -> int:
        for letter in email_messages:
            try:
                self._begun(letter).finish(letter)
            except Fault:
                self.close()
                raise
        return len(email_messages)

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _begun(self, letter: Letter) -> "_Session":
        if self._session:
            # Many servers take only so many messages on one connection.
            with suppress(Fault):
                return self._session.begin(letter)
            self.close()
        self._session = _Session(_connect())
        self._session.introduce()
        return self._session.begin(letter)


def _connect() -> smtplib.SMTP:
    options: dict[str, Any] = {"local_hostname": str(DNS_NAME), "timeout": SECONDS["greeting"]}
    try:
        host = addresses.ascii_domain(settings.EMAIL_HOST)
        if settings.EMAIL_USE_SSL:
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(host, settings.EMAIL_PORT, context=context, **options)
        return smtplib.SMTP(host, settings.EMAIL_PORT, **options)
    except (OSError, ValueError) as error:
        raise Fault(Blame.SERVER, _explained(error)) from error


class _Session:
    """One connection to the server."""

    def __init__(self, client: smtplib.SMTP) -> None:
        self._client = client

    def introduce(self) -> None:
        """Say hello, and start TLS and sign in if the settings say so."""
        try:
            self._client.ehlo_or_helo_if_needed()
            if settings.EMAIL_USE_TLS:
                if not self._client.has_extn("starttls"):
                    why = "The mail server does not offer STARTTLS, which EMAIL_URL asks for."
                    raise Fault(Blame.SERVER, why)
                self._client.starttls(context=ssl.create_default_context())
                self._client.ehlo_or_helo_if_needed()
            if settings.EMAIL_HOST_USER and settings.EMAIL_HOST_PASSWORD:
                self._sign_in(settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD)
        except (OSError, ValueError) as error:
            raise Fault(Blame.SERVER, _explained(error)) from error

    def begin(self, letter: Letter) -> "_Session":
        """Name the sender."""
        options, blame = "", Blame.SERVER
        if not (letter.sender + letter.recipient).isascii():
            self._require_utf8(letter)
            options = " SMTPUTF8" + " BODY=8BITMIME" * self._client.has_extn("8bitmime")
            blame = Blame.PROBABLY_SERVER
        code, text = self._ask(f"MAIL FROM:<{letter.sender}>{options}", blame)
        if code != 250:
            raise Fault(blame, f"The mail server refused the sender: {code} {text}")
        return self

    def finish(self, letter: Letter) -> None:
        """Name the recipient, and hand over the text."""
        code, text = self._ask(f"RCPT TO:<{letter.recipient}>", Blame.PROBABLY_SERVER)
        if code not in (250, 251):
            raise _refusal(code, text, address_taken=False)
        code, text = self._ask("DATA", Blame.PROBABLY_SERVER, wait="DATA")
        if code != 354:
            raise _refusal(code, text, address_taken=True)
        dots_doubled = re.sub(rb"(?m)^\.", b"..", letter.message().as_bytes())
        self._say(dots_doubled + b".", Blame.PROBABLY_SERVER, "text")
        code, text = self._hear(Blame.UNCONFIRMED, "end of text")
        if code // 100 != 2:
            raise _refusal(code, text, address_taken=True)

    def close(self) -> None:
        with suppress(Fault):
            self._ask("QUIT", Blame.SERVER, wait="QUIT")
        self._client.close()

    def _require_utf8(self, letter: Letter) -> None:
        if not self._client.has_extn("smtputf8"):
            ours = not letter.sender.isascii()
            raise Fault(
                Blame.SERVER if ours else Blame.MESSAGE_FOR_GOOD,
                f"{'The sender in EMAIL_FROM' if ours else 'The address'} has letters beyond ASCII "
                "before its @, and the mail server cannot carry those: it lacks SMTPUTF8.",
            )

    def _sign_in(self, user: str, password: str) -> None:
        """`SMTP.login` would try a wrong password once for each method, and takes only ASCII."""
        offered = set(self._client.esmtp_features.get("auth", "").upper().split())
        if not offered:
            why = "The mail server offers no way to sign in. It may need smtp+tls:// in EMAIL_URL."
            raise Fault(Blame.SERVER, why)
        exposed = not (settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL)
        if not offered & {"PLAIN", "LOGIN"} or (exposed and "CRAM-MD5" in offered):
            self._client.login(user, password)
            return
        plain = "PLAIN" in offered
        code, text = self._client.docmd("AUTH", "PLAIN" if plain else "LOGIN")
        for answer in [f"\0{user}\0{password}"] if plain else [user, password]:
            if code == 334:
                code, text = self._client.docmd(b64encode(answer.encode()).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, text)

    def _ask(self, command: str, if_lost: Blame, wait: str = "command") -> tuple[int, str]:
        self._say(command.encode(), if_lost, wait)
        return self._hear(if_lost, wait)

    def _say(self, line: bytes, if_lost: Blame, wait: str) -> None:
        try:
            self._allow(wait)
            self._client.send(line + b"\r\n")
        except OSError as error:
            raise Fault(if_lost, _explained(error)) from error

    def _hear(self, if_lost: Blame, wait: str) -> tuple[int, str]:
        try:
            self._allow(wait)
            code, text = self._client.getreply()
        except OSError as error:
            raise Fault(if_lost, _explained(error)) from error
        if code < 200:
            raise Fault(if_lost, "The mail server's answer was not SMTP.")
        return code, _text(text)

    def _allow(self, wait: str) -> None:
        if self._client.sock:
            self._client.sock.settimeout(SECONDS[wait])


def _refusal(code: int, text: str, address_taken: bool) -> Fault:
    blame, what = blame_for(code, text, address_taken), "message" if address_taken else "address"
    refused = "said" if blame == Blame.PROBABLY_SERVER else f"refused the {what}"
    return Fault(blame, f"The mail server {refused}: {code} {text}")


def _explained(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        reply = f"{error.smtp_code} {_text(error.smtp_error)}"
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return (
                f"The mail server did not accept the user name and password in EMAIL_URL: {reply}"
            )
        return f"The mail server said: {reply}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"The mail server's certificate cannot be trusted: {error.verify_message}"
    if isinstance(error, ssl.SSLError):
        return f"TLS with the mail server failed. Check the start and port of EMAIL_URL: {error}"
    if isinstance(error, smtplib.SMTPServerDisconnected):
        silent = isinstance(error.__context__, TimeoutError)
        return f"The mail server {'did not answer in time' if silent else 'hung up'}."
    return f"The mail server could not be reached: {getattr(error, 'strerror', None) or error}"


def _text(answer: bytes | str) -> str:
    text = answer.decode(errors="replace") if isinstance(answer, bytes) else answer
    return " ".join(text.split())
