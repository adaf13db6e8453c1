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
    real_drawn: int = 0  # how many of the sample are real

    @property
    def labelled(self) -> int:
        return self.real + self.fake

    @property
    def leads(self) -> int:
        return self.labelled + self.unlabelled

    @property
    def real_estimate(self) -> Estimate | None:
        """Labels count as they are, and the sample speaks for the rest. None if there is no sample to.

        A sample that was judged before the other labels were given speaks for those leads too, and would
        count the mistakes among them twice. The interval allows for either order.
        """
        if not self.unlabelled:
            return Estimate(self.real, self.real, self.real)
        if (share := self.real_in_sample) is None:
            return None
        rate = Estimate(share.value, share.low, share.high)
        last = rate.scaled(self.unlabelled, self.real)
        first = rate.scaled(self.leads - share.size, self.real_drawn)
        low, high = max(first.low, self.real), min(first.high, self.real + self.unlabelled)
        return Estimate(last.value, min(low, last.low), max(high, last.high))

    @property
    def fake_estimate(self) -> Estimate | None:
        real = self.real_estimate
        return real.scaled(-1, self.leads) if real else None
