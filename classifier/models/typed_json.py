"""Frozen dataclasses in JSON columns. pydantic would do, but costs every command a tenth of a second."""

import json
from dataclasses import asdict, is_dataclass
from datetime import date
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def dump(record: Any) -> dict[str, Any]:
    return json.loads(json.dumps(asdict(record), default=date.isoformat))


def load(kind: type[T], stored: Any) -> T:
    """Unknown keys are dropped and missing ones take their defaults, so another version's records open.

    >>> load(tuple[date | None, ...], ["2027-01-31", None])
    (datetime.date(2027, 1, 31), None)
    """
    return _loaded(kind, stored)


def _loaded(kind: Any, value: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _loaded(next(choice for choice in arguments if choice is not NoneType), value)
    if origin is dict:
        return {key: _loaded(arguments[1], item) for key, item in value.items()}
    if origin is tuple and ... not in arguments:
        return tuple(map(_loaded, arguments, value))
    if origin in (list, tuple):
        return origin(_loaded(arguments[0], item) for item in value)
    if is_dataclass(kind) and isinstance(kind, type):
        types = get_type_hints(kind)
        return kind(**{name: _loaded(types[name], item) for name, item in value.items() if name in types})
    if hasattr(kind, "_fields"):  # a named tuple
        return kind(*map(_loaded, get_type_hints(kind).values(), value))
    return date.fromisoformat(value) if kind is date else value
