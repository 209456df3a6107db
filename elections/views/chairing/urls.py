"""The addresses from which a jury or a pairwise poll is followed and steered."""

from django.urls import URLPattern

own_election: list[URLPattern] = []

public_election: list[URLPattern] = []
