"""Leads that share a phone, a company or nearly all of their text."""

from dataclasses import dataclass

from classifier.evidence.batch import Batch
from classifier.learning import store
from classifier.models import Lead
from classifier.search import index, index_keys

SHOWN = 50
_NEARLY_THE_SAME = 0.7


@dataclass(frozen=True)
class Group:
    by: str  # "phone", "company" or "text"
    leads: list[Lead]  # the newest, without the lead itself
    has_more: bool

    @property
    def open_leads(self) -> list[Lead]:
        return [lead for lead in self.leads if lead.label is None]


def related_to(lead: Lead) -> list[Group]:
    index.catch_up()
    region = store.poll().region
    wanted = {
        "phone": index_keys.phone_terms(lead.phone, region),
        "company": index_keys.company_terms(lead.company),
        "text": index_keys.sketch_terms(Batch([lead.facts], region))[0],
    }
    groups = []
    for by, keys in wanted.items():
        if not keys:
            continue
        matches = Lead.objects.filter(pk__in=index.matching(keys, every=False, newest=SHOWN + 2))
        others = list(matches.exclude(pk=lead.pk).order_by("-id"))
        if by == "text" and others:
            likeness = index_keys.likeness([other.facts for other in (lead, *others)], region)[1:]
            others = [other for other, alike in zip(others, likeness) if alike >= _NEARLY_THE_SAME]
        if others:
            groups.append(Group(by, others[:SHOWN], len(others) > SHOWN))
    return groups
