"""Thurstone's model against choix and evalica: predicting held-out ballots, and the time taken."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np

import rules
from benchmarks.measuring import heading, row, timed_if_quick
from rules.arrays import Floats, Ints
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Ranking
from rules.bayes.thurstone.fit import Qualities, fit

Ballot = tuple[int, Ranking]
"""A rater's number, or −1, and what they said."""
Predictor = Callable[[Ints, Ints, Ints], Floats]
"""From raters and two candidates each, to the probability that the first is put above."""
Method = Callable[[], tuple[Floats, Predictor]]
"""Fits, and gives each candidate's strength too."""

_FOLDS, _SHUFFLES = 5, 4


def held_out(folder: Path) -> None:
    """Five-fold cross-validation by ballot, scored on the pairs that held-out ballots order.

    “Same curve” puts every method's strengths through a logistic curve, scaled to the training set.
    """
    heading("File", "Method", "Log loss", "Same curve", "Pairs right", "Milliseconds")
    for path in sorted([*folder.rglob("00034-*"), *folder.glob("pairwise/*.csv")]):
        profile = rules.read(path).profile
        m = len(profile.candidates)
        owners = enumerate(profile.raters) if profile.raters else [(-1, profile.counts)]
        ballots = [(who, b) for who, own in owners for b in Counter(own).elements()]
        scores: dict[str, list[Floats]] = {}
        for train, test in _splits(ballots):
            (who, above, below), (_, *trained) = _table(test), _table(train)
            fits = {name: fitted() for name, fitted in _methods(m, train).items()}
            if failed := [name for name, (strength, _) in fits.items() if not np.ptp(strength) > 0]:
                row(path.name, f"A split is left out for all, since {failed[0]} fails on it")
                continue
            for name, (strength, predict) in fits.items():
                gaps = strength[above] - strength[below]
                scale = _best_scale(np.subtract(*strength[trained]))
                each = -np.log(predict(who, above, below)), np.logaddexp(0, -scale * gaps), gaps > 0
                scores.setdefault(name, []).append(np.mean(each, axis=1))
        for name, method in _methods(m, ballots).items():
            (loss, same, right), seconds = np.mean(scores[name], axis=0), timed_if_quick(method)[0]
            row(path.name, name, f"{loss:.4f}", f"{same:.4f}", f"{right:.2%}", 1000 * seconds)


def comparisons(folder: Path) -> None:
    """A million made-up comparisons of 200 options, from each library's own form of input."""
    rng = np.random.default_rng(0)
    truth, first = rng.standard_normal(200), rng.integers(200, size=10**6)
    shown = np.stack([first, (first + rng.integers(1, 200, len(first))) % 200], axis=1)
    ordered = np.take_along_axis(shown, (-rng.normal(truth[shown], 0.7)).argsort(), 1)
    methods = _methods(200, [(-1, ((a,), (b,))) for a, b in ordered.tolist()])

    def ours() -> object:
        return rules.count(
            rules.Profile.from_rankings(200, ordered), ["thurstone"], unranked="ignored"
        )

    heading("Method", "Seconds")
    ours()
    for name, work in (methods | {"Credence": ours}).items():
        if "rankings" not in name:
            row(name, timed_if_quick(work)[0])


def _splits(ballots: list[Ballot]) -> Iterator[tuple[list[Ballot], list[Ballot]]]:
    for seed, fold in product(range(_SHUFFLES), range(_FOLDS)):
        folds = np.random.default_rng(seed).permutation(len(ballots)) % _FOLDS
        train = [ballots[at] for at in np.flatnonzero(folds != fold)]
        yield train, [ballots[at] for at in np.flatnonzero(folds == fold)]


def _pairs(ballot: Ranking) -> Iterator[tuple[int, int]]:
    for upper, lower in combinations(parts(ballot)[0], 2):
        yield from product(upper, lower)


def _table(ballots: list[Ballot]) -> Ints:
    return np.array([(who, *pair) for who, ballot in ballots for pair in _pairs(ballot)]).T


def _best_scale(gaps: Floats) -> float:
    scales = np.geomspace(0.2, 5, 300)
    return float(scales[np.logaddexp(0, -scales[:, None] * gaps).sum(axis=1).argmin()])


def _methods(m: int, ballots: list[Ballot]) -> dict[str, Method]:
    """Each has its input ready. choix is regularised a little, so that it always has an answer."""
    import choix
    import evalica

    by_rater: dict[int, Counter[Ranking]] = {}
    for who, ballot in ballots:
        by_rater.setdefault(who, Counter())[ballot] += 1
    profile = rules.Profile.of_raters(map(str, range(m)), by_rater.values())
    pairs = [pair for _, ballot in ballots for pair in _pairs(ballot)]
    ties = [place for _, ballot in ballots for place in ballot if len(place) == 2]
    rankings = [sum(ballot, ()) for _, ballot in ballots if len(parts(ballot)[0]) > 2]
    xs, ys = map(list, zip(*pairs, *ties, strict=True))
    winners = [evalica.Winner.X] * len(pairs) + [evalica.Winner.Draw] * len(ties)

    def by_evalica(given: int) -> tuple[Floats, Predictor]:
        found = evalica.bradley_terry(xs[:given], ys[:given], winners[:given])
        return _logistic(np.log(found.scores.sort_index().to_numpy()))

    nameless = rules.Profile(profile.candidates, profile.counts)
    methods: dict[str, Method] = {
        "Credence": lambda: _probit(fit(nameless, "ignored"), []),
        "choix, pairs": lambda: _logistic(choix.ilsr_pairwise(m, pairs, alpha=0.01)),
        "evalica": lambda: by_evalica(len(xs)),
    }
    if len(by_rater) > 1:
        methods["Credence, with raters"] = lambda: _probit(fit(profile, "ignored"), by_rater)
    if ties:
        methods["evalica, without ties"] = lambda: by_evalica(len(pairs))
    if rankings:
        methods["choix, rankings"] = lambda: _logistic(choix.ilsr_rankings(m, rankings, alpha=0.01))
    return methods


def _probit(found: Qualities, raters: Iterable[int]) -> tuple[Floats, Predictor]:
    def predict(who: Ints, a: Ints, b: Ints) -> Floats:
        own = dict(zip(raters, found.noises, strict=True))
        noise = np.array([own.get(each, found.noise) for each in who])
        variance = found.gap_variance[a, b] + 2 * noise**2
        return np.vectorize(math.erfc)((found.mean[b] - found.mean[a]) / (2 * variance) ** 0.5) / 2

    return found.mean, predict


def _logistic(strength: Floats) -> tuple[Floats, Predictor]:
    return strength, lambda _, a, b: 1 / (1 + np.exp(strength[b] - strength[a]))
