"""Excel workbooks: .xlsx, and the .xls that Ovid and Web of Science write."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.columns import NoHeader, Row, read_rows
from ddie_spacy.readers.records import Fields, Items, Note
from ddie_spacy.readers.source import Source

WORKBOOK = "xl/workbook.xml"
OLD_START = b"\xd0\xcf\x11\xe0"

Sheets = Iterator[tuple[str, Iterator[Row]]]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except DdieError:
        raise
    except Exception as error:  # Both libraries let through whatever their parsers raise.
        raise DdieError(
            f"{name} is no workbook that can be read ({error!r:.200}): "
            "save it as .xlsx or CSV, with no password."
        ) from error


def _rows(name: str, values: Iterable[Sequence[Any]]) -> Iterator[Row]:
    def spell(value: Any) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else str(int(value) if whole else value)

    with _opening(name):
        for number, row in enumerate(values, start=1):
            yield f"{name}, row {number}", [spell(value) for value in row]


def xlsx_sheets(name: str, file: Any) -> Sheets:
    import openpyxl

    with _opening(name), warnings.catch_warnings(action="ignore"):  # They are about styles.
        workbook: Any = openpyxl.load_workbook(file, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some exporters state a wrong size.
        own = f"{name}, sheet {sheet.title}"
        rows = _rows(own, sheet.iter_rows(values_only=True))
        # openpyxl leaves a carriage return as Excel stores it.
        yield (
            own,
            ((place, [cell.replace("_x000D_", "") for cell in cells]) for place, cells in rows),
        )


def _xls_sheets(source: Source) -> Sheets:
    import xlrd

    data = source.stream.read()
    with _opening(source.name):
        workbook = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)
    for sheet in workbook.sheets():
        own = f"{source.name}, sheet {sheet.name}"
        yield own, _rows(own, map(sheet.row_values, range(sheet.nrows)))


def _read(sheets: Sheets, fields: Fields) -> Items:
    """A sheet with no header, such as the search's history, is an error only if all lack one."""
    unread, count = [], 0
    for count, (name, rows) in enumerate(sheets, start=1):  # noqa: B007
        try:
            yield from read_rows(name, rows, fields)
        except NoHeader as error:
            unread.append((name, error))
    if unread and len(unread) == count:
        raise unread[0][1]
    yield from (
        Note(f"{name} was not read: it has no title or abstract column.") for name, _ in unread
    )


def read_xlsx(name: str, file: Any, fields: Fields) -> Items:
    return _read(xlsx_sheets(name, file), fields)


def read_xls(source: Source, fields: Fields) -> Items:
    return _read(_xls_sheets(source), fields)
