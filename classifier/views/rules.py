"""The desk's one-step block. Rules themselves are kept in admin."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from classifier.display.rules import conditions
from classifier.forms.rules import BlockForm
from classifier.models import Rule
from classifier.services import Refusal
from classifier.services.rules import blocking
from classifier.services.site.roles import Role
from classifier.views.access import is_partial, needs


def _answer(request: Any, **context: Any) -> HttpResponse:
    return render(
        request, "rules/blocked.html" if is_partial(request) else "rules/blocked_page.html", context
    )


@needs(Role.ADMIN)
@require_POST
def block(request: Any, lead_id: int) -> HttpResponse:
    if not (form := BlockForm(request.POST)).is_valid():
        return _answer(
            request, problem=" ".join(str(text) for texts in form.errors.values() for text in texts)
        )
    try:
        done = blocking.block(
            form.cleaned_data["block"], lead_id, request.user, form.cleaned_data["confirmed"]
        )
    except Refusal as refusal:
        return _answer(request, problem=str(refusal))
    return _answer(request, done=done, what=conditions(done.rule.conditions)[0], sent=form.data["block"])


@needs(Role.ADMIN)
@require_POST
def unblock(request: Any, rule_id: int) -> HttpResponse:
    Rule.objects.filter(pk=rule_id, added_by=request.user).delete()
    return _answer(request)


urlpatterns = [
    path("review/block/<int:lead_id>/", block, name="review_block"),
    path("review/unblock/<int:rule_id>/", unblock, name="review_unblock"),
]
