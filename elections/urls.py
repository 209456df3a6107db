"""The pages' addresses. Those under /v/ are public, and short enough to type."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from elections.views import accounts, organising, results, voting

own_election = [
    path("", organising.manage, name="manage"),
    path("edit/", organising.edit, name="edit"),
    path("preview/", organising.preview, name="preview"),
    path("open/", organising.open_voting, name="open"),
    path("projector/", organising.projector, name="projector"),
    path("close/", organising.close_voting, name="close"),
    path("delete/", organising.delete, name="delete"),
    path("counts/<int:count_id>/cancel/", organising.cancel_count, name="cancel-count"),
    path("counts/<int:count_id>/continue/", organising.continue_count, name="continue-count"),
]

public_election = [
    path("", voting.ballot, name="ballot"),
    path("results/", results.results, name="results"),
    path("results/<int:number>/what-if/", results.what_if, name="what-if"),
    path("results/<int:number>/candidates/", results.candidates, name="candidates"),
    path("results/<int:number>/matrix/", results.matrix, name="matrix"),
    path("results/<int:number>/document/", results.document, name="document"),
]

urlpatterns = [
    path("", organising.dashboard, name="dashboard"),
    path("set-up/<slug:token>/", accounts.set_up, name="set-up"),
    path("welcome/<slug:uidb64>/<slug:token>/", accounts.welcome, name="welcome"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("elections/new/", organising.create, name="create"),
    path("elections/upload/", organising.upload, name="upload"),
    path("elections/example/", organising.example, name="example"),
    path("elections/<slug:election_id>/", include(own_election)),
    path("v/<slug:election_id>/", include(public_election)),
]
