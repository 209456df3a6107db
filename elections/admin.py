"""The operator's view. It shows no ballot, note, roll, seed or result, and changes no election."""

from typing import TYPE_CHECKING, Any, cast

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from elections import links
from elections.counts import queueing
from elections.models import Count, Election, Organiser
from elections.organisers import accounts

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin

admin.site.site_header = admin.site.site_title = "Credence operator"
admin.site.unregister(Group)


@admin.register(Organiser)
class OrganiserAdmin(ModelAdmin):
    fields = list_display = ("email", "is_active", "is_superuser", "last_login")
    search_fields = ["email"]
    actions = ["show_sign_in_links"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Operators cannot lock themselves out, so there is always one.
        return ["last_login", *(["is_active", "is_superuser"] if obj == request.user else [])]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(obj != request.user)

    def save_model(self, request: HttpRequest, obj: Organiser, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
        obj.save()
        if not change:
            self.show_sign_in_links(request, Organiser.objects.filter(pk=obj.pk))

    @admin.action(description="Show a one-time sign-in link")
    def show_sign_in_links(self, request: HttpRequest, organisers: QuerySet[Organiser]) -> None:
        for organiser in organisers:
            link = links.absolute(request, accounts.sign_in_path(organiser))
            self.message_user(request, f"Send {organiser.email} this link: {link.url}")


class ReadOnlyAdmin(ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Election)
class ElectionAdmin(ReadOnlyAdmin):
    list_display = ("title", "owner", "state", "created_at")
    fields = [
        *list_display,
        "access",
        "judged_as",
        "live_results",
        "opened_at",
        "closed_at",
        "turnout",
    ]
    list_filter = ["state"]
    search_fields = ["title", "owner__email"]
    view_on_site = False


@admin.register(Count)
class CountAdmin(ReadOnlyAdmin):
    list_display = ("contest", "purpose", "state", "progress", "heartbeat")
    fields = [*list_display, "phi", "time_limit", "queue", "attempt", "stage_in_words"]
    list_filter = ["state", "purpose"]
    actions = ["retry"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Count]:
        return Count.objects.defer("document").select_related("contest")

    @admin.action(description="Run failed counts again")
    def retry(self, request: HttpRequest, chosen: QuerySet[Count]) -> None:
        for count in chosen.filter(state=Count.State.FAILED):
            queueing.resume(count, count.time_limit, cast(Organiser, request.user))
