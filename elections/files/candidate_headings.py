"""Telling from its heading what a column of a table of candidates holds."""

import re
from collections.abc import Sequence

from rules import InputError
from rules.ballots.names import bare_words
from rules.formats.text import quoted

_WORDS = {
    "picture": "picture pictures image images photo photos photograph thumbnail screenshot logo "
    "bild foto imagen",
    "link": "link links url website web site homepage webpage lien enlace webseite sitio",
    "statement": "statement statements description descriptions bio biography about manifesto "
    "platform pitch summary details presentation beschreibung vorstellung descripcion declaracion "
    "declaration abstract",
    "affiliation": "affiliation affiliations affiliated employer company organisation organization "
    "org institution party group team department employeur entreprise arbeitgeber firma "
    "zugehorigkeit afiliacion empresa organizacion",
    "first name": "first given forename firstname prenom vorname",
    "surname": "last family surname lastname nachname apellido apellidos",
    "name": "name names fullname nom nombre",
    "candidate": "candidate candidates nominee nominees option options choice entry proposal "
    "candidat candidats kandidat kandidatin candidato candidata entries project submission",
    "title": "title",
}
"""A heading with words of several kinds is of the first: “Company name” is an affiliation."""
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_FILLERS = {
    *("s", "the", "of", "to", "or", "and", "your", "you", "yourself", "me", "what", "is"),
    *("full", "personal", "current", "short", "election", "campaign", "optional", "text", "page"),
    *("home", "profile", "markdown", "file", "filename", "de", "du", "del", "complet", "completo"),
}
_LONGEST = 200


def kind_of(heading: str) -> str | None:
    """None unless all its words are known. Whatever is in brackets is passed over."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*?\)|\[.*?\]", " ", heading[:_LONGEST])
    words = bare_words(spaced)
    kinds = {_KINDS.get(word) for word in words if word not in _FILLERS}
    if "text" in words and not kinds:
        return "text"
    return None if None in kinds else next((kind for kind in _WORDS if kind in kinds), None)


def columns(headings: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each kind that could be used. Empty if none has the candidates' names."""
    found: dict[str, list[int]] = {}
    for at, heading in enumerate(headings):
        if heading and (kind := kind_of(heading)):
            found.setdefault(kind, []).append(at)
    used = {kind: at for kind, at in found.items() if kind in ("statement", "affiliation", "link")}
    if "text" in found:
        used.setdefault("statement", found["text"])
    if "picture" in found:
        used["picture"] = found["picture"][:1]
    if "surname" in found and "first name" in found and "name" not in found:
        return used | {kind: found[kind] for kind in ("first name", "surname")}
    if "name" in found and ("surname" in found) != ("first name" in found):
        # “Prénom, Nom” and “Name, Surname”: beside one half of a name, it is the other.
        first, last = found.get("first name", found["name"]), found.get("surname", found["name"])
        return used | {"first name": first, "surname": last}
    names = found.get("name", []) + found.get("candidate", []) or found.get("title")
    return used | {"name": names} if names else {}


def chosen(headings: Sequence[str]) -> dict[str, int]:
    """One column of each kind. Of several, it is the one whose heading is that very word."""
    found = {}
    for kind, rivals in columns(headings).items():
        best = [at for at in rivals if bare_words(headings[at]) == kind.split()]
        # “Name” beside “Nominee” may be whoever filled in the form.
        best = best if len(best) == 1 and kind != "name" else rivals
        if best[1:]:
            one, other = (quoted(headings[at]) for at in best[:2])
            raise InputError(
                f"Both {one} and {other} could hold the {kind}. Rename or remove one of them."
            )
        found[kind] = best[0]
    return found
