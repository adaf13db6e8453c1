"""Figures made ready for templates, which hold no arithmetic."""


def percent(share: float | None) -> str:
    """Never 0% or 100% for what is only nearly so.

    >>> percent(105 / 113), percent(0.99999), percent(1e-9)
    ('92.9%', '>99.9%', '<0.1%')
    """
    if share is None:
        return "–"
    return ">99.9%" if share > 0.999 else "<0.1%" if share < 0.001 else f"{share:.1%}"


def observed_percent(share: float) -> str:
    """For a share that was counted, and so can be all or none."""
    return f"{share:.0%}" if share in (0, 1) else percent(share)


def shortened(text: str) -> str:
    return text if len(text) <= 50 else text[:49] + "…"
