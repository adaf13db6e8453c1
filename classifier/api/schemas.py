"""What the API takes and gives."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from django.core.exceptions import ValidationError
from django.utils import timezone
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from classifier.evidence.flags import FLAGS
from classifier.fields import BY_NAME
from classifier.files import CellError, dates, quantities, values
from classifier.files.conventions import Convention
from classifier.models import LabelAction, Lead
from classifier.models.derivation import stated
from classifier.models.history import MAX_NOTE_LENGTH
from classifier.models.lead import NOTHING_TO_CHECK
from classifier.models.validators import storable
from classifier.scoring.explanation import Word
from classifier.services.checking.verdicts import Hit

MAX_BATCH = 1000
LabelName = Literal["real", "fake"]
VerdictName = Literal["real", "fake", "review"]


def _as_in_files(read: Any, *types: dict[str, Any]) -> tuple[PlainValidator, WithJsonSchema]:
    def validate(value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, list | dict):
            raise ValueError("This must be a single value.")
        try:
            return read(float(value) if type(value) in (int, float) else str(value))
        except (CellError, OverflowError) as error:
            raise ValueError(str(error)) from error

    return PlainValidator(validate), WithJsonSchema({"anyOf": [*types, {"type": "null"}]})


def _storable(text: str) -> str:
    try:
        storable(text)
    except ValidationError as error:
        raise ValueError(error.messages[0]) from error
    return text


Text = Annotated[str, AfterValidator(_storable)]
Flag = Annotated[Any, *_as_in_files(values.flag, {"type": "boolean"}, {"enum": ["yes", "no", "unknown"]})]
Quantity = Annotated[
    Any,
    *_as_in_files(quantities.typed_quantity, {"type": "number", "minimum": 0}, {"type": "string"}),
]
Moment = Annotated[
    Any,
    *_as_in_files(
        lambda cell: dates.moment(cell, timezone.get_default_timezone(), Convention()),
        {"type": "string", "format": "date-time"},
    ),
]


class Input(BaseModel):
    # A misspelt field must not pass for a missing one.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class LeadIn(Input):
    """Give at least a product, details or one flag."""

    external_id: Text | None = Field(None, max_length=BY_NAME["external_id"].limit, examples=["rfq-1001"])
    product: Text | None = Field(None, max_length=BY_NAME["product"].limit, examples=["不锈钢管"])
    details: Text | None = Field(None, max_length=BY_NAME["details"].limit, examples=["304, 6 m"])
    quantity: Quantity = Field(None, examples=[500])
    phone: Text | None = Field(None, max_length=BY_NAME["phone"].limit, examples=["13800138000"])
    company: Text | None = Field(None, max_length=BY_NAME["company"].limit, examples=[None])
    posted_at: Moment = None
    in_lexicon: Flag = Field(
        None, description='Derived from the product unless given; "unknown" is explicit.'
    )
    phone_verified: Flag = None
    has_details: Flag = Field(
        None, description='Derived from the details unless given; "unknown" is explicit.'
    )
    is_member: Flag = None
    label: LabelName | None = Field(None, description="Needs a token with the label scope.", examples=[None])

    @model_validator(mode="after")
    def has_something_to_check(self) -> Self:
        if not (self.product or self.details or any(isinstance(getattr(self, flag), bool) for flag in FLAGS)):
            raise ValueError(str(NOTHING_TO_CHECK))
        return self

    def as_lead(self) -> Lead:
        given = {name: value for name, value in self if value is not None}
        for flag in FLAGS:
            given |= stated(flag, given.get(flag))
        return Lead(**given)


class BatchIn(Input):
    leads: list[LeadIn] = Field(min_length=1, max_length=MAX_BATCH)


class LabelIn(Input):
    label: LabelName | None = Field(description="null clears the label.")
    reason: LabelAction.Reason | None = None
    note: Text = Field("", max_length=MAX_NOTE_LENGTH)
    revision: int | None = Field(None, description="If given, a lead that has changed since gets 409.")


class Evidence(BaseModel):
    decided_by: Literal["flags", "all_evidence"]
    flags: dict[str, bool | None]
    derived_flags: list[str]
    base_log_odds: float | None
    terms: dict[str, float] = Field(description="With base_log_odds, these add up to the log-odds of p_fake.")
    words: list[Word]


class Score(BaseModel):
    external_id: str | None
    verdict: VerdictName
    p_fake: float | None
    p_fake_flags: float | None
    provisional: bool
    stale: bool
    model_version: int
    list_hits: list[Hit]
    evidence: Evidence


class Scores(BaseModel):
    results: list[Score]


class Submitted(Score):
    id: int


class StoredLead(BaseModel):
    id: int
    revision: int
    external_id: str | None
    product: str
    details: str | None
    quantity: float | None
    phone: str
    company: str
    posted_at: datetime | None
    in_lexicon: bool | None
    phone_verified: bool | None
    has_details: bool | None
    is_member: bool | None
    label: LabelName | None
    check: Score | None = Field(description="As it was first given. Imported leads have none.")
    current: Score


class Cell(BaseModel):
    count: int
    known: int
    probability: float


class TableRow(BaseModel):
    flag: str
    value: bool
    real: Cell
    fake: Cell


class ModelTable(BaseModel):
    model_version: int
    provisional: bool
    stale: bool
    decided_by: Literal["flags", "all_evidence"]
    alpha: float
    real_threshold: float
    fake_threshold: float
    labels: dict[LabelName, int]
    priors: dict[LabelName, float | None]
    table: list[TableRow]


class Decision(BaseModel):
    cursor: int
    lead_id: int
    external_id: str | None
    old_label: LabelName | None
    label: LabelName | None
    deleted: bool
    source: str
    reason: str | None
    at: datetime


class Decisions(BaseModel):
    decisions: list[Decision]
    cursor: int = Field(description="Pass this as `after` next time.")


class Fault(BaseModel):
    field: str | None
    message: str


class Errors(BaseModel):
    errors: list[Fault]
