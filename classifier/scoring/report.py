"""How far the model can be trusted. No lead's label takes part in its own score here."""

from dataclasses import dataclass

from classifier.bayes.metrics import Rate
from classifier.scoring.thresholds import Spread


@dataclass(frozen=True)
class Quality:
    log_loss: float
    log_loss_flags: float
    calibration_error: float


@dataclass(frozen=True)
class Point:
    """On the calibration chart, predicted and observed; on the other, recall and precision."""

    x: float
    y: Rate


@dataclass(frozen=True)
class Combination:
    flags: tuple[bool, ...]
    predicted: float
    predicted_held_out: float | None
    observed: Rate | None


@dataclass(frozen=True)
class Backtest:
    split_on: str
    learned: int
    scored: int
    quality: Quality
    spread: Spread


@dataclass(frozen=True)
class Caution:
    kind: str  # "thin", "unexpected", "related" or "picked"
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class TellingWord:
    """A phrase as one lead typed it, with contacts masked, and how many of the leads read have it."""

    text: str
    real: int
    fake: int
    lead_id: int  # one lead that has it


@dataclass(frozen=True)
class Suspect:
    lead_id: int
    label: str
    p_fake: float


@dataclass(frozen=True)
class FieldWorth:
    """What one of the site's fields does for the model."""

    key: str
    labels: int  # sampled labelled leads that have it
    filled: float  # the share of sampled labelled leads in which it is not empty
    gain: float  # the log loss that leaving it out would add
    gives_the_label_away: bool


@dataclass(frozen=True)
class Report:
    model_version: int
    labels: list[int]
    sample_size: int
    decided_by: str
    allows_for_sampling: bool
    quality: Quality
    spread: Spread
    calibration: list[Point]
    precision_recall: list[Point]
    combinations: list[Combination]
    backtest: Backtest | None
    cautions: list[Caution]
    fake_words: list[TellingWord]
    real_words: list[TellingWord]
    suspects: list[Suspect]
    has_dates: bool = True
    reposts: int = 0  # sampled leads left out of the figures as later members of a ring
    picked: int = 0  # and as picked for their answer
    fields: tuple[FieldWorth, ...] = ()
