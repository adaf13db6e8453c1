"""One reviewer's time at the desk: their order, the leads they skipped, and the steps they can undo."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classifier.learning import live
from classifier.models import LabelAction, Lead
from classifier.search import related
from classifier.services import Refusal
from classifier.services.review import campaigns, labels, queue

# The lead on screen and those loaded behind it: enough for five keys a second over a slow line.
HAND = 9
_REMEMBERED = 500


class Item(NamedTuple):
    """What one card of a hand shows: a lead, or a whole flood or campaign."""

    id: int
    is_campaign: bool = False

    @property
    def name(self) -> int | str:
        """As the page knows it."""
        return f"c{self.id}" if self.is_campaign else self.id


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
    lead_id: int | None
    action_id: int | None  # None if it gave no label
    campaign_id: int | None = None
    ruling: dict[str, Any] | None = None  # as a session keeps it

    @property
    def item(self) -> Item:
        return Item(self.campaign_id or self.lead_id or 0, self.campaign_id is not None)


def _skips(item: Item) -> str:
    return "skipped campaigns" if item.is_campaign else "skipped"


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
    def skipped_campaigns(self) -> list[int]:
        return list(self._session.get("skipped campaigns", []))

    @property
    def steps(self) -> list[Step]:
        return [Step(**step) for step in self._session.get("undoable", [])]

    def _keep(self, steps: list[Step]) -> None:
        self._session["undoable"] = [asdict(step) for step in steps[-_REMEMBERED:]]

    def start_again(self, order: str | None = None) -> None:
        self._session.update({"skipped": [], "skipped campaigns": []} | ({"order": order} if order else {}))
        self.leave()

    def leave(self) -> None:
        queue.release(self._user)
        campaigns.release(self._user)

    def _deal_campaigns(self, kept: Sequence[int]) -> list[Item]:
        return [Item(one, True) for one in campaigns.deal(self._user, kept, self.skipped_campaigns)]

    def _deal_leads(self, kept: Sequence[int], most: int) -> list[Item]:
        return [Item(lead_id) for lead_id in queue.deal(self._user, self.order, most, kept, self.skipped)]

    def deal(self, kept: Sequence[Item]) -> list[Item]:
        """Campaigns come first, since each settles many leads."""
        return [
            *self._deal_campaigns([item.id for item in kept if item.is_campaign]),
            *self._deal_leads([item.id for item in kept if not item.is_campaign], HAND),
        ]

    def resume(self, campaign_id: int | None = None) -> Item | None:
        """The campaign asked for or any other, or else the lead last claimed, or else the next."""
        if dealt := self._deal_campaigns([campaign_id] if campaign_id else []):
            queue.release(self._user)
            return dealt[0]
        held = [lead_id for lead_id in queue.held_by(self._user, self.order) if lead_id not in self.skipped]
        return next(iter(self._deal_leads(held[:1], most=1)), None)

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

    def rule(self, key: str, ruling: campaigns.Ruling) -> campaigns.Ruled:
        ruled = campaigns.rule(ruling, self._user)
        action_id = ruled.receipt.action.pk if ruled.receipt and ruled.count else None
        # A note is kept with its labels alone, where erasure finds it.
        kept = asdict(replace(ruling, note=""))
        self._keep([*self.steps, Step(key, None, action_id, ruling.campaign_id, kept)])
        return ruled

    def skip(self, key: str, item: Item) -> None:
        self._session[_skips(item)] = [*self._session.get(_skips(item), []), item.id][-_REMEMBERED:]
        step = Step(key, None, None, item.id) if item.is_campaign else Step(key, item.id, None)
        self._keep([*self.steps, step])

    def _take_back_skip(self, item: Item) -> None:
        self._session[_skips(item)] = [one for one in self._session.get(_skips(item), []) if one != item.id]
        if not item.is_campaign and not queue.claim(self._user, [item.id]):
            raise labels.Conflict(item.id, self._user)

    def undo(self, key: str) -> labels.Receipt | None:
        """Take a step back, and hold its item again. Only labels have a receipt."""
        step = next((step for step in self.steps if step.key == key), None)
        if step is None:
            raise Refusal(_("There is nothing to undo."))
        receipt = None
        try:
            if step.action_id:
                receipt = labels.undo(LabelAction.objects.get(pk=step.action_id), self._user, step.lead_id)
            if step.ruling:
                campaigns.take_back(campaigns.Ruling(**step.ruling), self._user)
            elif not step.action_id:
                self._take_back_skip(step.item)
        finally:
            self._keep([other for other in self.steps if other != step])
        return receipt
