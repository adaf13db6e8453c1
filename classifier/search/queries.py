"""Conditions on the keys of the index, and how each database writes them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class _Joined:
    every: bool
    parts: tuple["Query", ...]


# A key, or several queries joined. None matches no lead.
Query = str | _Joined


def every(*parts: Query | None) -> Query | None:
    return None if None in parts else _joined(True, parts)


def either(*parts: Query | None) -> Query | None:
    return _joined(False, parts)


def _joined(every: bool, parts: tuple[Query | None, ...]) -> Query | None:
    distinct = tuple(dict.fromkeys(filter(None, parts)))
    return _Joined(every, distinct) if len(distinct) > 1 else next(iter(distinct), None)


def written(query: Query, for_postgresql: bool) -> str:
    """Keys hold no quotes, so they need no escaping.

    >>> query = every("a", either("b", "c"))
    >>> print(written(query, True), written(query, False))
    ('a' & ('b' | 'c')) ("a" AND ("b" OR "c"))
    """
    if isinstance(query, str):
        return f"'{query}'" if for_postgresql else f'"{query}"'
    joints = (" | ", " & ") if for_postgresql else (" OR ", " AND ")
    return "(" + joints[query.every].join(written(part, for_postgresql) for part in query.parts) + ")"
