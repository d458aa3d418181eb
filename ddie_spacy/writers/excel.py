"""An Excel workbook in which every text is a text cell."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ddie_spacy.writers.bioc import xml_safe

# Excel's own limits.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767


@contextmanager
def open_workbook(
    path: Path, columns: Collection[str], report: Callable[[str], None]
) -> Iterator[Callable[[list[dict[str, Any]]], None]]:
    """Rows that do not fit a sheet go on in the next."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    count = 0

    def add_sheet() -> None:
        sheet = workbook.create_sheet(f"rows {len(workbook.worksheets) + 1}")
        sheet.freeze_panes = "A2"
        for number, name in enumerate(columns, start=1):
            sheet.column_dimensions[get_column_letter(number)].width = (
                80 if name == "sentence" else 16
            )
        sheet.append(list(columns))

    def cell(row: dict[str, Any], name: str) -> Any:
        if not isinstance(value := row[name], str):
            return value
        if len(value) > MAX_CELL:
            report(
                f"The {name} of row {row['row_id']} was cut to the "
                f"{MAX_CELL:,} characters that Excel allows: write another format to have it whole."
            )
        made = WriteOnlyCell(workbook.worksheets[-1], xml_safe(value[:MAX_CELL]))
        made.data_type = "s"
        return made

    def write(rows: list[dict[str, Any]]) -> None:
        nonlocal count
        for row in rows:
            if count and count % (MAX_ROWS - 1) == 0:
                add_sheet()
            workbook.worksheets[-1].append([cell(row, name) for name in columns])
            count += 1

    add_sheet()
    try:
        yield write
    except BaseException:
        workbook.worksheets[-1].close()
        raise
    workbook.save(path)
