"""Refusals, which Django would otherwise word for developers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.defaults import page_not_found

from elections import log
from elections.models import DeletedElection
from elections.serving import routes


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Every address of a deleted election shows the log that it left, if it left one."""
    address = request.resolver_match.kwargs if request.resolver_match else {}
    pk = address.get("election_id", "").lower()
    deleted = DeletedElection.objects.filter(pk=pk).first() if pk else None
    if deleted is None:
        return page_not_found(request, exception)
    context = {"election": deleted, "log": log.left_by(deleted)}
    status = 200 if routes.name(request) == "log" else 410
    return render(request, "results/deleted.html", context, status=status)
