"""A recount of judging, in which those who are out still serve as yardsticks.

Most of what is known of a runner-up comes from meeting the winners. Striking those from the
ballots, as other rules do, would throw that away.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.ballots.profile import Profile
from rules.bayes.thurstone.fit import fit
from rules.methods.thurstone import decided
from rules.results.qualities import QualityResult


def best_of(names: Sequence[str], profile: Profile, seats: int) -> QualityResult:
    """Choose among some of the candidates, by what all the ballots tell of them."""
    found, kept = fit(profile, "ignored"), list(map(profile.candidates.index, names))
    mean, covariance = found.mean[kept], found.covariance[np.ix_(kept, kept)]
    return decided(replace(found, mean=mean - mean.mean(), covariance=covariance), names, seats)
