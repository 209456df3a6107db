"""Numbers and lists in words, the same on pages, in warnings and in the terminal."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

ResultPart = Mapping[str, Any]
"""A part of a result document, such as one rule's result."""

UNRANKED_MEANS = {
    "last": "Unranked candidates tie for last.",
    "ignored": "Unranked candidates take part in no comparison.",
}
_METHODS = {
    "exact": "exact",
    "interpolated": "interpolated over φ, to {}",
    "pruned": "summed over the likely orders, to {}",
    "sampled": "sampled, to {} with 99% confidence",
}


def one_line(text: str) -> str:
    """A name or title with single spaces, and no control characters that could steer a terminal."""
    printable = "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
    visible = printable.replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def listed(names: Sequence[str], conjunction: str = "and", most: int = 6) -> str:
    """Join names as in a sentence, shortening a long list.

    >>> listed(["A", "B", "C"]), listed(list("ABCDEFGH"), most=3)
    ('A, B and C', 'A, B and 6 others')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "ballot"), counted(1200, "ballot")
    ('1 ballot', '1,200 ballots')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(log_probability: float | None, log_complement: float | None, error: float = 0) -> str:
    """A probability that reads 0% or 100% only if it is certain. None is the log of 0.

    Within its `error` of either end, it is given as a bound.

    >>> percent(math.log(0.4838), math.log(0.5162)), percent(-1e-237, -545.0), percent(0.0, None)
    ('48.4%', 'over 99.9%', '100%')
    >>> percent(math.log(0.999), math.log(0.001), error=0.0045)
    'over 99.4%'
    """
    if log_probability is None or log_complement is None:
        return "0%" if log_probability is None else "100%"
    value = math.exp(log_probability)
    nearest = min(value, math.exp(log_complement))
    if nearest >= max(error, 0.001):
        return (
            f"{100 * value:.1f}%"
            if error <= 0.005
            else f"{100 * value:.0f} ± {math.ceil(100 * error)}%"
        )
    if nearest + error >= 1:
        return "unknown"
    edge = max(1, math.ceil(1000 * (nearest + error))) / 10
    return f"under {edge:g}%" if value < 0.5 else f"over {100 - edge:g}%"


def scientific(log_value: float | None) -> str:
    """A number from its natural logarithm, however small it is.

    >>> scientific(math.log(0.25)), scientific(-5000.0)
    ('0.25', '3.4e-2172')
    """
    if log_value is None:
        return "0"
    if log_value > math.log(1e-3):
        return f"{math.exp(log_value):.3g}"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.1e}".split("e")
    return f"{mantissa}e{int(exponent) + int(carry)}"


def chance(result: ResultPart, name: str) -> str:
    """A candidate's probability under a Bayesian rule, as a percentage."""
    return percent(result["log_probability"][name], result["log_risk"][name], result["error"])


def risk(result: ResultPart, name: str) -> str:
    """A candidate's risk under a Bayesian rule, with its order of magnitude where that is known."""
    value, error = result["risk"][name], result["error"]
    if value < error:
        return "unknown" if value + error >= 1 else f"<{1.05 * (value + error):.2g}"
    if value > 0.999 and result["log_probability"][name] is not None:
        return f">{min(0.999, math.floor(1000 * (value - error)) / 1000):g}"
    return scientific(result["log_risk"][name])


def verdict(result: ResultPart) -> str:
    """Who wins, ties or may still win under a rule.

    >>> verdict({"settled": True, "winners": ["A", "B", "C"], "tied": ["B", "C"]})
    'A; then a tie: B and C'
    """
    if not result["settled"]:
        return f"Not settled: {listed(result['winners'], 'or')}"
    clear = listed([name for name in result["winners"] if name not in result["tied"]], most=12)
    if not result["tied"]:
        return clear
    return f"{f'{clear}; then a tie' if clear else 'Tie'}: {listed(result['tied'])}"


def noise(phi: float, learned: bool) -> str:
    """The φ behind a result.

    >>> noise(0.81109, learned=True), noise(0.99996, learned=True), noise(0.5, learned=False)
    ('φ ≈ 0.811, learned', 'φ ≈ 0.99996, learned', 'φ = 0.5')
    """
    return f"φ ≈ {phi_value(phi)}, learned" if learned else f"φ = {phi}"


def phi_value(phi: float) -> str:
    """A value of φ, with enough digits to keep it from 1."""
    digits = max(3, math.ceil(-math.log10(1 - phi))) if phi < 1 else 1
    return f"{phi:.{digits}g}"


def method_notes(result: ResultPart, settings: ResultPart) -> str:
    """How a rule's result was reached, and how exact it is."""
    if "notes" in result:
        return str(result["notes"])
    if "distance" in result:
        bound = f"not proven least; no fewer than {result['lower_bound']:,}"
        proof = "proven least" if result["proven"] else bound
        return f"{counted(result['distance'], 'disagreement')}, {proof}"
    if result.get("method") == "unfinished":
        return "Out of time before any probability was known"
    if "phi" in result:
        # Rounded up, so that no more is claimed than is known.
        how = _METHODS[result["method"]].format(
            f"±{min(1, 1.05 * max(result['error'], 1e-12)):.2g}"
        )
        return f"{noise(result['phi'], settings['phi'] == 'auto')}; {how}"
    if "score" in result:
        scores = [f"{result['score'][name]:,}" for name in result["winners"][: settings["seats"]]]
        return f"Defeats total {listed(scores)}"
    return ""
