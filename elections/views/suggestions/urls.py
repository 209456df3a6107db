"""These pages' addresses."""

from django.urls import path

from elections.views.suggestions import moderating, reviewing, suggesting

_CONTEST = "contests/<int:contest_id>"

own_election = [
    path(f"{_CONTEST}/collect/", reviewing.collect, name="collect"),
    path(f"{_CONTEST}/suggestions/", reviewing.review, name="suggestions"),
    path(f"{_CONTEST}/delete-declined/", reviewing.delete_declined, name="delete-declined"),
    path(f"{_CONTEST}/added/", moderating.added_options, name="added-options"),
    path("suggestions/<int:suggestion_id>/", reviewing.suggestion, name="suggestion"),
    path("erase-proposers/", reviewing.erase_proposers, name="erase-proposers"),
]
public_election = [path("suggest/", suggesting.suggest, name="suggest")]
