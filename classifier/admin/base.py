from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

MOST_COUNTED = 10_000


class CappedPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MOST_COUNTED].count())


class LargeTableAdmin(admin.ModelAdmin):
    """Lists that cost the same at any size: no full count, and no sorting but newest first."""

    change_list_template = "admin/large_list.html"
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ("-id",)
    sortable_by = ()

    def response_action(self, request: Any, queryset: Any, *args: Any, **kwargs: Any) -> Any:
        """“Select all 10,000” must not quietly act on a million."""
        if request.POST.get("select_across") == "1" and queryset.order_by()[MOST_COUNTED:].exists():
            message = _("More than 10,000 rows match. Narrow the list first; nothing was changed.")
            self.message_user(request, message, messages.ERROR)
            return None
        return super().response_action(request, queryset, *args, **kwargs)
