"""A lead as the API takes and gives it, which follows from the declared fields and the site's own."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

import pydantic
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja import errors
from pydantic import AfterValidator, BaseModel, ConfigDict, PlainValidator, WithJsonSchema

from classifier.fields import FIELDS, MAX_SITE_FIELDS, PUBLIC_FIELDS, Field, Type
from classifier.files import CellError, site_values
from classifier.files.headers import spelling
from classifier.forms import typed
from classifier.models import Lead
from classifier.models.derivation import stated
from classifier.models.site_fields import site_fields
from classifier.models.validators import storable
from classifier.services.checking.edits import EDITABLE, Edit

LabelName = Literal["real", "fake"]
_STRING = {"type": "string"}
# The types that are read as in files, with what JSON may hold for them. The rest are text.
_PARSED: dict[Type, list[dict[str, Any]]] = {
    Type.YES_NO: [{"type": "boolean"}, {"enum": ["yes", "no", "unknown"]}],
    Type.QUANTITY: [{"type": "number", "minimum": 0}, _STRING],
    Type.MOMENT: [{"type": "string", "format": "date-time"}],
    Type.NUMBER: [{"type": "number"}, _STRING],
    Type.IP: [_STRING],
}
_STORED_AS: dict[Type, Any] = {
    Type.YES_NO: bool,
    Type.QUANTITY: float,
    Type.MOMENT: datetime,
    Type.LABEL: LabelName,
}
_EXAMPLES = {
    "external_id": "rfq-1001",
    "product": "不锈钢管",
    "details": "304, 6 m",
    "quantity": 500,
    "phone": "13800138000",
}


class Input(BaseModel):
    # A misspelt field must not pass for a missing one.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


def _storable(text: str) -> str:
    try:
        storable(text)
    except ValidationError as error:
        raise ValueError(error.messages[0]) from error
    return text


Text = Annotated[str, AfterValidator(_storable)]


def _read(parse: Callable[[str | float], Any], value: Any) -> Any:
    """A JSON value, read as a cell of a file would be. Whole numbers go as text, so no digit is lost."""
    if value is None:
        return None
    if isinstance(value, list | dict):
        raise ValueError("This must be a single value.")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("This must be a finite number.")
    try:
        return parse(value if isinstance(value, float) else _storable(_as_written(value)))
    except (CellError, OverflowError) as error:
        raise ValueError(str(error)) from error


def _as_written(value: str | int | bool) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _taken(field: Field) -> tuple[Any, Any]:
    about: dict[str, Any] = {"examples": [_EXAMPLES.get(field.name)]}
    if field.derived_from:
        about["description"] = f'Derived from the {field.derived_from} unless given; "unknown" is explicit.'
    if field.type == Type.LABEL:
        return LabelName | None, pydantic.Field(
            None, description="Needs a token with the label scope.", **about
        )
    if field.type not in _PARSED:
        return Text | None, pydantic.Field(None, max_length=field.limit, **about)
    read = PlainValidator(partial(_read, typed.parser(field)))
    schema = WithJsonSchema({"anyOf": [*_PARSED[field.type], {"type": "null"}]})
    return Annotated[Any, read, schema], pydantic.Field(None, **about)


def _given(field: Field) -> tuple[Any, Any]:
    kind = _STORED_AS.get(field.type, str)
    return kind | None if Lead._meta.get_field(field.name).null else kind, ...


def _model(name: str, base: type[BaseModel], member: Callable[[Field], Any]) -> Any:
    return pydantic.create_model(name, __base__=base, **{field.name: member(field) for field in FIELDS})


SiteValue = Annotated[Any, WithJsonSchema({"type": ["string", "number", "boolean", "null"]})]


class LeadIn(_model("FixedIn", Input, _taken)):  # type: ignore[misc]
    """Give at least a product, details, one flag or one of the site's own fields."""

    fields: dict[str, SiteValue] | None = pydantic.Field(
        None,
        max_length=MAX_SITE_FIELDS,
        examples=[{}],
        description='The site\'s own fields by name, such as {"Country": "AE"}. One that is left out or null'
        ' says nothing, and "" is a value of its own.',
    )


class EditIn(LeadIn):
    """The fields of a lead. Its `external_id` cannot change, and its label has an endpoint of its own."""

    revision: int | None = pydantic.Field(
        None, examples=[None], description="If given, a lead that has changed since gets 409."
    )


