"""Adding, changing and deleting the site's own fields. Only deleting one touches its values."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from classifier.fields import MAX_SITE_FIELDS, Field, Type
from classifier.files import headers
from classifier.files.options import IGNORE
from classifier.models import Check, Lead, Settings, SiteField, sql
from classifier.models.site_fields import MAX_NAME_LENGTH, DeletedField, site_fields
from classifier.search import index
from classifier.services import Refusal
from classifier.services.jobs import leases
from classifier.services.privacy.masking import Masker

# No index leads to a field's values, so a page looks at no more leads than this.
LEADS_READ = 20_000
_LEADS_SAMPLED, _VALUES_OFFERED = 500, 30
_CLEARED_AT_ONCE = 1000


@dataclass(frozen=True)
class Usage:
    """A field's values among the newest leads."""

    leads: int  # that were read
    is_whole: bool  # whether those are all the leads there are
    values: list[str]  # one for each lead that has the field
    labelled: int  # of those leads


def tidy_name(name: str) -> str:
    return " ".join(name.split())


def name_fault(name: str, others: Iterable[str]) -> str:
    """Why a field cannot have this name beside the `others`, or "". No header may have two meanings."""
    name = tidy_name(name)
    as_header = headers.simplified(name)
    if len(name) > MAX_NAME_LENGTH:
        return _("A field's name has at most %(limit)s characters.") % {"limit": MAX_NAME_LENGTH}
    if not as_header or any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        return _("A field's name needs a letter or digit outside brackets, and no control characters.")
    reserved = {headers.simplified(column): column for column in (*headers.RESULT_COLUMNS, IGNORE)}
    if taken := headers.known(name) or reserved.get(as_header):
        message = _("“%(name)s” already stands for “%(other)s” in files. Choose another name.")
    elif taken := {headers.spelling(other): other for other in others}.get(headers.spelling(name)):
        message = _("“%(name)s” is too like the name of the field “%(other)s”. Choose another name.")
    else:
        return ""
    return message % {"name": name, "other": taken}


def check(row: SiteField) -> None:
    """Refuse what `save` would. Within a transaction, the answer holds until it ends."""
    with transaction.atomic():
        Settings.objects.select_for_update().get(pk=Settings.load().pk)
        others = dict(SiteField.objects.values_list("id", "name"))
    before = others.pop(row.pk, None)
    if before is None and len(others) >= MAX_SITE_FIELDS:
        message = _("A site has at most %(limit)s fields of its own. Delete one first.")
        raise Refusal(message % {"limit": MAX_SITE_FIELDS})
    if row.type not in SiteField.TYPES:
        message = _("“%(type)s” is not a type of field. The types are: %(types)s.")
        raise Refusal(message % {"type": row.type, "types": ", ".join(SiteField.TYPES)})
    if row.name != before and (fault := name_fault(row.name, others.values())):
        raise Refusal(fault)


@transaction.atomic
def save(row: SiteField) -> Field:
    row.name = tidy_name(row.name)
    check(row)
    is_retyped = SiteField.objects.filter(pk=row.pk).exclude(type=row.type).exists()
    row.save()
    if is_retyped:
        index.reindex_all()
    return row.field


@transaction.atomic
def add(wanted: Sequence[tuple[str, str]]) -> list[Field]:
    """Make a field of each name and type, or none if one is refused."""
    return [save(SiteField(name=name, type=str(type))) for name, type in wanted]


def usage(field: Field) -> Usage:
    ids = list(Lead.objects.order_by("-id").values_list("id", flat=True)[: LEADS_READ + 1])
    read = ids[:LEADS_READ]
    having = Lead.objects.filter(pk__gte=min(read, default=0), fields__has_key=field.key)
    found = list(having.values_list("fields", "label"))
    values = [own[field.key] for own, _label in found]
    return Usage(len(read), read == ids, values, sum(label is not None for _own, label in found))


def common_values() -> dict[str, list[str]]:
    """By key, the commonest values of each category among the newest leads. Any role may see them."""
    counts = {field.key: Counter[str]() for field in site_fields() if field.type == Type.CATEGORY}
    for own in Lead.objects.order_by("-id").values_list("fields", flat=True)[:_LEADS_SAMPLED]:
        for key in own.keys() & counts.keys():
            counts[key][own[key]] += 1
    masked = Masker.load().text
    return {
        key: [value for value, _count in seen.most_common(_VALUES_OFFERED) if masked(value) == value]
        for key, seen in counts.items()
    }


@transaction.atomic
def delete(row: SiteField) -> None:
    """The field goes at once. On a small site so do its values; the worker clears the rest."""
    key = row.field.key
    DeletedField.objects.get_or_create(key=key)
    row.delete()
    _clear_next_leads(key, after=0)


def _without(column: str, *path: str) -> RawSQL:
    """A JSON column less one key. Done in SQL, it cannot undo an edit that is made meanwhile."""
    if sql.on_postgresql():
        return RawSQL(f"{column} #- %s::text[]", [list(path)])
    return RawSQL(f"json_remove({column}, %s)", ["$" + "".join(f'."{step}"' for step in path)])


def _clear_next_leads(key: str, after: int) -> int | None:
    """Returns the id of the last of them, or None if there were none."""
    later = Lead.objects.filter(pk__gt=after).values_list("pk", flat=True)
    if not (ids := next(sql.pages(later, _CLEARED_AT_ONCE), None)):
        return None
    span = ids[0], ids[-1]
    having = Lead.objects.filter(pk__range=span, fields__has_key=key).order_by("id").select_for_update()
    cleared = Lead.objects.filter(pk__in=list(having.values_list("id", flat=True)))
    cleared.update(fields=_without("fields", key))
    # A trigger counted that as an edit, which would keep the leads from being taken back with their import.
    cleared.update(revision=F("revision") - 1)
    checks = Check.objects.filter(lead__pk__range=span, result__facts__fields__has_key=key)
    checks.update(result=_without("result", "facts", "fields", key))
    return ids[-1]


def clear_some() -> bool:
    """Take a deleted field's values out of some more leads and their checks. False if there is none to do.

    It starts from the first lead and waits for imports, since work that began before the deletion may still
    have stored values.
    """
    if not (field := DeletedField.objects.first()) or leases.an_import_is_running():
        return False
    with transaction.atomic():
        remaining = DeletedField.objects.filter(key=field.key)
        if last := _clear_next_leads(field.key, field.last_cleared):
            remaining.update(last_cleared=last)
        else:
            remaining.delete()
    return True
