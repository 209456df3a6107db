"""Answering a load balancer, which knows each machine by its address and not by the public name."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from elections.views import health


class HealthCheckMiddleware:
    """Must come before CommonMiddleware, which refuses a host that is not in ALLOWED_HOSTS.

    That check keeps a false host out of links and redirects, and this answer has neither.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response, self.path = get_response, reverse("health")

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info == self.path:
            return health.report(request)
        return self.get_response(request)
