"""The reasons column of a scored file."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from classifier.evidence.batch import Facts, Rows
from classifier.evidence.kinds import REASONS, Kinds
from classifier.evidence.kinds.site_fields import term_of
from classifier.fields import BY_NAME, Field, Type
from classifier.learning import live
from classifier.scoring import quoting, shapes
from classifier.scoring.model import Scores
from classifier.scoring.reasons import quoted, strongest
from classifier.scoring.weights import Terms

_REASONS = 3
_FIGURES: dict[Type, Callable[[Any], str]] = {Type.QUANTITY: "{:,.15g}".format, Type.NUMBER: str}


def _titles(terms: Terms) -> list[str]:
    names = terms.title_names
    return [_(title) % names[term] if term in names else _(title) for term, title in terms.titles.items()]


def _phrases(terms: Terms, arrows: Sequence[str]) -> list[str]:
    """For each term: no answer, no and yes, each pushing to real and to fake. The last is no reason."""
    answered, answers = _("%(what)s: %(value)s"), ("", _("no"), _("yes"))
    return [
        (answered % {"what": title, "value": answer} if answer else title) + arrow
        for title in _titles(terms)
        for answer in answers
        for arrow in arrows
    ] + [""]


def _with_value(field: Field) -> Callable[[Sequence[Any]], str]:
    """From a row to the field's name and value. Most values come again and again."""
    title, pattern = field.title if field.key else _(field.title), _("%(what)s: %(value)s")
    answers = {True: _("yes"), False: _("no"), "yes": _("yes"), "no": _("no")}
    known: dict[Any, str] = {"": _("left empty"), None: _("unknown")}
    known |= answers if field.type == Type.YES_NO else {}
    shown = _FIGURES.get(field.type, quoted)

    @cache
    def said(value: Any) -> str:
        return pattern % {"what": title, "value": known.get(value) or shown(value)}

    read = itemgetter(Facts._fields.index("fields" if field.key else field.name))
    return (lambda row: said(read(row).get(field.key))) if field.key else lambda row: said(read(row))


def _valued(terms: Terms, kinds: Kinds) -> dict[str, Sequence[Field]]:
    """The terms that say their fields' values. An id or an address is personal, and is not repeated."""
    sources = shapes.sources(kinds)
    return (
        {term: [sources[source] for source in shape.sources] for shape, term in terms.shapes}
        | {term_of(field): [field] for field in kinds.site_fields if not field.links}
        | {"quantity": [BY_NAME["quantity"]]}
    )


def reasons(scores: Scores, rows: Rows, kinds: Kinds) -> list[str]:
    """The strongest terms of each row, with what the row says in them and the way they push."""
    terms, arrows = scores.terms, [" → " + _("real"), " → " + _("fake")]
    places, pushes = strongest(terms.names, scores.pushes, _REASONS)
    answers = np.take_along_axis(scores.answers, places, axis=1)
    codes = np.where(pushes == 0, -1, 6 * places + 2 * (answers + 1) + (pushes > 0))
    texts = np.array(_phrases(terms, arrows), object).take(codes)
    valued, titles, joint = _valued(terms, kinds), _titles(terms), _(" and ")
    for place in np.unique(places[pushes != 0]).tolist():
        cells = ((places == place) & (pushes != 0)).nonzero()
        leads = cells[0].tolist()
        if terms.names[place] in REASONS:
            with live.current(None) as now:
                quotes = quoting.quotes(now.model, rows, scores)
            head = _("%(what)s: %(value)s") % {"what": titles[place], "value": ""}
            said = [head + quoted(quotes[lead]) if quotes[lead] else titles[place] for lead in leads]
        elif fields := valued.get(terms.names[place]):
            chosen = [rows[lead] for lead in leads]
            said = list(map(joint.join, zip(*[map(_with_value(field), chosen) for field in fields])))
        else:
            continue
        texts[cells] = np.array(said, object) + np.array(arrows, object).take(pushes[cells] > 0)
    # Reasons that are too faint come last, and are empty.
    return [text.rstrip("; ") for text in map("; ".join, texts.tolist())]
