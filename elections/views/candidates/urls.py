"""These pages' addresses."""

from django.urls import URLPattern, path

from elections.views.candidates import describing

own_election = [
    path("contests/<int:contest_id>/describe/", describing.describe, name="describe"),
]
public_election: list[URLPattern] = []
others: list[URLPattern] = []
