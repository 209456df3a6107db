"""These pages' addresses."""

from django.urls import path, re_path

from elections.views.candidates import describing, organisation, public

own_election = [
    path("contests/<int:contest_id>/describe/", describing.describe, name="describe"),
    path("contests/<int:contest_id>/describe/one/", describing.describe_one, name="describe-one"),
    path("contests/<int:contest_id>/import/", describing.import_table, name="import-candidates"),
    path("publish-candidates/", describing.publish, name="publish-candidates"),
    path("organisation/", organisation.edit, name="organisation"),
]
public_election = [
    path("candidates/", public.everyone, name="meet-candidates"),
    path("candidates/<int:candidate_id>/", public.candidate, name="candidate"),
]
others = [re_path(r"^pictures/(?P<digest>[0-9a-f]{64})/$", public.picture, name="picture")]
