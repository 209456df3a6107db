"""One way to write a profile, however its candidates and ballots were listed.

A ranking is spelled as bytes, which sort as the rankings would, and far more quickly. Each
candidate is their number plus 1, in two bytes, and a 0 ends each place.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, islice, pairwise

import numpy as np

from rules.ballots.marks import layout
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Batch, flattened
from rules.budget import Budget
from rules.settings import Unranked

_LETTER = np.dtype(">u2")
_BATCH_CELLS = 500_000
"""The most rankings times candidates in one batch."""


def normal_form(
    profile: Profile, unranked: Unranked, pairs_only: bool, budget: Budget
) -> dict[bytes, int]:
    """Candidates go by name, and rankings are sorted. Those that say the same are merged.

    Ballots that say nothing are left out: with `pairs_only`, all that compare no two candidates.

    >>> profile = Profile.from_rankings("BA", [["B", "A"], ["B"], [], ["A"]])
    >>> counts = normal_form(profile, "last", True, Budget())
    >>> [batch] = batches_of(list(counts), list(counts.values()), 2)
    >>> rankings_in(batch), batch.counts.tolist()
    ([((0,),), ((1,),)], [1, 2])
    """
    position = {name: at for at, name in enumerate(sorted(profile.candidates))}
    numbers = np.array([position[name] for name in profile.candidates], np.int16)
    shortest = 2 if pairs_only and unranked == "ignored" else 1
    counts: dict[bytes, int] = {}
    for batch in flattened(profile):
        budget.check()
        said = _what_counts(batch, unranked, len(numbers))
        spelled = zip(_spelled(said, numbers), said.counts.tolist(), strict=True)
        for ranking, count in compress(spelled, (said.counts > 0) & (said.places >= shortest)):
            counts[ranking] = counts.get(ranking, 0) + count
    return {ranking: counts[ranking] for ranking in budget.paced(sorted(counts))}


def batches_of(spelled: Sequence[bytes], counts: Sequence[int], candidates: int) -> Iterator[Batch]:
    """Spelled rankings as arrays again."""
    size = _BATCH_CELLS // candidates
    for start in range(0, len(spelled), size):
        some = spelled[start : start + size]
        letters = np.frombuffer(b"".join(some), _LETTER).astype(np.int16)
        place_ends = np.flatnonzero(letters == 0)
        ballot_ends = np.fromiter(map(len, some), np.int64).cumsum() // _LETTER.itemsize
        yield Batch(
            np.array(counts[start : start + size], np.int64),
            np.diff(np.searchsorted(place_ends, ballot_ends), prepend=0),
            (np.diff(place_ends, prepend=-1) - 1).astype(np.int16),
            letters[letters > 0] - 1,
        )


def rankings_in(batch: Batch) -> list[Ranking]:
    """The reverse of `flattened`."""
    members = iter(batch.members.tolist())
    places = (tuple(islice(members, size)) for size in batch.sizes.tolist())
    return [tuple(islice(places, length)) for length in batch.places.tolist()]


def _what_counts(batch: Batch, unranked: Unranked, candidates: int) -> Batch:
    """Each ballot without the places at its end that add nothing."""
    ballot, level, kept = layout(batch)
    if unranked == "last":  # To be ranked last is to be left unranked.
        is_whole = np.bincount(ballot, batch.sizes, len(kept)) == candidates
        kept = batch.places - (is_whole & (kept == batch.places))
    stays = level < kept[ballot]
    members = batch.members[np.repeat(stays, batch.sizes)]
    return Batch(batch.counts, kept, batch.sizes[stays], members)


def _spelled(batch: Batch, numbers: np.ndarray) -> list[bytes]:
    """With each candidate under their new number."""
    place, members = np.repeat(np.arange(len(batch.sizes)), batch.sizes), numbers[batch.members]
    if batch.sizes.max(initial=0) > 1:
        members = np.sort(place * len(numbers) + members, kind="stable") % len(numbers)
    letters = np.zeros(len(members) + len(batch.sizes), _LETTER)
    letters[np.arange(len(members)) + place] = members + 1
    place_ends = np.append(0, (batch.sizes + 1).cumsum()) * _LETTER.itemsize
    text, ends = letters.tobytes(), place_ends[batch.places.cumsum()].tolist()
    return [text[start:end] for start, end in pairwise([0, *ends])]
