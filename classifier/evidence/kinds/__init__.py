"""The kinds of evidence. To add one, subclass `Kind` in a file of its own and list it in `_FIXED`."""

import hashlib
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.metadata import version

import numpy as np

from classifier.evidence.kinds import records, text
from classifier.evidence.kinds.activity import Activity
from classifier.evidence.kinds.base import Kind
from classifier.evidence.kinds.contacts import ContactRecords
from classifier.evidence.kinds.cues import Cues
from classifier.evidence.kinds.flags import Flags
from classifier.evidence.kinds.site_fields import SiteRecords
from classifier.evidence.kinds.sizes import Sizes
from classifier.evidence.site_values import SiteValues
from classifier.fields import Field, Type

FLAG_KIND, ACTIVITY = Flags(), Activity()
_FIXED: tuple[Kind, ...] = (
    FLAG_KIND,
    records.FLAG_COMBINATION,
    text.WORDS,
    text.SPELLING,
    text.PRODUCT_WITH_FLAGS,
    records.PRODUCT,
    records.PHONE,
    records.COMPANY,
    ContactRecords(),
    Cues(),
    Sizes(),
    ACTIVITY,
)
FIXED_TITLES = {term: title for kind in _FIXED for term, title in kind.titles.items()}
REASONS = {term: kind.reason for kind in _FIXED if kind.reason for term in kind.titles}
# Raise this whenever the same lead would be counted differently; a test notices if it is forgotten.
EXTRACTION = 2
_version = cache(version)


class Kinds:
    """The evidence that one site's model reads: the fixed kinds, and the site's own fields."""

    def __init__(self, region: str, site_fields: Sequence[Field] = ()) -> None:
        self.region, self.site_fields = region, tuple(site_fields)
        self.site = SiteRecords(SiteValues(site_fields))
        self.counted = (*_FIXED, self.site)
        self.titles = {term: title for kind in self.counted for term, title in kind.titles.items()}
        # For each column of features: its term, what its weight is stored under, and the kind's marks on it.
        self.columns = tuple(term for kind in self.counted for term in kind.columns)
        self.column_keys = tuple(key for kind in self.counted for key in kind.column_keys)
        places = [(kind, at) for kind in self.counted for at in range(len(kind.columns))]
        self.unsigned = np.array([at in kind.unsigned for kind, at in places])
        self.trusted = np.array([at in kind.trusted for kind, at in places])
        ends = np.cumsum([len(kind.columns) for kind in self.counted]).tolist()
        self._places = {
            kind.name: slice(end - len(kind.columns), end) for kind, end in zip(self.counted, ends)
        }

    def place_of(self, kind: Kind) -> slice:
        """Its columns, among all the features."""
        return self._places[kind.name]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that changes what a lead adds to the counts."""
        libraries = ["OpenCC", "phonenumberslite", "confusable-homoglyphs", "publicsuffixlist"]
        if any(field.type == Type.EMAIL for field in self.site_fields):
            libraries.append("disposable-email-domains")
        parts = [
            EXTRACTION,
            self.region,
            *map(_version, libraries),
            unicodedata.unidata_version,
            self.column_keys,
        ]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
