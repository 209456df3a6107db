"""The addresses from which a jury or a pairwise poll is followed and steered."""

from django.urls import path

from elections.views.chairing import entries, judges, standings

own_election = [
    path("standings/", standings.standings, name="chair-standings"),
    path("standings/export/", standings.export, name="export-standings"),
    path("entries/one/", entries.entry, name="chair-entry"),
    path("entries/add/", entries.add, name="add-entry"),
    path("entries/withdraw/", entries.withdraw, name="withdraw-entry"),
    path("minimum/", entries.minimum, name="minimum"),
    path("judges/", judges.everyone, name="chair-judges"),
    path("judges/<int:voter_id>/", judges.judge, name="chair-judge"),
    path("judges/<int:voter_id>/lift-bar/", judges.lift_bar, name="lift-bar"),
    path("bars/", judges.bars, name="bars"),
]

public_election = [path("standings/", standings.public, name="standings")]
