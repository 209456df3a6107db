"""A message in the form in which it travels: 7-bit text in short lines.

Only an address with letters beyond ASCII before its @ cannot be put so, and needs SMTPUTF8.
"""

from contextlib import suppress
from email import message, policy
from email.header import Header
from email.utils import format_datetime, formataddr, make_msgid, parseaddr
from typing import Any, NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone

from elections import addresses
from elections.mail.faults import Blame, Fault
from rules.prose.words import one_line

_HEADERS_AS_GIVEN = policy.SMTPUTF8.clone(refold_source="none")
_ALTERNATIVES, _RELATED = "=_alternatives", "=_related"
"""Boundaries between parts. Neither quoted-printable nor Base64 can hold “=_”."""


class Html(NamedTuple):
    """The same text as markup, and the picture that it shows by `Content-ID`."""

    markup: str
    picture: message.EmailMessage


class Letter(EmailMessage):
    """Plain text to one address, perhaps with an alternative in HTML."""

    def __init__(
        self,
        subject: str,
        text: str,
        to: str,
        reply_to: str = "",
        sender_name: str = "",
        html: Html | None = None,
    ) -> None:
        name, self.sender = _sender()
        self.sender_name, self.html = one_line(sender_name) or name or "Credence", html
        try:
            self.recipient = addresses.for_sending(to)
        except addresses.BadAddress as error:
            raise Fault(Blame.MESSAGE_FOR_GOOD, str(error)) from None
        super().__init__(one_line(subject), text, self.sender, [self.recipient])
        # An owner's address must not keep the voters from their mail.
        with suppress(addresses.BadAddress):
            if (replies := addresses.for_sending(reply_to)).isascii():
                self.reply_to = [replies]

    def message(self, **_: Any) -> Any:
        """The headers and the body. Django's own would send 8-bit text and encode addresses."""
        subject = str(self.subject)
        headers = {
            "Subject": Header(subject, _charset(subject), header_name="Subject").encode(),
            "From": f"{_display_name(self.sender_name)} <{self.sender}>",
            "To": self.recipient,
            "Reply-To": "".join(self.reply_to),
            "Date": format_datetime(timezone.now()),
            "Message-ID": make_msgid(domain=self.sender.rpartition("@")[2]),
            "Auto-Submitted": "auto-generated",  # An automatic reply would quote the code.
        }
        whole = message.EmailMessage(_HEADERS_AS_GIVEN)
        for name, value in headers.items():
            if value:
                whole.set_raw(name, value)
        whole.set_content(str(self.body), cte="quoted-printable")
        if self.html:
            shown = message.EmailMessage(_HEADERS_AS_GIVEN)
            shown.set_content(self.html.markup, subtype="html", cte="quoted-printable")
            shown.make_related(_RELATED)
            shown.set_param("type", "text/html")
            shown.attach(self.html.picture)
            whole.make_alternative(_ALTERNATIVES)
            whole.attach(shown)
        return whole


def _sender() -> tuple[str, str]:
    """A name and an address. The host's own may have no domain name, which parsers refuse."""
    if settings.DEFAULT_FROM_EMAIL == settings.HOSTS_SENDER:
        return "", settings.HOSTS_SENDER
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    try:
        return name, addresses.for_sending(address)
    except addresses.BadAddress as error:
        raise Fault(Blame.SERVER, f"The sender in EMAIL_FROM cannot be used. {error}") from None


def _charset(text: str) -> str:
    """Text that looks like an encoded word would be decoded by the reader, unless it is one."""
    return "ascii" if text.isascii() and "=?" not in text else "utf-8"


def _display_name(name: str) -> str:
    if _charset(name) == "ascii":
        return formataddr((name, "")).removesuffix(" <>")
    return Header(name, "utf-8", header_name="From").encode()
