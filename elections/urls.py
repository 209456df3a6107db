"""The pages' addresses. Those under /v/ are public, and short enough to type."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from elections.views import accounts, evidence, health, learning, lost_link, results, trust, urns
from elections.views.candidates import urls as candidates
from elections.views.chairing import urls as chairing
from elections.views.files import urls as files
from elections.views.organising import (
    dashboard,
    drafts,
    elections,
    enrolling,
    projector,
    roll,
    running,
    starting,
)
from elections.views.suggestions import urls as suggestions
from elections.views.voting import entry, receipts

own_election = [
    path("", elections.manage, name="manage"),
    path("projector/", projector.projector, name="projector"),
    path("copy/", elections.copy, name="copy"),
    path("organisers/", elections.organisers, name="organisers"),
    path("delete/", elections.delete, name="delete"),
    path("erase-voters/", elections.erase_voters, name="erase-voters"),
    path("edit/", drafts.edit, name="edit"),
    path("preview/", drafts.preview, name="preview"),
    path("contests/new/", drafts.add_contest, name="add-contest"),
    path("motions/new/", drafts.add_motion, name="add-motion"),
    path("contests/<int:contest_id>/", drafts.edit_contest, name="edit-contest"),
    path("contests/<int:contest_id>/rule/", drafts.choose_rule, name="choose-rule"),
    path("contests/<int:contest_id>/remove/", drafts.remove_contest, name="remove-contest"),
    path("voters/", roll.roll, name="roll"),
    path("voters/add/", enrolling.add, name="add-voters"),
    path("voters/add/<uuid:key>/", enrolling.preview, name="voters-preview"),
    path("voters/export/", roll.export, name="export-roll"),
    path("voters/clear/", roll.clear, name="clear-roll"),
    path("voters/<int:voter_id>/", roll.voter, name="voter"),
    path("codes/", roll.codes, name="codes"),
    path("test-mail/", roll.test_mail, name="test-mail"),
    path("retry-mail/", roll.retry_mail, name="retry-mail"),
    path("remind/", roll.remind, name="remind"),
    path("open/", running.open_voting, name="open"),
    path("resume/", running.resume, name="resume"),
    path("extend/", running.extend, name="extend"),
    path("withdraw/", running.withdraw, name="withdraw"),
    path("close/", running.close_voting, name="close"),
    path("release/", running.release, name="release"),
    path("decline/", running.decline, name="decline"),
    path("disqualify/", running.disqualify, name="disqualify"),
    path("refill/", running.refill, name="refill"),
    path("counts/<int:count_id>/cancel/", running.cancel_count, name="cancel-count"),
    path("counts/<int:count_id>/continue/", running.continue_count, name="continue-count"),
    *candidates.own_election,
    *chairing.own_election,
    *suggestions.own_election,
]

public_election = [
    path("", entry.ballot, name="ballot"),
    path("receipt/", receipts.receipt, name="receipt"),
    path("replace/", entry.replace, name="replace"),
    path("leave/", receipts.leave, name="leave"),
    path("lost-link/", lost_link.lost_link, name="lost-link"),
    path("log/", trust.public_log, name="log"),
    path("check/", trust.check_tracker, name="check-tracker"),
    path("record/", trust.download_record, name="record"),
    path("results/", results.results, name="results"),
    path("results/sheet/", results.sheet, name="sheet"),
    path("results/<int:number>/what-if/", results.what_if, name="what-if"),
    path("results/<int:number>/candidates/", evidence.candidates, name="candidates"),
    path("results/<int:number>/matrix/", evidence.matrix, name="matrix"),
    path("results/<int:number>/pair/", evidence.pair, name="pair"),
    path("results/<int:number>/by-rule/", evidence.by_rule, name="by-rule"),
    path("results/<int:number>/urns/", urns.of_contest, name="contest-urns"),
    *files.exports,
    *candidates.public_election,
    *chairing.public_election,
    *suggestions.public_election,
]

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("rules/", learning.rules, name="rules"),
    path("rules/<int:column>/<slug:principle>/", learning.counterexample, name="counterexample"),
    path("urns/", urns.built_in, name="urns"),
    path("set-up/<slug:token>/", accounts.set_up, name="set-up"),
    path("welcome/<slug:uidb64>/<slug:token>/", accounts.welcome, name="welcome"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("lost-password/", accounts.reset, name="reset"),
    path("health/", health.report, name="health"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("elections/new/", starting.create, name="create"),
    path("elections/upload/", include(files.uploads)),
    path("elections/example/", starting.example, name="example"),
    path("elections/<slug:election_id>/", include(own_election)),
    path("v/<slug:election_id>/", include(public_election)),
    *candidates.others,
]
