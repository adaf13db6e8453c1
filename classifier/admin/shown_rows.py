"""The rows of admin's lead list as their page showed them.

By the time a page is sent back, the same query may give other leads, so rows go by id and never by position.
"""

import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.translation import gettext as _

from classifier.models import Label, Lead
from classifier.services.review import labels

_ID_FIELD = re.compile(r"(form-\d+)-id")


class RowForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["label"].show_hidden_initial = True
        # On Back, a browser would refill the boxes by position.
        self.fields["label"].widget.attrs |= {"aria-label": _("Label"), "autocomplete": "off"}


@dataclass(frozen=True)
class Row:
    """No label is ""."""

    lead_id: int
    shown: str | None  # None if the sender did not say
    chosen: str | None

    @property
    def is_edited(self) -> bool:
        return self.chosen not in (None, self.shown)


def lead_id(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise BadRequest("Not a lead's id.")
    return int(text)


def rows_in(sent: QueryDict) -> list[Row]:
    rows = [
        Row(lead_id(str(sent[name])), sent.get(f"initial-{match[1]}-label"), sent.get(f"{match[1]}-label"))
        for name in sent
        if (match := _ID_FIELD.fullmatch(name))
    ]
    if any(row.chosen not in (None, "", *Label.values) for row in rows):
        raise BadRequest("Not a label.")
    return rows


def conflicts(rows: list[Row], leads: dict[int, Lead]) -> dict[int, labels.Conflict]:
    """For each row whose lead is gone, or no longer has the label that was shown."""
    return {
        row.lead_id: labels.Conflict(row.lead_id)
        for row in rows
        if row.lead_id not in leads or row.shown not in (None, leads[row.lead_id].label or "")
    }


def show_again(page: Any, formset: Any, rows: list[Row], found: dict[int, labels.Conflict]) -> None:
    """Put the same leads on admin's `page`, with the choices kept and each conflict on its row.

    The rows now count as showing the current labels, so saving again overrules the colleague.
    """
    leads = Lead.objects.filter(pk__in=[row.lead_id for row in rows])
    by_id = {lead.pk: lead for lead in leads}
    rows = [row for row in rows if row.lead_id in by_id]
    data: dict[str, Any] = {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": len(rows)}
    for place, row in enumerate(rows):
        current = by_id[row.lead_id].label or ""
        data |= {
            f"form-{place}-id": row.lead_id,
            f"form-{place}-label": row.chosen if row.is_edited else current,
            f"initial-form-{place}-label": current,
        }
    page.result_list = [by_id[row.lead_id] for row in rows]
    page.result_count = max(page.result_count, len(rows))  # with none, admin hides the save button
    page.formset = formset(data, queryset=leads.all())
    for row, form in zip(rows, page.formset):
        if row.lead_id in found:
            form.add_error("label", str(found[row.lead_id]))
