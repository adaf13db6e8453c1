"""From a lead to its evidence: flags, tokens, cues and numbers. Nothing here needs Django."""


def gettext_noop(title: str) -> str:
    """Mark a title for the catalogue; the page that shows it translates it."""
    return title
