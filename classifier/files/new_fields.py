"""The site fields that an import is asked to make of a file's columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from classifier.fields import MAX_SITE_FIELDS, Field, site_field
from classifier.files import FileError, columns, headers
from classifier.files.body import Body
from classifier.files.layout import Table
from classifier.files.options import Options
from classifier.files.survey import survey

_PROVISIONAL = "new "
# Why a name cannot be a site field's beside those others, or "".
NameFault = Callable[[str, Sequence[str]], str]


@dataclass(frozen=True)
class Plan:
    fields: tuple[Field, ...]  # with provisional keys
    options: Options  # which send each column to its new field


def is_provisional(field: Field) -> bool:
    return field.key.startswith(_PROVISIONAL)


def free_places(
    names: Sequence[str], targets: Sequence[str], site_fields: Sequence[Field], name_fault: NameFault
) -> list[int]:
    """The unused columns that could each be a new field.

    Beside another new field, ids and labels are no longer alone, so a column of reasons is unused too.
    """
    if "" in targets:
        targets = ["" if target == headers.REASON else target for target in targets]
    taken, ours, places = [field.name for field in site_fields], headers.own_output(names), []
    for place, (name, target) in enumerate(zip(names, targets)):
        if not target and place not in ours and not name_fault(name, taken):
            places.append(place)
            taken.append(name)
    return places


def _named_types(
    names: Sequence[str], options: Options, site_fields: Sequence[Field], name_fault: NameFault
) -> dict[int, str]:
    existing, types = {headers.spelling(field.name): field for field in site_fields}, dict[int, str]()
    for column, kind in options.new_fields.items():
        name = names[place := columns.places_named(column, names)[0]]
        if field := existing.get(headers.spelling(name)):
            if field.type != kind:
                message = _(
                    "The field “%(name)s” already exists, with another type. Change its type in admin."
                )
                raise FileError(message % {"name": name})
        elif fault := name_fault(
            name, [*(own.name for own in site_fields), *(names[other] for other in types)]
        ):
            raise FileError(fault)
        else:
            types[place] = kind
    return types


def _fields(names: Sequence[str], types: dict[int, str]) -> dict[int, Field]:
    return {at: site_field(f"{_PROVISIONAL}{at}", names[at], kind) for at, kind in sorted(types.items())}


def plan(
    table: Table,
    options: Options,
    site_fields: Sequence[Field],
    name_fault: NameFault,
    progress: Callable[[int], None],
) -> Plan:
    types = _named_types(table.names, options, site_fields, name_fault)
    if options.add_fields:
        known = (*site_fields, *_fields(table.names, types).values())
        places = free_places(table.names, columns.targets_of(table.names, options, known), known, name_fault)
        found = survey(Body(table, options.keep_footer), options, places, progress) if places else []
        types |= {place: column.type for place, column in enumerate(found) if column.type}
    if types and len(site_fields) + len(types) > MAX_SITE_FIELDS:
        message = _("That would make %(count)s site fields, and the limit is %(limit)s. Ignore some columns.")
        raise FileError(message % {"count": len(site_fields) + len(types), "limit": MAX_SITE_FIELDS})
    fields = _fields(table.names, types)
    sent = {str(place + 1): field.name for place, field in fields.items()}
    return Plan(tuple(fields.values()), replace(options, columns=options.columns | sent))
