"""Leads that share a contact, a company, a site's linking field or nearly all of their text."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.evidence.batch import Batch
from classifier.evidence.placeholders import is_placeholder
from classifier.fields import gettext_noop
from classifier.learning import store
from classifier.models import Lead, sql
from classifier.models.site_fields import site_fields
from classifier.search import index, index_keys, sketches
from classifier.search.queries import Query, either

SHOWN = 50
_NEARLY_THE_SAME = 0.7
_MOST_CONTACTS = 50
_BY_CONTACT = {
    "phone": gettext_noop("Same phone"),
    "email": gettext_noop("Same e-mail address"),
    "messenger": gettext_noop("Same messenger id"),
    "domain": gettext_noop("Link to the same domain"),
}


@dataclass(frozen=True)
class Group:
    by: str  # a kind of contact, "company", "text", or "field_" and the key of a site's field
    title: str
    leads: list[Lead]  # the newest, without the lead itself
    has_more: bool


@dataclass(frozen=True)
class Members:
    ids: list[int]  # newest first
    is_whole: bool  # False if older matches were not looked at


def _links(lead: Lead, region: str) -> dict[str, tuple[str, Query]]:
    """Each way in which other leads may be related to this one, with its title and its query."""
    own_fields = site_fields()
    values = list(index_keys.searched(lead, region, own_fields))
    links = {}
    for kind, title in _BY_CONTACT.items():
        found = (c.identity for v in values if not v.field.key for c in v.contacts if c.kind == kind)
        links[kind] = _(title), list(map(index_keys.contact_key, filter(None, found)))[:_MOST_CONTACTS]
    for value in values:
        if value.field.links and not is_placeholder(value.text):
            keys = [index_keys.contact_key(found.key) for found in value.contacts if found.kind == "email"]
            links[f"field_{value.field.key}"] = (
                _("Same %(field)s") % {"field": value.field.title},
                [index_keys.field_key(value.field, value.text), *keys],
            )
    links["company"] = _("Same company"), index_keys.company_keys(lead.company)
    [sketch] = sketches.sketch_keys(Batch([index_keys.text_of(lead)], region))
    links["text"] = _("Same or nearly the same text"), sketch
    return {by: (title, query) for by, (title, keys) in links.items() if (query := either(*keys))}


def _nearly_the_same(lead: Lead, others: list[Lead], region: str) -> list[Lead]:
    likeness = sketches.likeness(list(map(index_keys.text_of, (lead, *others))), region)[1:]
    return [other for other, alike in zip(others, likeness) if alike >= _NEARLY_THE_SAME]


def related_to(lead: Lead) -> list[Group]:
    index.catch_up()
    region, groups = store.poll().region, []
    for by, (title, query) in _links(lead, region).items():
        matches = Lead.objects.filter(pk__in=index.matching(query, newest=SHOWN + 2))
        others = list(matches.exclude(pk=lead.pk).order_by("-id"))
        if by == "text" and others:
            others = _nearly_the_same(lead, others, region)
        if others:
            groups.append(Group(by, title, others[:SHOWN], len(others) > SHOWN))
    return groups


def members(lead: Lead, by: str, most: int | None = None) -> Members:
    """The other leads of a group that have no label: all, or those among its `most` newest."""
    index.catch_up()
    region = store.poll().region
    link = _links(lead, region).get(by)
    matches = sorted(index.ids(link[1], most and most + 1), reverse=True) if link else []
    found: list[int] = []
    for ids in sql.chunks(matches[:most], 500):
        others = Lead.objects.filter(pk__in=ids, label=None).exclude(pk=lead.pk)
        if by == "text":
            found += [other.pk for other in _nearly_the_same(lead, list(others), region)]
        else:
            found += others.values_list("id", flat=True)
    return Members(sorted(found, reverse=True), most is None or len(matches) <= most)
