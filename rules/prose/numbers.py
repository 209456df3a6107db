"""Figures as text. Each is first cleared of its last bits, so that every machine shows the same.

They are written for the reader's language. Only `steady` and `length` are for programs to read.
"""

import math
from functools import cache

from rules.prose.language import get_language, gettext, pgettext


def steady(value: float) -> float:
    """A value to 11 digits. What is 0.0625 in theory then rounds the same way everywhere.

    >>> steady(0.0625 + 1e-16) == steady(0.0625 - 1e-16)
    True
    """
    return float(f"{value:.11g}")


def whole(number: int) -> str:
    """A count, with its thousands set apart.

    >>> whole(1200)
    '1,200'
    """
    return local(f"{number:,}")


def local(figure: str) -> str:
    """A number as Python formats it, with the reader's marks for thousands and decimals."""
    return figure.translate(_marks(get_language()))


@cache
def _marks(language: str | None) -> dict[int, str]:
    """Looked up once for each language, since a table may have many thousands of figures."""
    return {
        ord(","): pgettext("between thousands, as in 1,234", ","),
        ord("."): pgettext("before decimals, as in 0.5", "."),
    }


def percentage(figure: str) -> str:
    """A figure with the sign for per cent.

    >>> percentage(share(0.5))
    '50.0%'
    """
    # Translators: A percentage. Keep {sign}, which is the per cent sign.
    return gettext("{figure}{sign}").format(figure=figure, sign="%")


def length(value: float, digits: int = 1) -> str:
    """A share of 1 in hundredths, for markup. It is the same in every language."""
    return f"{steady(100 * value):.{digits}f}"


def share(value: float, digits: int = 1) -> str:
    """A share of 1 as a percentage, with no sign after it.

    >>> share(0.4838), share(0.125, digits=0)
    ('48.4', '12')
    """
    return local(length(value, digits))


def rough(probability: float) -> str:
    """A whole percentage that never claims certainty.

    >>> rough(0.484), rough(0.9999), rough(0)
    ('48%', '>99%', '<1%')
    """
    value = steady(probability)
    return percentage(">99" if value > 0.99 else "<1" if value < 0.01 else share(value, 0))


def nearest(probability: float) -> str:
    """The same, but rounded first, as the chances at the top of a result are.

    >>> nearest(0.007), nearest(0.993), nearest(0.996)
    ('1%', '99%', '>99%')
    """
    return rough(round(steady(100 * probability)) / 100)


def weight(value: float) -> str:
    """A lottery's weight, in which 0 and 1 are exact."""
    return rough(value) if 0 < value < 1 else percentage(f"{100 * value:.0f}")


def decimal(value: float) -> str:
    """Votes or points, to five decimals at most.

    >>> decimal(1200), decimal(3.99999), decimal(2.5)
    ('1,200', '3.99999', '2.5')
    """
    return local(f"{steady(value):,.5f}".rstrip("0").rstrip("."))


def votes(value: float) -> str:
    """Votes at a glance: whole, unless they are so few that a fraction matters.

    >>> votes(1234.56), votes(3.66667), votes(4)
    ('1,235', '3.7', '4')
    """
    return decimal(round(steady(value), 1 if value < 100 else 0))


def percent(log_probability: float, log_complement: float, error: float = 0) -> str:
    """A probability, from its logarithm. It reads 0% or 100% only if it is certain.

    Within its `error` of either end, it is given as a bound.

    >>> percent(math.log(0.4838), math.log(0.5162)), percent(-1e-237, -545.0), percent(0, -math.inf)
    ('48.4%', 'over 99.9%', '100%')
    >>> percent(math.log(0.999), math.log(0.001), error=0.0045)
    'over 99.4%'
    """
    if -math.inf in (log_probability, log_complement):
        return percentage("0" if log_probability == -math.inf else "100")
    value = math.exp(log_probability)
    nearest = steady(min(value, math.exp(log_complement)))
    if nearest >= max(error, 0.001):
        close = error <= 0.005
        figure = share(value) if close else f"{share(value, 0)} ± {math.ceil(100 * error)}"
        return percentage(figure)
    if nearest + error >= 1:
        return pgettext("a probability", "unknown")
    edge = max(1, math.ceil(steady(1000 * (nearest + error)))) / 10
    if value < 0.5:
        return gettext("under {percentage}").format(percentage=percentage(local(f"{edge:g}")))
    return gettext("over {percentage}").format(percentage=percentage(local(f"{100 - edge:g}")))


def scientific(log_value: float) -> str:
    """A number from its natural logarithm, however small it is.

    >>> scientific(math.log(0.25)), scientific(-5000.0), scientific(-math.inf)
    ('0.25', '3.4e-2172', '0')
    """
    if log_value == -math.inf:
        return "0"
    if (value := steady(math.exp(log_value))) > 1e-3:
        return local(f"{value:.3g}")
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{steady(10**fraction):.1e}".split("e")
    return local(f"{mantissa}e{int(exponent) + int(carry)}")


def phi_value(phi: float) -> str:
    """A value of φ, with enough digits to keep it from 1.

    >>> phi_value(0.81109), phi_value(0.99996)
    ('0.811', '0.99996')
    """
    digits = max(3, math.ceil(round(-math.log10(1 - phi), 6))) if phi < 1 else 1
    return local(f"{steady(phi) if digits < 10 else phi:.{digits}g}")
