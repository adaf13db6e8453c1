"""What each of the site's own fields does for the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.fields import Field
from classifier.scoring.report import FieldWorth, Report

_NOTICEABLE = 0.002
# A field has stopped if new leads fill it in this much less often than labelled ones did.
_STOPPED = 0.2


@dataclass(frozen=True)
class Row:
    field: Field
    labels: int
    share: float  # by which the log loss would grow without it
    sent: float
    state: str
    needs_attention: bool = False


def _row(field: Field, worth: FieldWorth, log_loss: float, sent: float) -> Row:
    share = worth.gain / log_loss if worth.gain > _NOTICEABLE * log_loss else 0
    figures = field, worth.labels, share, sent
    if not field.learned:
        return Row(*figures, _("Switched off"))
    if worth.gives_the_label_away and not field.known_on_arrival:
        state = _(
            "Not learned: it gives the label away. If it is known on arrival, an admin can confirm that."
        )
        return Row(*figures, state, True)
    if worth.filled > 0.05 and sent < _STOPPED * worth.filled:
        return Row(*figures, _("New leads have stopped sending it"), True)
    if not worth.labels:
        return Row(*figures, _("No labelled lead has it yet"))
    return Row(*figures, _("Learned") if share else _("Adds nothing so far"))


def rows(fields: Sequence[Field], report: Report | None, sent: dict[str, float]) -> Iterator[Row]:
    known = {worth.key: worth for worth in report.fields} if report else {}
    for field in fields:
        worth = known.get(field.key, FieldWorth(field.key, 0, 0, 0, False))
        yield _row(field, worth, report.quality.log_loss if report else 1, sent.get(field.key, 0))
