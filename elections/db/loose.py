"""How ballots are stored until they are sealed.

A database keeps rows in the order in which they came, and scraps of them after they are deleted.
Only rewriting a whole table clears those, and every election shares the table. So each election's
ballots are encrypted under a key of its own, and sealing has only that key to wipe.

A ballot is one byte for each candidate: their place from 1, or 0 for unranked. All of an election's
ballots therefore have one length.
"""

import hmac
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from elections.db.cipher import Cipher, new_key
from elections.models import Ballot, BallotKey, Contest, Election
from rules.ballots.profile import Ranking

_TRACKER_BYTES = 32


class Key:
    """Finds, locks and opens one election's ballots."""

    def __init__(self, key: str) -> None:
        self._key, self._cipher = key.encode(), Cipher(key)

    def slot(self, tracker: str) -> str:
        """The primary key of a tracker's ballot. Without this key, it does not give the tracker."""
        return hmac.digest(self._key, tracker.encode(), "sha256")[:16].hex()

    def lock(self, tracker: str, marks: bytes) -> bytes:
        return self._cipher.lock(bytes.fromhex(tracker) + marks)

    def unlock(self, content: bytes | memoryview) -> tuple[str, bytes]:
        """A ballot's tracker and its marks."""
        data = self._cipher.unlock(bytes(content))
        return data[:_TRACKER_BYTES].hex(), data[_TRACKER_BYTES:]


def make_key(election: Election) -> None:
    """Give an election a key, in place of any that it had."""
    BallotKey.objects.update_or_create(election=election, defaults={"key": new_key()})


def key_of(election: Election) -> Key | None:
    """None before the opening, and once the ballots are sealed."""
    stored = BallotKey.objects.filter(election=election).values_list("key", flat=True).first()
    return Key(stored) if stored else None


def holds(election: Election, tracker: str) -> bool:
    """Whether this tracker's ballot is among the loose ones."""
    key = key_of(election)
    return key is not None and Ballot.objects.filter(pk=key.slot(tracker)).exists()


def opened(election: Election) -> Iterator[tuple[str, bytes]]:
    """Each ballot's tracker and marks."""
    if key := key_of(election):
        yield from map(key.unlock, election.ballots.values_list("content", flat=True).iterator())


def marks_of(ranking: Ranking, candidates: int) -> bytes:
    """One contest's part of a ballot.

    >>> list(marks_of(((2,), (0, 3)), 4))
    [2, 0, 1, 2]
    """
    marks = bytearray(candidates)
    for rank, place in enumerate(ranking, 1):
        for candidate in place:
            marks[candidate] = rank
    return bytes(marks)


def counts(ballots: Iterable[bytes], contests: Sequence[Contest], number: int) -> Counter[Ranking]:
    """How many of these ballots give each ranking, in one of an election's contests.

    The withdrawn are left out. They would mark the ballots that were cast before they withdrew.
    """
    edges = [0, *accumulate(len(contest.names) for contest in contests)]
    start, end = edges[number - 1 : number + 1]
    standing = [(c.index, (c.index,)) for c in contests[number - 1].standing]
    found: Counter[Ranking] = Counter()
    for marks, times in Counter(ballot[start:end] for ballot in ballots).items():
        places: dict[int, tuple[int, ...]] = {}
        for index, alone in standing:
            if rank := marks[index]:
                places[rank] = places.get(rank, ()) + alone
        found[tuple(places[rank] for rank in sorted(places))] += times
    return found
