"""A lead's activity on arrival, as a table."""

from django.utils.translation import gettext as _

from classifier.evidence.activity import MOST, SUBJECTS, WINDOWS, figures


def _shown(count: int | None) -> str:
    return "–" if count is None else f"{MOST}+" if count >= MOST else str(count)


def activity_rows(activity: str) -> list[tuple[str, list[str]]]:
    """A title and a count for each window, for the subjects that the lead shared with any other."""
    found = figures(activity)
    counts = {title: [found[f"{name}_{window}"] for window in WINDOWS] for name, title in SUBJECTS.items()}
    return [(_(title), list(map(_shown, row))) for title, row in counts.items() if any(row)]
