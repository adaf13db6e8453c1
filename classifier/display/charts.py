"""Coordinates for the SVG charts, as percentages in text, which no locale can reformat."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.scoring.report import Point


def at(share: float) -> str:
    return f"{100 * share:.2f}%"


@dataclass(frozen=True)
class Bar:
    left: str
    width: str
    zero: str
    side: str  # "real", "fake" or "total"


def bars(spans: Sequence[tuple[float, float]], totals: Sequence[int] = ()) -> list[Bar]:
    """Bars from one log-odds to another, on one scale. `totals` are the places of those that are sums."""
    ends = [end for span in spans for end in span]
    low, high = min([*ends, -0.5]), max([*ends, 0.5])
    return [
        Bar(
            left=at((min(start, end) - low) / (high - low)),
            width=at(max(abs(end - start) / (high - low), 0.005)),
            zero=at(-low / (high - low)),
            side="total" if place in totals else "fake" if end > start else "real",
        )
        for place, (start, end) in enumerate(spans)
    ]


@dataclass(frozen=True)
class Dot:
    point: Point
    x: str
    y: str
    low: str
    high: str


def dots(points: Sequence[Point]) -> list[Dot]:
    """In a square of side 100 whose origin is at the top left."""
    return [
        Dot(
            point,
            f"{100 * point.x:.1f}",
            *[f"{100 - 100 * y:.1f}" for y in (point.y.value, point.y.low, point.y.high)],
        )
        for point in points
    ]
