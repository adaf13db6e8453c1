from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from classifier.services.site.roles import Role, role_of


class AdminSite(admin.AdminSite):
    site_header = site_title = _("leadcheck admin")
    enable_nav_sidebar = False  # the list of leads needs the width
    index_title = _("Data and settings")

    def has_permission(self, request: HttpRequest) -> bool:
        return role_of(request.user) == Role.ADMIN

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied
        if request.method == "POST" or request.user.is_authenticated:
            return super().login(request, extra_context)
        return redirect_to_login(request.GET.get("next", "/admin/"))
