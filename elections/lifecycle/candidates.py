"""Storing a draft contest's candidates, so that what is said of each follows them."""

from collections.abc import Iterator
from operator import attrgetter

from django.db.models import F

from elections.lifecycle import about, matching, pictures
from elections.lifecycle.about import NOTHING, About
from elections.lifecycle.plans import ContestPlan
from elections.models import Bar, Candidate, Contest, Election, Picture
from rules.prose.words import all_of, listed

_MOST_SPARE = 200
_WRITTEN = ("index", "name", *vars(NOTHING))
_written = attrgetter(*_WRITTEN)


def store(contest: Contest, wanted: ContestPlan) -> list[str]:
    """Gives notes on the descriptions that went to a corrected name, or left with a name."""
    old, spare = list(contest.candidates.all()), about.spare(contest)
    matched = matching.candidates([candidate.name for candidate in old], wanted.names)
    bequests = {heir: spare.pop(name) for name, heir in wanted.heirs.items() if name in spare}
    new, renamed = [], {}
    for index, name in enumerate(wanted.names):
        before, said = old[matched[index]] if index in matched else None, NOTHING
        if name in wanted.candidates:
            said = spare.get(name, NOTHING)
            if before and before.name == name:
                said = About.of(before).over(said)
            elif before and not said.filled and matching.likeness(before.name, name):
                said, renamed[before.name] = About.of(before), name
            said = wanted.about(name, said).over(bequests.get(name, NOTHING))
        pk = before.pk if before else None
        new.append(Candidate(pk=pk, contest=contest, index=index, name=name, **vars(said)))
    _write(contest, old, new)
    if wanted.is_judged:
        _lift_stray_bars(old, new)
    now = {each.name: About.of(each) for each in new if each.name in wanted.candidates}
    gone = {c.name: said for c in old if c.name not in now and (said := About.of(c)).filled}
    carried = {
        name: renamed[name]
        for name, said in gone.items()
        if name in renamed and said.description in ("", now[renamed[name]].description)
    }
    dropped = {name: said for name, said in gone.items() if name not in carried}
    _keep_spare(contest, spare | dropped, now)
    return list(_notes(contest, carried, list(dropped), now))


def forget_spare(election: Election) -> None:
    """Once the ballot is frozen, nobody can be put back on it."""
    election.contests.update(spare_descriptions={})
    Contest.spare_pictures.through.objects.filter(contest__election=election).delete()
    pictures.discard_unused_after_commit()


def _write(contest: Contest, old: list[Candidate], new: list[Candidate]) -> None:
    kept = {candidate.pk: candidate for candidate in new if candidate.pk}
    changed = [kept[c.pk] for c in old if c.pk in kept and _written(c) != _written(kept[c.pk])]
    contest.candidates.exclude(pk__in=kept).delete()
    # Indexes are unique after each row's change, so all first move past both old and new ones.
    moving = contest.candidates.filter(pk__in=[candidate.pk for candidate in changed])
    moving.update(index=F("index") + max(len(old), len(new)))
    # `bulk_update` would take seconds to build its query for 1,000 entries.
    Candidate.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=_WRITTEN
    )
    Candidate.objects.bulk_create(candidate for candidate in new if not candidate.pk)


def _lift_stray_bars(old: list[Candidate], new: list[Candidate]) -> None:
    """A row may pass to another entry altogether, and a judge's bar must not go with it."""
    was = {each.pk: each.name for each in old}
    changed = [each for each in new if was.get(each.pk, each.name) != each.name]
    others = [each.pk for each in changed if not matching.likeness(was[each.pk], each.name)]
    Bar.objects.filter(candidate__in=others).delete()


def _keep_spare(contest: Contest, known: dict[str, About], now: dict[str, About]) -> None:
    """A new name may be the same person's in a way that no spelling shows, so nothing is lost."""
    if not known and not contest.spare_descriptions:
        return
    used = {said for said in now.values() if said.description}
    spare = [(name, said) for name, said in known.items() if name not in now and said not in used]
    spare = spare[-_MOST_SPARE:]
    contest.spare_descriptions = {name: said.filled for name, said in spare}
    contest.save(update_fields=["spare_descriptions"])
    digests = [said.picture_id for _, said in spare if said.picture_id]
    contest.spare_pictures.set(Picture.objects.filter(pk__in=digests).only("pk"))


def _notes(
    contest: Contest, carried: dict[str, str], dropped: list[str], said: dict[str, About]
) -> Iterator[str]:
    moves = [
        f"“{now}” keeps the {all_of(parts)} of “{before}”"
        for before, now in carried.items()
        if (parts := [part.removesuffix("_id") for part in said[now].filled])
    ]
    if moves:
        yield f"In “{contest}”, {all_of(moves)}."
    if dropped:
        what, they = ("descriptions", "They are") if dropped[1:] else ("description", "It is")
        names = listed([f"“{name}”" for name in dropped])
        yield (
            f"In “{contest}”, this removed the {what} of {names}. {they} kept under "
            f"“Describe the {contest.election.nouns}”, to give to someone else."
        )
