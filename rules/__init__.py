"""Count ranked ballots by Kemeny's rule and by Bayesian rules. Needs no Django.

>>> import rules
>>> profile = rules.Profile.from_rankings(
...     ["Ash", "Birch", "Cedar"],
...     [["Ash", "Birch", "Cedar"], ["Birch", ["Ash", "Cedar"]], ["Cedar"]],
...     counts=[5, 3, 1],
... )
>>> outcome = rules.count(profile, phi=0.5)
>>> outcome.results["kemeny"].ranking
('Ash', 'Birch', 'Cedar')
>>> round(outcome.results["fb1"].probability["Ash"], 2)
0.79
"""

from importlib import import_module
from types import ModuleType

from rules.analyses.confidence import Confidence, confidence
from rules.analyses.explanation import Explanation, explain
from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress
from rules.counts.run import count
from rules.counts.warnings import PropertyWarning
from rules.errors import InputError
from rules.formats import read, read_bytes
from rules.formats.options import Ambiguous, ReadOptions
from rules.formats.reading import Reading
from rules.methods.kemeny import KemenyResult
from rules.registry import RULES
from rules.results.probabilities import BayesResult
from rules.results.qualities import QualityResult
from rules.results.result import Result
from rules.results.scores import ScoreResult
from rules.version import __version__

__all__ = [
    "RULES",
    "Ambiguous",
    "BayesResult",
    "Confidence",
    "Explanation",
    "InputError",
    "KemenyResult",
    "Outcome",
    "Profile",
    "Progress",
    "PropertyWarning",
    "QualityResult",
    "ReadOptions",
    "Reading",
    "Result",
    "ScoreResult",
    "Tally",
    "__version__",
    "confidence",
    "count",
    "explain",
    "read",
    "read_bytes",
]


def __getattr__(name: str) -> ModuleType:
    """`rules.judging` is imported on first use, since no count needs it."""
    if name == "judging":
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
