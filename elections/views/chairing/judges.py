"""A jury's judges: their progress and rankings, their bars, and setting one aside."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from elections.display.live import Live
from elections.forms.chairing import BarForm
from elections.judging import chair
from elections.models import Bar, Election
from elections.views.chairing.page import own_jury
from elections.views.organising.page import ask, organiser, posted

_PAGE = 100


@own_jury
def everyone(request: HttpRequest, election: Election) -> HttpResponse:
    page = Paginator(Live(election).judges, _PAGE).get_page(request.GET.get("page"))
    return render(request, "chair/judges.html", {"election": election, "page": page})


@own_jury
def judge(request: HttpRequest, election: Election, voter_id: int) -> HttpResponse:
    live = Live(election)
    if not (found := next((each for each in live.judges if each.progress.id == voter_id), None)):
        raise Http404

    def act() -> HttpResponse:
        aside = "take-back" not in request.POST
        chair.set_aside(election, voter_id, organiser(request), aside)
        now = "is set aside" if aside else "counts again"
        messages.success(
            request, f"{found.progress} {now}. The public log says so, without the name."
        )
        return redirect(request.path)

    places = enumerate(found.progress.ranking, 1)
    ranking = [(number, live.row(name)) for number, place in places for name in place]
    return ask(request, "chair/judge", act, election=election, judge=found, ranking=ranking)


@own_jury
def bars(request: HttpRequest, election: Election) -> HttpResponse:
    form = BarForm(posted(request), election, request.GET.dict())

    def add() -> HttpResponse:
        judge, entry = form.cleaned_data["judge"], form.cleaned_data["entry"]
        chair.bar(election, judge.pk, entry, organiser(request))
        messages.success(request, f"{judge} is barred from “{entry}”.")
        return redirect("bars", election.pk)

    held = Bar.objects.filter(voter__election=election, candidate__withdrawn=False)
    held = held.select_related("voter", "candidate").defer("candidate__description")
    return ask(
        request, "chair/bars", add, form, election=election, bars=held.order_by("voter", "pk")
    )


@own_jury
@require_POST
def lift_bar(request: HttpRequest, election: Election, voter_id: int) -> HttpResponse:
    entry = request.POST.get("entry", "")
    chair.bar(election, voter_id, entry, organiser(request), barred=False)
    messages.success(request, f"The bar from “{entry}” is lifted.")
    return redirect("bars", election.pk)
