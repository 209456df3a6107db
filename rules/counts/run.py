"""Running several rules on one profile, under one time limit."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from rules.ballots.arguments import is_collection, label
from rules.ballots.profile import Profile, check_profile
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime, Stage
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress, Watch, check_watch, oversee, unless_compiling, watched
from rules.errors import InputError
from rules.kernels import clock
from rules.prose.values import described
from rules.prose.words import counted
from rules.registry import DEFAULT_RULES, RULES, rule_named
from rules.results.result import Result
from rules.settings import DEFAULT_TIME_LIMIT, Settings, Unranked

_LEAST_SECONDS = 0.5
"""What the rules still get when the tally has used up the time limit."""
_TALLY_OVERTIME = 10
"""Seconds past the limit after which a tally is given up. Without one, no rule knows anything."""


def count(
    profile: Profile,
    rules: Iterable[str] = DEFAULT_RULES,
    *,
    phi: float | str | None = None,
    unranked: Unranked | None = "last",
    seats: int | None = 1,
    seated: Iterable[str] = (),
    time_limit: float = DEFAULT_TIME_LIMIT,
    watch: Watch | None = None,
    earlier: Mapping[str, Result] | None = None,
    unfillable: int = 0,
) -> Outcome:
    """Count a profile by each rule, side by side.

    `phi` is the voters' noise, between 0 and 1, or None to learn it from the ballots. Unranked
    candidates tie for `last`, or are `ignored`. Of the `seats`, a proportional rule leaves one to
    each candidate who is `seated` already. A rule that has not finished after `time_limit` seconds
    reports what it knows, as not settled. `watch` is called in this thread a few times a second;
    an exception from it stops the count. To continue a count with a longer limit, pass its results
    as `earlier`: those that are `final` are kept. A proportional rule's quota allows for so many
    more seats as are `unfillable`, for want of candidates.

    >>> profile = Profile.from_rankings(["A", "B"], [["A", "B"], ["B", "A"]], [3, 1])
    >>> result = count(profile, ["fb1"], phi=0.5).results["fb1"]
    >>> result.winners, round(result.probability["A"], 6)
    (('A',), 0.8)
    """
    check_profile(profile)
    check_watch(watch)
    settings = Settings.given(phi, unranked, time_limit, seats, _seated(seated, profile))
    settings, chosen = replace(settings, unfillable=unfillable), _rule_ids(rules)
    check_rules(chosen, settings)
    _check_candidates(profile, settings)
    kept, start = _final_results(earlier), clock()
    tally = _tallied(profile, settings, watch)
    seconds = max(settings.time_limit - (clock() - start), min(settings.time_limit, _LEAST_SECONDS))
    return decide(tally, settings, dict.fromkeys(chosen, seconds), watch, kept)


def decide(
    tally: Tally,
    settings: Settings,
    seconds: Mapping[str, float],
    watch: Watch | None = None,
    earlier: Mapping[str, Result] | None = None,
) -> Outcome:
    """Run side by side each rule that is given `seconds`, unless it has an `earlier` result."""
    chosen, kept = list(seconds), dict(earlier or {})
    budgets = {rule: Budget(seconds[rule]) for rule in chosen if rule not in kept}
    futures: dict[str, Future[Result]] = {}

    def outcome() -> Outcome:
        done = kept | {rule: future.result() for rule, future in futures.items() if future.done()}
        return Outcome(tally, settings, {rule: done[rule] for rule in chosen if rule in done})

    def look() -> None:
        so_far = outcome()
        running = [rule for rule in chosen if rule not in so_far.results]
        if watch and running:
            slowest = min(running, key=lambda rule: budgets[rule].fraction)
            stage = unless_compiling(replace(budgets[slowest].stage, rule=slowest))
            watch(Progress(budgets[slowest].fraction, stage, so_far))

    with ThreadPoolExecutor(len(chosen) or 1) as pool:
        try:
            for rule, budget in budgets.items():
                futures[rule] = pool.submit(RULES[rule].decide, tally, settings, budget)
            oversee(futures.values(), look)
        finally:
            for budget in budgets.values():
                budget.stop()
    return outcome()


def _tallied(profile: Profile, settings: Settings, watch: Watch | None) -> Tally:
    """Until the tally is done, a watcher is shown an outcome with no ballots and no results."""
    budget = Budget(settings.time_limit + _TALLY_OVERTIME)

    def progress() -> Progress:
        nothing = Outcome(Tally.of(Profile(profile.candidates, {})), settings, {})
        return Progress(0.0, unless_compiling(Stage("tallying")), nothing)

    try:
        work = partial(Tally.of, profile, settings.unranked, budget=budget)
        return watched(work, budget, watch, progress)
    except OutOfTime:
        raise InputError(
            f"There are too many different rankings ({len(profile.counts):,}) to tally within the "
            "time limit. Allow more time."
        ) from None


def check_rules(rules: Iterable[str], settings: Settings) -> None:
    """Refuse a rule that does not exist, or that cannot fill the seats as they are asked for."""
    for rule in rules:
        row = rule_named(rule)
        if not row.can_fill(settings.seats):
            raise InputError(
                f"{row.label} fills one seat only, since it does not order all the "
                f"candidates. Choose another rule for {settings.seats:,} seats."
            )
        if settings.seated and not row.proportional:
            raise InputError(
                f"{row.label} is not proportional, so it cannot keep seats for those who "
                "hold them. Strike them from the ballots and count the other seats."
            )


def _rule_ids(rules: Iterable[str]) -> list[str]:
    ids = list(rules) if is_collection(rules) else [rules]
    for each in ids:
        if not isinstance(each, str):
            raise InputError(
                f'Pass the rules as ids, such as ["kemeny", "fb1"], not {described(each)}.'
            )
    return list(dict.fromkeys(map(str, ids)))


def _seated(seated: Iterable[str] | None, profile: Profile) -> tuple[str, ...]:
    """One name may stand alone. Candidates who are named by single letters may be run together."""
    if seated is None:
        return ()
    if isinstance(seated, str) and seated not in profile.candidates:
        return tuple(seated) if set(seated) <= set(profile.candidates) else (seated,)
    return tuple(str(label(each)) for each in (seated if is_collection(seated) else [seated]))


def _final_results(earlier: Mapping[str, Result] | None) -> dict[str, Result]:
    if earlier is None:
        return {}
    if not isinstance(earlier, Mapping) or not all(isinstance(r, Result) for r in earlier.values()):
        raise InputError(f"Pass as earlier an outcome's .results, not {described(earlier)}.")
    return {rule: result for rule, result in earlier.items() if result.final}


def _check_candidates(profile: Profile, settings: Settings) -> None:
    if settings.seats > 1 and settings.seats >= len(profile.candidates):
        raise InputError(
            f"There must be more candidates than seats, and this is "
            f"{counted(len(profile.candidates), 'candidate')} for {settings.seats:,} seats."
        )
    for name in settings.seated:
        if name not in profile.candidates:
            raise InputError(f"“{name}” is not a candidate, and so cannot hold a seat.")
