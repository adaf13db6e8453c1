"""What each kind of job is asked to do (its options), and what came of it (its outcome).

They are stored as JSON by field name. Give a new field a default, and earlier jobs still open.
"""

from dataclasses import dataclass

from django.utils.translation import gettext as _


@dataclass(frozen=True)
class Outcome:
    question: str = ""  # what a job that is asking waits to be told
    result_name: str = ""  # of the file that it wrote
    files_deleted: bool = False

    def summary(self) -> list[str]:
        return []

    def summary_of_undo(self) -> list[str]:
        return [_("The import has been undone.")]


def sentences(*figures: tuple[str, int]) -> list[str]:
    """A sentence for each figure that is not zero, and always the first.

    >>> sentences(("Added: %s.", 0), ("Bad: %s.", 0), ("Known: %s.", 1200))
    ['Added: 0.', 'Known: 1,200.']
    """
    return [text % f"{count:,}" for place, (text, count) in enumerate(figures) if count or not place]
