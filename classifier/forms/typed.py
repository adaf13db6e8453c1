"""Single values from a form or the API, read by the parsers that read files."""

from collections.abc import Callable
from functools import cache
from typing import Any

from classifier.fields import Field
from classifier.files import Cell
from classifier.files.options import Options
from classifier.files.parsers import Parsers
from classifier.files.quantities import Quantity

_OPTIONS = Options(decimal_mark="point")  # in both languages


@cache
def parser(field: Field) -> Callable[[Cell], Any]:
    """For a fixed field. As in an export, the text is what someone typed. No value bears on the next."""
    return Parsers(_OPTIONS, is_text_file=False, is_export=True).of(field).cell


def columns(field: Field, parsed: Any) -> dict[str, Any]:
    """The columns of a lead that hold a fixed field's value."""
    if not isinstance(parsed, Quantity):
        return {field.name: parsed}
    return {field.name: parsed.number} | ({"quantity_text": parsed.text} if field.name == "quantity" else {})
