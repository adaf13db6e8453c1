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
    kind: str  # "thin", "unexpected" or "related"
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class TellingWord:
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
