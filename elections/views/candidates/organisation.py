"""Giving a draft the organisation's name and logo."""

from django.http import HttpRequest, HttpResponse

from elections.files import images
from elections.forms.organisation import OrganisationForm
from elections.models import Election
from elections.views.organising.page import ask, organiser, own_election, posted
from elections.views.organising.revising import revise


@own_election
def edit(request: HttpRequest, election: Election) -> HttpResponse:
    if request.FILES:
        images.UPLOADS.spend(organiser(request).pk)
    form = OrganisationForm(posted(request), request.FILES, election)
    save = revise(request, election, form.applied_to)
    return ask(request, "organisation", save, form, election=election)
