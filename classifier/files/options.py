from dataclasses import dataclass, field

IGNORE = "ignore"


@dataclass(frozen=True)
class Options:
    """The user's answers to what a file leaves open. Whatever is not answered is guessed."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    header_row: int | None = None  # 0: the file has no header
    keep_footer: bool = False  # totals and signatures are rows like any other
    columns: dict[str, str] = field(default_factory=dict)  # a header or column number, to a field or IGNORE
    unread: tuple[str, ...] = ()  # fields that are not read even if the file has them
    labels: dict[str, str] = field(default_factory=dict)  # a cell's text, to "real", "fake" or "none"
    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal_mark: str = ""  # "point" or "comma"
    new_fields: dict[str, str] = field(default_factory=dict)  # a column, to its new site field's type
    add_fields: bool = False  # make a site field of every unused column
