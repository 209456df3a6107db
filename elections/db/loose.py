"""How ballots are stored until they are sealed.

A database keeps rows in the order in which they came, and scraps of them after they are deleted.
Only rewriting a whole table clears those, and every election shares the table. So each election's
ballots are encrypted under a key of its own, and sealing has only that key to wipe.

A ballot is one byte for each candidate: their place from 1, 0 for unranked, or `NO_OPINION`. Its
length therefore says nothing of how it ranks. The bytes go contest by contest, and those of options
that voters added come after them all, oldest first. A ballot that was cast before an addition just
ends sooner, and has no opinion on what it lacks.
"""

import hashlib
import hmac
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Protocol, TypeVar

from elections.db import plain
from elections.db.cipher import Cipher, new_key
from elections.models import BallotKey, Contest, Election
from rules.ballots.no_opinion import among
from rules.ballots.profile import Ranking

SECRET = re.compile(r"^[A-Za-z0-9_-]{22,128}$")
"""Room for 128 random bits or more, in hex or base64url."""
NO_OPINION = 255
_TRACKER_BYTES = 32
_KEY = 'SELECT "key" FROM elections_ballotkey WHERE election_id = %s'
_CONTENT = "SELECT content FROM elections_ballot WHERE slot = %s"


class _Candidate(Protocol):
    @property
    def pk(self) -> int: ...
    @property
    def added(self) -> bool: ...


Standing = TypeVar("Standing", bound=_Candidate)


class Key:
    """Finds, locks and opens one election's ballots."""

    def __init__(self, key: str) -> None:
        self._key, self._cipher = key.encode(), Cipher(key)

    def slot(self, tracker: str) -> str:
        """The primary key of a tracker's ballot. Without this key, it does not give the tracker."""
        return hmac.digest(self._key, tracker.encode(), "sha256")[:16].hex()

    def tracker_of(self, voter_id: int) -> str:
        """For one who is known by any of their codes. Without this key, it points to nobody."""
        return hmac.digest(self._key, f"voter {voter_id}".encode(), "sha256").hex()

    def lock(self, tracker: str, marks: bytes) -> bytes:
        return self._cipher.lock(bytes.fromhex(tracker) + marks)

    def unlock(self, content: bytes | memoryview) -> tuple[str, bytes]:
        """A ballot's tracker and its marks."""
        data = self._cipher.unlock(bytes(content))
        return data[:_TRACKER_BYTES].hex(), data[_TRACKER_BYTES:]


def tracker_for(election: Election, secret: str) -> str:
    """A ballot's key: the SHA-256 of the election's id, a colon and the secret."""
    return hashlib.sha256(f"{election.pk}:{secret}".encode()).hexdigest()


def make_key(election: Election) -> None:
    """Give an election a key, in place of any that it had."""
    BallotKey.objects.update_or_create(election=election, defaults={"key": new_key()})


def key_of(election: Election) -> Key | None:
    """None before the opening, and once the ballots are sealed."""
    stored = plain.row(_KEY, election.pk)
    return Key(*stored) if stored else None


def marks_under(key: Key, tracker: str) -> bytes | None:
    """Those of this tracker's ballot, if it is among the loose ones."""
    stored = plain.row(_CONTENT, key.slot(tracker))
    return key.unlock(*stored)[1] if stored else None


def opened(election: Election) -> Iterator[tuple[str, bytes]]:
    """Each ballot's tracker and marks."""
    if key := key_of(election):
        yield from map(key.unlock, election.ballots.values_list("content", flat=True).iterator())


def marks_of(ranking: Ranking, candidates: int, no_opinion: Iterable[int] = ()) -> bytes:
    """One contest's marks, by the candidates' indexes.

    >>> list(marks_of(((2,), (0, 3)), 5, no_opinion=[4]))
    [2, 0, 1, 2, 255]
    """
    marks = bytearray(candidates)
    for rank, place in enumerate(ranking, 1):
        for candidate in place:
            marks[candidate] = rank
    for candidate in no_opinion:
        marks[candidate] = NO_OPINION
    return bytes(marks)


def in_layout(candidates: Iterable[Standing]) -> list[Standing]:
    """Whom each byte of a ballot is about. Give the candidates contest by contest."""
    return sorted(candidates, key=lambda candidate: candidate.pk if candidate.added else 0)


def counts(ballots: Iterable[bytes], contests: Sequence[Contest], number: int) -> Counter[Ranking]:
    """How many of these ballots give each ranking, in one of an election's contests.

    The withdrawn are left out. They would mark the ballots that were cast before they withdrew.
    """
    contest = contests[number - 1]
    laid_out = in_layout(each for own in contests for each in own.candidates.all())
    alone = [(candidate.index,) for candidate in contest.standing]
    position = {candidate.pk: at for at, candidate in enumerate(laid_out)}
    own = [position[candidate.pk] for candidate in contest.standing]
    whole = (ballot.ljust(len(laid_out), bytes([NO_OPINION])) for ballot in ballots)
    found: Counter[Ranking] = Counter()
    for marks, times in Counter(map(_picker(own), whole)).items():
        found[_ranking(alone, marks, len(contest.names))] += times
    return found


def agree(one: bytes, other: bytes, contests: Sequence[Contest]) -> bool:
    """Whether two ballots say the same of those who are standing.

    To leave an option unranked is to agree with a ballot that was made before it was added.
    """
    earlier, later = sorted((one, other), key=len)
    earlier += bytes(NO_OPINION if mark else 0 for mark in later[len(earlier) :])
    return all(len(counts([earlier, later], contests, c.number)) == 1 for c in contests)


def _picker(positions: list[int]) -> Callable[[bytes], bytes]:
    """A function from a ballot to its bytes at these positions, which mostly lie in one run."""
    runs: list[slice] = []
    for at in positions:
        start = runs.pop().start if runs and runs[-1].stop == at else at
        runs.append(slice(start, at + 1))
    if len(runs) == 1:
        return itemgetter(runs[0])
    return lambda ballot: b"".join([ballot[run] for run in runs])


def _ranking(alone: list[tuple[int]], marks: bytes, candidates: int) -> Ranking:
    """`alone` has each mark's candidate as a place. Rankings share those, which saves memory."""
    marked: dict[int, tuple[int, ...]] = {}
    for place, mark in zip(alone, marks, strict=True):
        marked[mark] = marked.get(mark, ()) + place
    unranked, no_opinion = marked.pop(0, ()), marked.pop(NO_OPINION, ())
    places = tuple(marked[rank] for rank in sorted(marked))
    return among(places, unranked, candidates) if no_opinion else places