class LeadOut(_model("FixedOut", BaseModel, _given)):  # type: ignore[misc]
    id: int
    revision: int
    quantity_text: str = pydantic.Field(description="The quantity as it was sent, if that is not one number.")
    fields: dict[str, str] = pydantic.Field(description="The site's own fields that the lead has, by name.")


def as_json(lead: Lead) -> dict[str, Any]:
    body = {name: getattr(lead, name) for name in ("id", "revision", *PUBLIC_FIELDS, "quantity_text")}
    own = {field.name: lead.fields[field.key] for field in site_fields() if field.key in lead.fields}
    return body | {"fields": own}


def _columns(sent: LeadIn, fields: Iterable[Field]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for field in fields:
        value = getattr(sent, field.name)
        if field.type == Type.YES_NO:
            columns |= stated(field.name, value)
        else:
            columns |= typed.columns(field, field.blank if value is None else value)
    return {"quantity_text": ""} | columns if "quantity" in columns else columns


class _LeadMaker:
    """Makes the leads of one request, and gathers their faults."""

    def __init__(self, own: Sequence[Field]) -> None:
        self._own = {spelling(field.name): field for field in own}
        self._found: dict[str, Field | None] = {field.name: field for field in own}
        self.faults: list[dict[str, Any]] = []

    def _named(self, name: str) -> Field:
        """Case, spacing and punctuation make no difference."""
        if name not in self._found:
            self._found[name] = self._own.get(spelling(name))
        if field := self._found[name]:
            return field
        if not self._own:
            raise ValueError(_("The site has no fields of its own yet. An admin can add them."))
        names = ", ".join(field.name for field in self._own.values())
        raise ValueError(_("The site has no such field. Its fields are: %(names)s.") % {"names": names})

    def site_values(self, sent: Mapping[str, Any], place: tuple[Any, ...]) -> dict[str, str | None]:
        values: dict[str, str | None] = {}
        for name, value in sent.items():
            try:
                if (field := self._named(name)).key in values:
                    raise ValueError(_("“%(name)s” is given twice.") % {"name": field.name})
                values[field.key] = _read(partial(site_values.typed, field), value)
            except ValueError as error:
                self.faults.append({"loc": (*place, "fields", name[:200]), "msg": str(error)})
        return values

    def lead(self, sent: LeadIn, place: tuple[Any, ...]) -> Lead:
        faults_before = len(self.faults)
        own = self.site_values(sent.fields or {}, place)
        lead = Lead(
            **_columns(sent, FIELDS), fields={key: text for key, text in own.items() if text is not None}
        )
        if len(self.faults) == faults_before:
            try:
                lead.clean()
            except ValidationError as error:
                self.faults.append({"loc": place, "msg": error.messages[0]})
        return lead


def as_leads(sent: Sequence[LeadIn], is_batch: bool = False) -> list[Lead]:
    """The site's fields can change at any time, so they are checked here and not by the schema."""
    maker = _LeadMaker(site_fields() if any(lead.fields for lead in sent) else ())
    leads = [
        maker.lead(lead, ("body", "batch", "leads", place) if is_batch else ("body", "lead"))
        for place, lead in enumerate(sent)
    ]
    if maker.faults:
        raise errors.ValidationError(maker.faults)
    return leads


def as_edit(sent: EditIn, stored: Lead, token_id: int, is_whole: bool) -> Edit:
    """A whole lead takes the place of the stored one. Otherwise what is left out stays."""
    maker, place = _LeadMaker(own := site_fields()), ("body", "lead")
    values = maker.site_values(sent.fields or {}, place)
    if sent.external_id not in (None, stored.external_id):
        maker.faults.append({"loc": (*place, "external_id"), "msg": "An edit cannot change the id."})
    if sent.label is not None:
        maker.faults.append({"loc": (*place, "label"), "msg": "Send a label to the lead's /label."})
    if maker.faults:
        raise errors.ValidationError(maker.faults)
    if is_whole:
        values = dict.fromkeys(field.key for field in own) | values
    named = [field for field in EDITABLE if is_whole or field.name in sent.model_fields_set]
    return Edit(_columns(sent, named), values, token_id, sent.revision)
