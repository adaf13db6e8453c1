"""One reviewer's time at the desk: their order, the leads they skipped, and the steps they can undo."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext as _

from classifier.learning import live
from classifier.models import LabelAction, Lead
from classifier.search import related
from classifier.services import Refusal
from classifier.services.review import labels, queue

# The lead on screen and those loaded behind it: enough for five keys a second over a slow line.
HAND = 9
_REMEMBERED = 500


@dataclass(frozen=True)
class Judgement:
    """A label for the lead on screen and, if a group is named, for its members up to the newest seen."""

    lead_id: int
    revision: int
    label: str
    reason: str = ""
    note: str = ""
    group: str = ""
    newest: int = 0


@dataclass(frozen=True)
class Step:
    """The page names each step by a key, so that a second tab or a second click cannot undo another."""

    key: str
    lead_id: int
    action_id: int | None  # None for a skip


class Sitting:
    def __init__(self, user: Any, session: Any) -> None:
        self._user, self._session = user, session

    @property
    def order(self) -> str:
        """Until the reviewer chooses: what teaches a provisional model most, and later what has waited."""
        return str(self._session.get("order") or ("uncertain" if live.status().provisional else "oldest"))

    @property
    def skipped(self) -> list[int]:
        return list(self._session.get("skipped", []))

    @property
    def steps(self) -> list[Step]:
        return [Step(**step) for step in self._session.get("undoable", [])]

    def _keep(self, steps: list[Step]) -> None:
        self._session["undoable"] = [asdict(step) for step in steps[-_REMEMBERED:]]

    def start_again(self, order: str | None = None) -> None:
        self._session.update({"skipped": []} | ({"order": order} if order else {}))
        queue.release(self._user)

    def deal(self, kept: Sequence[int], most: int = HAND) -> list[int]:
        return queue.deal(self._user, self.order, most, kept, self.skipped)

    def resume(self) -> list[int]:
        """A hand of one: the lead last claimed, or else the next."""
        held = [lead_id for lead_id in queue.held_by(self._user, self.order) if lead_id not in self.skipped]
        return self.deal(held[:1], most=1)

    def label(self, key: str, judgement: Judgement) -> labels.Receipt:
        members = []
        if judgement.group and (lead := Lead.objects.filter(pk=judgement.lead_id).first()):
            members = [
                other for other in related.members(lead, judgement.group).ids if other <= judgement.newest
            ]
        action = LabelAction(
            user=self._user,
            source=LabelAction.Source.GROUP if judgement.group else LabelAction.Source.REVIEW,
            reason=judgement.reason,
            note=judgement.note,
        )
        receipt = labels.label_open_lead(
            judgement.lead_id, judgement.revision, judgement.label, action, members
        )
        self._keep([*self.steps, Step(key, judgement.lead_id, receipt.action.pk)])
        return receipt

    def skip(self, key: str, lead_id: int) -> None:
        self._session["skipped"] = [*self.skipped, lead_id][-_REMEMBERED:]
        self._keep([*self.steps, Step(key, lead_id, None)])

    def undo(self, key: str) -> labels.Receipt | None:
        """Take a step back, and hold its lead again. A skip has no receipt."""
        step = next((step for step in self.steps if step.key == key), None)
        if step is None:
            raise Refusal(_("There is nothing to undo."))
        receipt = None
        try:
            if step.action_id:
                receipt = labels.undo(LabelAction.objects.get(pk=step.action_id), self._user, step.lead_id)
            else:
                self._session["skipped"] = [other for other in self.skipped if other != step.lead_id]
                if not queue.claim(self._user, [step.lead_id]):
                    raise labels.Conflict(step.lead_id, self._user)
        finally:
            self._keep([other for other in self.steps if other != step])
        return receipt
