"""How many of the leads with one verdict are real, judged from their labels and the random sample."""

from dataclasses import dataclass

from classifier.bayes.metrics import Rate


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def scaled(self, factor: float, plus: float) -> "Estimate":
        low, high = sorted((plus + factor * self.low, plus + factor * self.high))
        return Estimate(plus + factor * self.value, low, high)


@dataclass(frozen=True)
class Group:
    """The leads that have one verdict, by their labels."""

    real: int
    fake: int
    unlabelled: int
    real_in_sample: Rate | None = None

    @property
    def labelled(self) -> int:
        return self.real + self.fake

    @property
    def leads(self) -> int:
        return self.labelled + self.unlabelled

    @property
    def real_estimate(self) -> Estimate | None:
        """Labels count as they are, and the sample speaks for the rest. None if there is no sample to."""
        if not self.unlabelled:
            return Estimate(self.real, self.real, self.real)
        if (share := self.real_in_sample) is None:
            return None
        return Estimate(share.value, share.low, share.high).scaled(self.unlabelled, self.real)

    @property
    def fake_estimate(self) -> Estimate | None:
        real = self.real_estimate
        return real.scaled(-1, self.leads) if real else None
