"""CSV and TSV that a spreadsheet opens as text, never as formulas."""

import csv
import re
from collections.abc import Callable, Iterable
from typing import Any, TextIO

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")


def _guard(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def start_table(
    stream: TextIO, columns: Iterable[str], separator: str
) -> Callable[[list[dict[str, Any]]], None]:
    stream.write("\ufeff")  # Without it, Excel reads UTF-8 in the system's encoding.
    table = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(columns)
    return lambda rows: table.writerows([_guard(row[name]) for name in columns] for row in rows)
