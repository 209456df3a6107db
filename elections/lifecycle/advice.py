"""What an organiser has probably set up by mistake. None of it stops a draft from opening."""

from collections.abc import Iterator

from elections.models import Contest
from rules.ballots.names import as_seen, bare_words
from rules.prose.words import listed

_MEANS_NOBODY = {
    *("none of the above", "none of these", "none", "nota", "nobody", "no one", "no candidate"),
    *("ron", "reopen nominations", "re open nominations", "further discussion"),
    *("aucun", "aucun de ces candidats", "aucun des candidats", "aucune de ces options"),
    *("keiner", "keine der genannten", "keiner der genannten", "niemand"),
    *("ninguno", "ninguno de los anteriores", "ninguna de las anteriores"),
}
_YES = {"yes", "for", "aye", "yea", "approve", "accept", "agree", "in favour", "in favor"}
_YES |= {"oui", "pour", "ja", "dafur", "si", "a favor"}
_NO = {"no", "against", "nay", "reject", "disagree", "oppose", "disapprove"}
_NO |= {"non", "contre", "nein", "dagegen", "en contra"}


def advice(contest: Contest) -> Iterator[str]:
    """A sentence or two for each doubt."""
    settings, names = contest.settings, [candidate.name for candidate in contest.nominees]
    for name in filter(_means_nobody, names):
        yield (
            f"“{name}” is listed like any other {contest.election.noun}, so it could win a seat, "
            "and those ranked below it could too. Remove it, and tick “Offer None of the above”."
        )
    if len(names) <= 3 and all(any(_says(name, side) for name in names) for side in (_YES, _NO)):
        yield (
            f"{listed([f'“{name}”' for name in names])} are listed as {contest.election.noun}s, "
            "so the one with more votes is simply named the winner. For a result that is carried "
            "or not, with a threshold and abstentions, add a motion instead."
        )
    known = set(map(as_seen, contest.affiliations.values()))
    if settings.has_caps and not known:
        yield "There is a cap, but nobody has an affiliation yet, so it would limit nobody."
    elif unknown := [f"“{name}”" for name in settings.caps if as_seen(name) not in known]:
        yield f"There is a cap for {listed(unknown)}, which is nobody's affiliation."


def _means_nobody(name: str) -> bool:
    """Also with an abbreviation or a remark after it, as in “None of the above (NOTA)”."""
    words = " ".join(bare_words(name))
    return words in _MEANS_NOBODY or any(
        f" {phrase} " in f" {words} "
        for phrase in _MEANS_NOBODY
        if phrase.count(" ") and phrase != "no one"
    )


def _says(name: str, side: set[str]) -> bool:
    """Also where more follows, as in “Yes, adopt it”."""
    words = " ".join(bare_words(name))
    return any(f"{words} ".startswith(f"{word} ") for word in side)
