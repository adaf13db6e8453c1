"""Reading and writing CSV and Excel files."""


class FileError(Exception):
    """A file that cannot be used as a whole. Its message names the cause, for the user."""


class CellError(Exception):
    """A cell that cannot be read. Its message names the cause, for the user."""


# A spreadsheet's number cells stay numbers, so that no decimal mark has to be guessed for them.
Cell = str | float
