"""JSON Lines."""

import json
from typing import Any, TextIO


def write_row(stream: TextIO, row: dict[str, Any]) -> None:
    line = json.dumps(row, ensure_ascii=False)
    # JSON allows these raw, but many programs end a line at them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    stream.write(line + "\n")
