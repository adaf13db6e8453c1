"""What the worker fits: a weight for each column of counted evidence, and the shapes."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from classifier.bayes import Array
from classifier.evidence.kinds import FLAG_KIND, Kinds
from classifier.evidence.kinds.site_fields import term_of
from classifier.fields import gettext_noop
from classifier.scoring import shapes, text_weights
from classifier.scoring.shapes import Axis, Shape
from classifier.scoring.text_weights import TextWeights

CALIBRATION, CALIBRATION_TITLE = "calibration", gettext_noop("Calibration")


@dataclass(frozen=True, eq=False)
class Weights:
    """log-odds = base rate + offset + sum(coefficient * (feature - centre)) + the fitted evidence."""

    columns: tuple[str, ...]  # the kinds' column keys
    coefficients: tuple[float, ...]
    centres: tuple[float, ...]
    offset: float
    shapes: tuple[Shape, ...] = ()
    text_coefficient: float = 0.0
    text: TextWeights | None = None

    def as_json(self) -> dict[str, Any]:
        """Without the columns and the text's weights, which are stored beside it."""
        stored = asdict(replace(self, text=None))
        return {name: value for name, value in stored.items() if name not in ("columns", "text")}

    @classmethod
    def from_json(
        cls, columns: list[str], stored: Mapping[str, Any], text: bytes | memoryview | None
    ) -> "Weights":
        found = [
            Shape(
                tuple(Axis(**axis | {"edges": tuple(axis["edges"])}) for axis in shape["axes"]),
                shape["pushes"],
                shape["counts"],
            )
            for shape in stored.get("shapes", ())
        ]
        return cls(
            tuple(columns),
            stored["coefficients"],
            stored["centres"],
            stored["offset"],
            tuple(found),
            stored.get("text_coefficient", 0.0),
            TextWeights.from_bytes(text) if text else None,
        )


class Terms:
    """Weights laid over the kinds as they are now: since the fit, a field may have come, gone or changed."""

    def __init__(self, weights: Weights | None, kinds: Kinds) -> None:
        self.titles, self.title_names = dict(kinds.titles), dict(kinds.site.title_names)
        fields = shapes.sources(kinds)
        self.shapes: list[tuple[Shape, str]] = []
        for shape in weights.shapes if weights else ():
            if all(source in fields for source in shape.sources):
                over = sorted((fields[source] for source in shape.sources), key=lambda f: (not f.key, f.name))
                term = " & ".join(term_of(field) if field.key else field.name for field in over)
                if len(over) > 1:
                    self.titles[term] = gettext_noop("%s together with %s")
                    self.title_names[term] = tuple(field.title for field in over)
                self.shapes.append((shape, term))
        self.titles[CALIBRATION] = CALIBRATION_TITLE
        self.names = tuple(self.titles)
        self.places = {term: place for place, term in enumerate(self.names)}

        fitted = defaultdict(list)
        if weights:
            for key, *pair in zip(weights.columns, weights.coefficients, weights.centres):
                fitted[key].append(pair)
        for key, aspect in zip(kinds.site.column_keys, kinds.site.aspects):
            if not aspect.field.learned:
                fitted[key].clear()
        pairs = [fitted[key].pop(0) if fitted[key] else [0.0, 0.0] for key in kinds.column_keys]
        self.coefficients, centres = np.array(pairs).T
        self._matrix = self.coefficients[:, None] * (np.array(kinds.columns)[:, None] == np.array(self.names))
        # The flags are always read, for the four-flag score.
        self.weighted_kinds = [
            kind
            for kind in kinds.counted
            if kind is FLAG_KIND or self.coefficients[kinds.place_of(kind)].any()
        ]
        self._text_places = [self.places[kind.name] for kind in text_weights.KINDS]
        self._text_coefficient = weights.text_coefficient if weights else 0.0
        self._constant = -centres @ self._matrix
        self._constant[self.places[CALIBRATION]] = weights.offset if weights else 0

    def pushes(self, features: Array, found: shapes.Inputs, text: Array | None) -> Array:
        """By lead and term. `text` is the fitted tokens' push, by lead and kind."""
        pushes = features @ self._matrix + self._constant
        if text is not None:
            pushes[:, self._text_places] += self._text_coefficient * text
        for shape, term in self.shapes:
            pushes[:, self.places[term]] += shape.pushes_on(found)
        return pushes


terms_of = lru_cache(maxsize=2)(Terms)
