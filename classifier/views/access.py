from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from classifier.services.site.roles import Role, role_of

View = Callable[..., HttpResponseBase]


def is_partial(request: HttpRequest) -> bool:
    """Whether a script asks for part of a page."""
    return request.headers.get("HX-Request") == "true"


def _page_to_return_to(request: HttpRequest) -> str:
    """For a form, the page that it was on: its own address may take nothing but a POST."""
    if request.method != "POST":
        return request.get_full_path()
    referrer = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(referrer, request.get_host())
    return urlsplit(referrer)._replace(scheme="", netloc="").geturl() if is_ours else reverse("check")


def needs(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if is_partial(request):  # reload the whole page, which then asks for the password
                    return HttpResponse(status=401, headers={"HX-Refresh": "true"})
                return redirect_to_login(_page_to_return_to(request))
            if role_of(request.user) < role:
                if is_partial(request):
                    cause = _("Your role no longer allows this, so nothing was saved. Ask an admin.")
                    return HttpResponse(cause, status=403, content_type="text/plain; charset=utf-8")
                raise PermissionDenied
            response = view(request, *args, **kwargs)
            patch_cache_control(response, private=True, no_cache=True)
            return response

        return guarded

    return decorate
