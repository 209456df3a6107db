"""Keeping a picture for as long as something shows it.

Whoever is about to refer to a picture locks its row first, and a locked row is never discarded.
"""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from elections.models import Candidate, Contest, Election, Picture


def keep(picture: Picture | None) -> str | None:
    """Store it, in the transaction that stores what refers to it. Gives its digest."""
    if picture is None:
        return None
    if not _locked(Picture.objects.filter(pk=picture.pk)):
        Picture.objects.bulk_create([picture], ignore_conflicts=True)
    return picture.digest


def hold(election: Election) -> None:
    """Keep an election's pictures until the commit, even if it gives them up meanwhile."""
    shown = Candidate.objects.filter(contest__election=election).values("picture")
    _locked(Picture.objects.filter(Q(pk__in=shown) | Q(pk=election.logo_id)))


def discard_unused_after_commit() -> None:
    """It looks at all pictures, so whatever a crash leaves behind goes the next time."""
    transaction.on_commit(_discard_unused, robust=True)


def _discard_unused() -> None:
    unused = Picture.objects.filter(
        ~Exists(Candidate.objects.filter(picture=OuterRef("pk"))),
        ~Exists(Election.with_deleted.filter(logo=OuterRef("pk"))),
        ~Exists(Contest.spare_pictures.through.objects.filter(picture=OuterRef("pk"))),
    )
    if unused.exists():
        with transaction.atomic():
            # One may have come into use just before it was locked, so they are looked at again.
            unused.filter(pk__in=_locked(unused, skip_locked=True)).only("pk").delete()


def _locked(pictures: QuerySet[Picture], skip_locked: bool = False) -> list[str]:
    rows = pictures.select_for_update(skip_locked=skip_locked).order_by("pk")
    return list(rows.values_list("pk", flat=True))
