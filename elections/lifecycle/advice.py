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
_MEANS_NO_GROUP = {"", "na", "none", "independent", "unaffiliated", "individual", "selfemployed"}
_MEANS_NO_GROUP |= {"self", "freelance", "retired", "other"}
_LEGAL_FORMS = {"inc", "llc", "ltd", "limited", "gmbh", "ag", "sa", "plc", "corp", "co", "the"}
_YES = {"yes", "for", "aye", "yea", "approve", "accept", "agree", "in favour", "in favor"}
_YES |= {"oui", "pour", "ja", "dafur", "si", "a favor"}
_NO = {"no", "against", "nay", "reject", "disagree", "oppose", "disapprove"}
_NO |= {"non", "contre", "nein", "dagegen", "en contra"}


def advice(contest: Contest) -> Iterator[str]:
    """A sentence or two for each doubt."""
    if contest.settings.is_judged:  # It can have none of what is advised here.
        return
    settings, names = contest.settings, [candidate.name for candidate in contest.nominees]
    for name in filter(_means_nobody, names):
        yield (
            f"“{name}” is listed like any other {contest.election.noun}, so it could win a seat, "
            "and those ranked below it could too. Remove it, and use “Offer None of the above”."
        )
    if len(names) <= 3 and all(any(_says(name, side) for name in names) for side in (_YES, _NO)):
        yield (
            f"{listed([f'“{name}”' for name in names])} are listed as {contest.election.noun}s, "
            "so the one with more votes is simply named the winner. For a result that is carried "
            "or not, with a threshold and abstentions, add a motion instead."
        )
    if settings.has_caps:
        yield from _of_caps(contest)


def _of_caps(contest: Contest) -> Iterator[str]:
    groups = {as_seen(name): name for name in contest.affiliations.values()}
    if not groups:
        yield "There is a cap, but nobody has an affiliation yet, so it would limit nobody."
    elif unknown := [f"“{name}”" for name in contest.settings.caps if as_seen(name) not in groups]:
        yield f"There is a cap for {listed(unknown)}, which is nobody's affiliation."
    by_letters: dict[str, list[str]] = {}
    for name in groups.values():
        letters = "".join(word for word in bare_words(name) if word not in _LEGAL_FORMS)
        by_letters.setdefault(letters, []).append(f"“{name}”")
    for letters, names in by_letters.items():
        if letters in _MEANS_NO_GROUP and contest.settings.cap:
            yield f"The cap applies to {listed(names)} too. For no cap, leave an affiliation empty."
        elif names[1:]:
            yield f"{listed(names)} are capped apart. If they are one group, spell them alike."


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
