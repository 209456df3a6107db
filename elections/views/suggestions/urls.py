"""These pages' addresses."""

from django.urls import URLPattern

own_election: list[URLPattern] = []
public_election: list[URLPattern] = []
