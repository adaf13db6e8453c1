"""What each column of a table holds. A column's target is the name of a fixed field or of a site's own."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from django.utils.translation import gettext as _

from classifier.evidence.flags import FLAGS
from classifier.evidence.folding import fold
from classifier.fields import PUBLIC_FIELDS, Field
from classifier.files import FileError, column_index, headers, with_option
from classifier.files.header_rows import Naming
from classifier.files.headers import DERIVED, REASON, REFERENCE
from classifier.files.options import IGNORE, Options

BUILT_IN = (*PUBLIC_FIELDS, DERIVED, REFERENCE, REASON)
CONTENT = frozenset({"product", "details", *FLAGS})


def naming(options: Options, site_fields: Sequence[Field] = ()) -> Naming:
    """What a header cell names, by which the header row is found."""
    chosen = {headers.simplified(field.name): field.name for field in site_fields}
    chosen |= {headers.simplified(name): name for name in options.new_fields if not name.isdecimal()}
    chosen |= {headers.simplified(name): to for name, to in options.columns.items() if not name.isdecimal()}
    return cache(
        lambda text: (text and (chosen.get(headers.simplified(text)) or headers.known(text))) or None
    )


def is_labels_alone(targets: Collection[str]) -> bool:
    """Whether these columns label leads that are already stored, and describe none."""
    has_content = any(name in CONTENT or name not in ("", *BUILT_IN) for name in targets)
    return "label" in targets and ("external_id" in targets or REFERENCE in targets) and not has_content


def is_enough(targets: Collection[str]) -> bool:
    return not CONTENT.isdisjoint(targets) or is_labels_alone(targets)


def _headed(name: str, names: Sequence[str]) -> list[int]:
    """A header spelled exactly so comes first: "Age (days)" is not "Age (years)"."""
    for spelling in (headers.spelling, headers.simplified):
        if found := [
            place for place, other in enumerate(names) if other and spelling(other) == spelling(name)
        ]:
            return found
    return []


def places_named(name: str, names: Sequence[str]) -> list[int]:
    """The columns that the user means by a header, or by a number or letter as a spreadsheet counts."""
    if not name.isdecimal() and (places := _headed(name, names)):
        return places
    if re.fullmatch(r"[0-9]{1,5}|[A-Z]{1,2}", name):
        place = int(name) - 1 if name.isdecimal() else column_index(name)
        if 0 <= place < len(names):
            return [place]
    raise FileError(
        _("The file has no column “%(name)s”. The header reads: %(names)s.")
        % {"name": name, "names": _listed(names)}
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(filter(None, names))[:300]


def _chosen(names: Sequence[str], options: Options, site_fields: Sequence[Field]) -> dict[int, str]:
    own = [field.name for field in site_fields]
    targets = {fold(target): target for target in (*own, *BUILT_IN, IGNORE)}
    chosen: dict[int, str] = {}
    for name, target in options.columns.items():
        if fold(target) not in targets:
            message = _("“%(name)s” is not a field. The fields are: %(fields)s.")
            raise FileError(message % {"name": target, "fields": ", ".join((*PUBLIC_FIELDS, *own, IGNORE))})
        chosen |= dict.fromkeys(places_named(name, names), targets[fold(target)])
    return chosen


def _but_for_a_remark(header: str, by_spelling: dict[str, str]) -> str | None:
    """The one site field whose name is this header with a remark, or this header without its own."""
    if found := by_spelling.get(headers.spelling(headers.without_remark(header))):
        return found
    spelled = headers.spelling(header)
    fitting = [
        name for name in by_spelling.values() if headers.spelling(headers.without_remark(name)) == spelled
    ]
    return fitting[0] if len(fitting) == 1 else None


def targets_of(names: Sequence[str], options: Options, site_fields: Sequence[Field] = ()) -> list[str]:
    """Each column's target, IGNORE where the user said so, or "".

    The user's choice beats a public name, which beats a site field's, which beats any other.
    """
    chosen = _chosen(names, options, site_fields)
    exact = {headers.spelling(field.name): field.name for field in site_fields}
    for find in (
        lambda name: headers.PUBLIC_NAMES.get(headers.simplified(name)),
        lambda name: exact.get(headers.spelling(name)),
        lambda name: _but_for_a_remark(name, exact),
        headers.known,
    ):
        taken = set(chosen.values())
        chosen = {
            place: to for place, name in enumerate(names) if (to := find(name)) and to not in taken
        } | chosen
    targets = [chosen.get(place, "") for place in range(len(names))]
    return _with_reason(names, targets)


def _with_reason(names: Sequence[str], targets: list[str]) -> list[str]:
    """A reason is read only beside labels alone; in a table of leads, a column of remarks is anyone's."""
    reasons = [
        place
        for place, name in enumerate(names)
        if headers.is_a_reason(name)
        and targets[place] not in (*BUILT_IN, IGNORE)
        and place not in headers.own_output(names)
    ]
    others = [to for place, to in enumerate(targets) if place not in reasons and to != IGNORE]
    if not is_labels_alone(others):
        return ["" if to == REASON else to for to in targets]
    first = [] if REASON in targets else reasons[:1]
    return [REASON if place in first else "" if place in reasons else to for place, to in enumerate(targets)]


def to_read(targets: Sequence[str], options: Options) -> list[str]:
    """In a list of labels, a date or a phone is the refund's or the complainant's, and not the lead's."""
    unread = set(options.unread)
    if is_labels_alone(set(targets) - {IGNORE}) and REFERENCE not in targets:
        unread |= set(BUILT_IN) - {"external_id", "label", REASON}
    return [IGNORE if name in unread else name for name in targets]


def places_of(names: Sequence[str], targets: Sequence[str]) -> dict[str, int]:
    """The column of each target in use."""
    used = [name for name in targets if name not in ("", IGNORE)]
    for name in used:
        if used.count(name) > 1:
            rivals = ", ".join(f"“{header}”" for header, target in zip(names, targets) if target == name)
            message = _("The columns %(columns)s could each be %(field)s. Choose one.")
            raise FileError(
                with_option(message % {"columns": rivals, "field": name}, f"--column NAME={name}")
            )
    if not is_enough(used) and set(used) <= set(BUILT_IN):
        message = _(
            "No column was recognised as the product, the details or a flag. The header reads: %(names)s."
            " Say which column is which, or choose another header row."
        )
        advice = "--column NAME=product, --header-row N"
        raise FileError(with_option(message % {"names": _listed(names)}, advice))
    return {name: place for place, name in enumerate(targets) if name in used}
