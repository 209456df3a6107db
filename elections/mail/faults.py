"""What can go wrong with a message, and whose fault a mail server's refusal is."""

import re
from enum import Enum, auto


class Blame(Enum):
    """Whose fault it is, which decides what happens next."""

    SERVER = auto()
    """The server's, the account's or the settings': any message would have fared the same."""
    PROBABLY_SERVER = auto()
    """It reads like the server's, but came once the server knew which message this was."""
    MESSAGE_FOR_NOW = auto()
    MESSAGE_FOR_GOOD = auto()
    UNCONFIRMED = auto()
    """The whole message went out, and no answer came back."""


class Fault(Exception):
    """Why a message was not sent, in words for an organiser."""

    def __init__(self, blame: Blame, why: str) -> None:
        super().__init__(why)
        self.blame = blame


def _any_of(*patterns: str) -> str:
    """Not compiled until a refusal comes, since that would slow the start of every process."""
    return "(?i)" + "|".join(patterns)


def _status(subject_and_detail: str) -> str:
    """An enhanced status code of RFC 3463, temporary or permanent."""
    return rf"^\d+ #?[45]\.({subject_and_detail})\b"


_PLAINLY_THE_MESSAGE = _any_of(
    r"gr[ae]y.?list|postgrey",
    r"receiving mail|receive limit|tried to reach|InvalidRecipients",
    r"message (size|(is )?too (big|large))|size limit",
)
_PLAINLY_THE_SERVER = _any_of(
    r"^(421|432|454|530|534|535|538) ",
    _status(r"1\.[78]|1\.90|2\.25\d|4\.5|7\.(0 .*\bTLS|8|9|1[14]|2[5-7]|57|60|7\d\d)"),
    r"\bsender|\bsending\b|\bsend.?as|\bsubmission|\boutbound|\boutgoing|\bfrom.? (address|header)",
    r"(not allowed|not permitted|not authori[sz]ed|permissions?) to (send|relay)",
    r"relay(ing)? (access |is )?(denied|disallowed|prohibited|not |limit|quota)",
    r"(unable to|not|cannot|can't|won't) relay|(mail|no) relay|rcpthosts",
    r"authenticat|\bauth\b|credentials|starttls|\blog.?in\b",
    r"client host|\byour (ip|account|domain|plan)|\byou( have|'ve)? (exceeded|reached)",
    r"\b(daily|hourly|monthly)\b|\bper (second|minute|hour|day)|rate.?limit|throttl|\bcredits\b",
    r"(send|message|mail)s? (limit|quota)|too many (messages|e?-?mails|recipients)",
    r"not verified|unverified|sandbox",
)
_LIKELY_THE_MESSAGE = _any_of(
    r"^552 ",
    _status(r"[126]\.\d+|3\.4"),
    r"mailbox|inbox|over.?quota|(disk|storage|user|recipient)('s)? quota|user unknown|no such user",
    r"(invalid|illegal|unknown) (recipient|address)|^550 5\.4\.1 recipient",
    r"\bspam\b|virus|malware|phishing|\bcontent\b",
)
_LIKELY_THE_SERVER = _any_of(
    _status(r"3\.[0125]|5\.3"),
    r"quota|\blimits?\b|\brate\b|too (many|much|fast)|suspended|spamhaus|b(lack|lock).?list",
    r"system storage|system problem|service failure|server error|local (error|problem)|queue file",
)
_ADDRESS_OR_LINK = re.compile(r"\S+@\S+|https?://\S+")


def blame_for(code: int, text: str, address_taken: bool) -> Blame:
    """Whose fault a refusal of a recipient or of a message's text is.

    Codes alone do not tell: providers answer 550 or 554 for a used-up quota as for a bad address,
    and many servers refuse a sender only once they hear the recipient. Messages differ in little
    but their address, so once that is taken, a lasting refusal with no clue may meet them all.
    """
    reply = f"{code} {_ADDRESS_OR_LINK.sub('', text)}"
    own = Blame.MESSAGE_FOR_GOOD if code >= 500 else Blame.MESSAGE_FOR_NOW
    clues = (
        (_PLAINLY_THE_MESSAGE, own),
        (_PLAINLY_THE_SERVER, Blame.PROBABLY_SERVER),
        (_LIKELY_THE_MESSAGE, own),
        (_LIKELY_THE_SERVER, Blame.PROBABLY_SERVER),
    )
    unexplained = Blame.PROBABLY_SERVER if address_taken and code >= 500 else own
    return next((blame for clue, blame in clues if re.search(clue, reply)), unexplained)
