"""The first admin and the examples."""

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from classifier.forms.site import FirstAdminForm
from classifier.learning import examples
from classifier.models import Lead
from classifier.services.site import setup
from classifier.services.site.roles import Role
from classifier.views.access import needs


@never_cache
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not setup.link_is_valid(key):
        return render(request, "registration/setup.html", status=404)
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)
        if setup.create_first_admin(user, form.cleaned_data["examples"]):
            login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("check")
    return render(request, "registration/setup.html", {"form": form})


@needs(Role.ADMIN)
def remove_examples(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "remove_examples.html", {"examples": Lead.objects.filter(is_example=True)})
    examples.remove_examples()
    messages.success(request, _("The example leads have been removed."))
    return redirect("check")


urlpatterns = [
    path("examples/remove/", remove_examples, name="remove_examples"),
    path("setup/<str:key>/", first_admin, name="setup"),
]
