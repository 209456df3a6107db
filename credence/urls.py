"""The three parts of the site: pages, the API and the operator's admin."""

from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("elections.urls")),
    path("api/v1/", include("elections.api.urls")),
    path("admin/", admin.site.urls),
]
