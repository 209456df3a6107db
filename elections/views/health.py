"""For monitors and load balancers."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from elections.jobs import health


@never_cache
def report(request: HttpRequest) -> JsonResponse:
    """503 if anything is down. With `?web`, only if this process could not take a ballot."""
    try:
        workers = health.workers()
    except DatabaseError:
        return JsonResponse({"ok": False, "database": False, "workers": None}, status=503)
    ok = all(workers.values()) or "web" in request.GET
    return JsonResponse({"ok": ok, "database": True, "workers": workers}, status=200 if ok else 503)
