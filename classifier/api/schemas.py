"""What the API takes and gives."""

from typing import Literal

from pydantic import BaseModel, Field

from classifier.api.leads import Input, LabelName, LeadIn, LeadOut, Text
from classifier.models import LabelAction
from classifier.models.history import MAX_NOTE_LENGTH
from classifier.scoring.explanation import Word
from classifier.services.checking.verdicts import Hit
from classifier.services.feed.events import Decision
from classifier.services.feed.reasons import Reason

MAX_BATCH = 1000
VerdictName = Literal["real", "fake", "review"]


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
    reasons: list[Reason] = Field(description="Fit to show to the buyer. A real lead has none.")
    p_fake: float | None
    p_fake_flags: float | None
    provisional: bool
    stale: bool
    model_version: int
    list_hits: list[Hit]
    activity: dict[str, int | None] = Field(
        description="Earlier leads that shared something with it, counted up to 100. null is unknown."
    )
    evidence: Evidence


class Scores(BaseModel):
    results: list[Score]


class Submitted(Score):
    id: int


class StoredLead(LeadOut):
    outcome: VerdictName = Field(description="Where it stands: its label, or else its verdict.")
    reasons: list[Reason] = Field(description="Of the outcome.")
    check: Score | None = Field(description="As it was first given. Imported leads have none.")
    current: Score


class Edited(StoredLead, Submitted):
    """The stored lead, and the check of it as it now reads."""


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


class Decisions(BaseModel):
    decisions: list[Decision]
    cursor: int = Field(description="Pass this as `after` next time.")


class Fault(BaseModel):
    field: str | None
    message: str


class Errors(BaseModel):
    errors: list[Fault]
