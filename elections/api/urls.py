"""The API's addresses, with its schema and the reference that is drawn from it."""

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from elections.api import (
    candidates,
    chairing,
    elections,
    errors,
    files,
    judging,
    lost_links,
    roll,
    suggestions,
    voting,
)

router = SimpleRouter()
for requests in (
    voting.Voting,  # Addresses are tried in turn, and most requests are casts.
    elections.Elections,
    candidates.Candidates,
    suggestions.Suggesting,
    suggestions.Shortlisting,
    roll.Roll,
    judging.Judging,
    chairing.Chairing,
    lost_links.LostLinks,
    files.Published,
):
    router.register("elections", requests, basename=f"api-{requests.__name__.lower()}")

# Swagger UI styles its elements inline and embeds its icons.
_swagger_policy = csp_update({"style-src": [SELF, UNSAFE_INLINE], "img-src": [SELF, "data:"]})
_reference = SpectacularSwaggerSplitView.as_view(url_name="api-schema")

urlpatterns = [
    path("", _swagger_policy(_reference), name="api-reference"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("import/", files.Posted.as_view({"post": "import_ballots"}), name="api-import"),
    path("count/", files.Posted.as_view({"post": "count"}), name="api-count"),
    *router.urls,
    re_path("", errors.not_found),
]
