"""The kinds of evidence. To add one, subclass `Kind` in a file of its own and list it in `KINDS`."""

import hashlib
import unicodedata
from functools import cache
from importlib.metadata import version

from classifier.evidence.kinds import records, text
from classifier.evidence.kinds.base import Kind
from classifier.evidence.kinds.cues import Cues
from classifier.evidence.kinds.flags import Flags
from classifier.evidence.kinds.sizes import Sizes

FLAG_KIND = Flags()
KINDS: tuple[Kind, ...] = (
    FLAG_KIND,  # first: the leading feature columns are the plain four-flag model
    records.FLAG_COMBINATION,
    text.WORDS,
    text.SPELLING,
    text.PRODUCT_WITH_FLAGS,
    records.PRODUCT,
    records.PHONE,
    records.COMPANY,
    Cues(),
    Sizes(),
)
# Raise this whenever the same lead would be counted differently; a test notices if it is forgotten.
EXTRACTION = 1


@cache
def fingerprint(region: str) -> str:
    """Changes with anything that changes what a lead adds to the counts."""
    libraries = [version("OpenCC"), version("phonenumberslite"), unicodedata.unidata_version]
    parts = [EXTRACTION, region, libraries, [kind.columns for kind in KINDS]]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
