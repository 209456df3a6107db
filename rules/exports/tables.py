"""Result documents as rows for a spreadsheet."""

from collections.abc import Iterator

from rules.counts.outcome import Document

SUMMARY = [
    "file",
    "rule",
    "phi",
    "ballots",
    "candidates",
    "seats",
    "unranked",
    "winners",
    "tied",
    "settled",
    "probability",
    "risk",
    "phi_used",
    "method",
    "error",
    "distance",
    "proven",
    "warnings",
]
_BY_NAME = ("probability", "risk", "log_probability", "log_risk", "score", "lottery")
CANDIDATES = [
    "rule",
    "place",
    "candidate",
    "winner",
    "settled",
    *_BY_NAME,
    "phi",
    "error",
    "elected",
]


def summary(document: Document) -> Iterator[list[object]]:
    """A row for each rule. The probability and the risk are those of its leader."""
    settings = document["settings"]
    for rule, result in document["results"].items():
        leader = result["ranking"][0]
        codes = [each["code"] for each in document["warnings"] if each["rule"] in (None, rule)]
        yield [
            document["source"],
            rule,
            settings["phi"],
            document["ballots"],
            len(document["candidates"]),
            settings["seats"],
            settings["unranked"],
            "; ".join(result["winners"]),
            "; ".join(result["tied"]),
            result["settled"],
            *(result.get(key, {}).get(leader) for key in ("probability", "risk")),
            *(result.get(key) for key in ("phi", "method", "error", "distance", "proven")),
            "; ".join(dict.fromkeys(codes)),
        ]


def candidates(document: Document) -> Iterator[list[object]]:
    """A row for each rule and candidate. Nobody is a winner while a count is not settled.

    `winner` is the rule's answer. `elected` is an election's outcome, after any quorum, lot and
    decline, and is empty for a file or a what-if.
    """
    elected = document.get("elected")
    for rule, result in document["results"].items():
        shared = len(result["winners"]) - len(result["tied"]) + 1
        for place, name in enumerate(result["ranking"], 1):
            tied = result["settled"] and name in result["tied"]
            won = "tied" if tied else "yes" if result["settled"] else "possibly"
            yield [
                rule,
                shared if tied else place,
                name,
                won if name in result["winners"] else "no",
                result["settled"],
                *((result.get(key) or {}).get(name) for key in _BY_NAME),
                result.get("phi"),
                result.get("error"),
                None if elected is None else "yes" if name in elected else "no",
            ]
