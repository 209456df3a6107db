"""The three parts of the site: pages, the API and the operator's admin."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("api/v1/", include("elections.api.urls")),
    path("", include("elections.urls")),
    # Every password goes through the one throttled page.
    path("admin/login/", RedirectView.as_view(url="/sign-in/?next=/admin/")),
    path("admin/", admin.site.urls),
]
handler404 = "elections.views.errors.not_found"
