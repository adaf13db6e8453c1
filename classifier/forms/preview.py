"""The user's answers in the preview of a file. Each form shows options, and gives them back changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.evidence.folding import fold
from classifier.fields import FIELDS, Field
from classifier.files import column_letters, columns, decoding, limits, values, word_lists
from classifier.files.headers import DERIVED, REASON, REFERENCE
from classifier.files.options import IGNORE, Options
from classifier.models.site_fields import site_fields
from classifier.services.transfer.previews import Glimpse

_SEPARATORS = {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), "|": _("Vertical bar")}
_AUTOMATIC = ("", _("automatic"))


def field_title(field: Field) -> str:
    return field.title if field.key else str(capfirst(gettext(field.title)))


def _choice(label: Any, choices: list[tuple[str, Any]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _guessed(label: Any, choices: Mapping[str, Any], guess: str) -> forms.ChoiceField:
    automatic = gettext("automatic: %s") % choices.get(guess, guess) if guess else _("automatic")
    return _choice(label, [("", automatic), *choices.items()])


def _column_title(place: int, name: str) -> str:
    return f"{column_letters(place)} · {name[:60]}" if name else column_letters(place)


class SourceForm(forms.Form):
    """Where the table is. After any change here, the file has to be read again."""

    def __init__(self, answers: Mapping[str, str], saved: Options, found: Glimpse, is_lexicon: bool) -> None:
        self._saved = saved
        shown: dict[str, Any] = {
            "sheet": saved.sheet,
            "encoding": saved.encoding,
            "separator": saved.separator,
            "header_row": saved.header_row,
            "footer": "keep" if saved.keep_footer else "",
            "terms": next(iter(saved.columns), ""),
        }
        super().__init__(shown | dict(answers))
        if len(found.sheets) > 1:
            guess = "" if saved.sheet or is_lexicon else found.sheet
            self.fields["sheet"] = _guessed(_("Sheet"), {name: name for name in found.sheets}, guess)
        if not found.is_workbook:
            encodings = {saved.encoding: saved.encoding} if saved.encoding else {}
            guess = "" if saved.encoding else found.encoding.removesuffix("-sig")
            self.fields["encoding"] = _guessed(_("Encoding"), encodings | decoding.ENCODINGS, guess)
            guess = "" if saved.separator else found.separator
            self.fields["separator"] = _guessed(_("Separator"), _SEPARATORS, guess)
        hint = gettext("automatic: %s") % found.header_row if found.rows else _("automatic")
        self.fields["header_row"] = forms.IntegerField(
            label=_("Header row (0 for none)"),
            required=False,
            min_value=0,
            max_value=limits.MAX_ROWS,
            widget=forms.NumberInput({"placeholder": hint}),
        )
        self.fields["footer"] = _choice(
            _("Totals and signatures"), [("", _("Leave them out")), ("keep", _("Read them as data"))]
        )
        if is_lexicon and len(found.names) > 1:
            titles = {str(at + 1): _column_title(at, name) for at, name in enumerate(found.names)}
            place = None if saved.columns else word_lists.column_of(found.table(), saved)
            guess = "" if place is None else str(place + 1)
            self.fields["terms"] = _guessed(_("Column of terms"), titles, guess)

    def options(self) -> Options:
        if not self.is_valid():
            return self._saved
        data, saved = self.cleaned_data, self._saved
        source = {name: data.get(name, getattr(saved, name)) for name in ("sheet", "encoding", "separator")}
        chosen = replace(saved, **source, header_row=data["header_row"], keep_footer=bool(data["footer"]))
        if "terms" in data:
            is_same_table = (chosen.sheet, chosen.separator) == (saved.sheet, saved.separator)
            place = data["terms"] if is_same_table else ""
            chosen = replace(chosen, columns={place: word_lists.TERM} if place else {})
        if chosen.sheet != saved.sheet and chosen.header_row == saved.header_row:
            return replace(chosen, header_row=None)  # that was the other sheet's
        return chosen


def _built_in_meaning(spelling: str) -> str:
    return values.LABEL_WORDS[spelling] or "none" if spelling in values.LABEL_WORDS else ""


class MappingForm(forms.Form):
    """What each column and each spelling of a label means."""

    date_order = _choice(
        _("Dates such as 01/02/2027"),
        [_AUTOMATIC, ("dmy", _("Day first")), ("mdy", _("Month first")), ("ymd", _("Year first"))],
    )
    decimal_mark = _choice(_("Decimal mark"), [_AUTOMATIC, ("point", "1,234.5"), ("comma", "1.234,5")])

    def __init__(self, answers: Mapping[str, str], saved: Options, found: Glimpse) -> None:
        super().__init__({})
        self._saved, self._names, unread = saved, found.names, saved.unread
        self.targets = self._targets(saved.columns)
        shown = {"date_order": saved.date_order, "decimal_mark": saved.decimal_mark}
        if "posted_at" in unread:
            del self.fields["date_order"]
        titles = {one.name: field_title(one) for one in (*FIELDS, *site_fields()) if one.name not in unread}
        titles |= {name: name for name in (DERIVED, REFERENCE) if name in self._targets({})}
        if columns.is_labels_alone([name for name in self.targets if name != IGNORE]):
            titles[REASON] = gettext("Reason")
        for place, name in enumerate(found.names):
            key = f"column_{place + 1}"
            self.fields[key] = _choice(_column_title(place, name), [(IGNORE, _("Not used")), *titles.items()])
            shown[key] = self.targets[place]
        self.data = shown | dict(answers)
        chosen = [self.data[name] for name in self.fields if name.startswith("column_")]
        if "label" in chosen and "label" not in unread:
            self._ask_about_labels(found.columns[chosen.index("label")].spellings)

    def _targets(self, chosen: dict[str, str]) -> list[str]:
        found = columns.targets_of(self._names, Options(columns=chosen), site_fields())
        return [IGNORE if name in ("", *self._saved.unread) else name for name in found]

    def _ask_about_labels(self, spellings: Mapping[str, int]) -> None:
        choices = [("", "?"), ("real", _("Real")), ("fake", _("Fake")), ("none", _("No label"))]
        counts: dict[str, tuple[str, int]] = {}
        for spelling, count in spellings.items():
            first, before = counts.get(fold(spelling), (spelling, 0))
            counts[fold(spelling)] = first, before + count
        for number, (key, (spelling, count)) in enumerate(counts.items()):
            field = self.fields[f"label_{key}"] = _choice(_("The label “%s” means") % spelling, choices)
            field.widget.attrs["id"] = f"meaning-{number}"
            field.help_text = gettext("Rows: %s") % f"{count:,}"
            meaning = self._saved.labels.get(key) or _built_in_meaning(key)
            self.data = {f"label_{key}": meaning} | dict(self.data)

    def _starting(self, prefix: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(prefix)]

    def column_fields(self) -> list[forms.BoundField]:
        return self._starting("column_")

    def label_fields(self) -> list[forms.BoundField]:
        return self._starting("label_")

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields if name in self.fields]

    def _changed_columns(self) -> dict[str, str]:
        """Only what differs from the guess, so that a field added later still finds its column."""
        wanted = [self.cleaned_data[field.name] or IGNORE for field in self.column_fields()]
        changed = {
            str(number): target
            for number, (target, guess) in enumerate(zip(wanted, self._targets({})), 1)
            if target != guess
        }
        # A column that is set free can leave its field to one with a like name, which nobody asked for.
        return changed | {
            str(number): IGNORE
            for number, (target, outcome) in enumerate(zip(wanted, self._targets(changed)), 1)
            if target == IGNORE != outcome
        }

    def options(self) -> Options:
        if not self.is_valid():
            return self._saved
        data = self.cleaned_data
        asked = {field.name.removeprefix("label_"): data[field.name] for field in self.label_fields()}
        return replace(
            self._saved,
            columns=self._changed_columns(),
            labels={
                key: meaning
                for key, meaning in (self._saved.labels | asked).items()
                if meaning not in ("", _built_in_meaning(key))
            },
            date_order=data.get("date_order", self._saved.date_order),
            decimal_mark=data["decimal_mark"],
        )
