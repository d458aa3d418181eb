"""CSV and TSV. The separator is the one that gives the best header."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.columns import HEADER_ROWS, Row, header_score, read_rows
from ddie_spacy.readers.records import MAX_RECORD, Fields, Items
from ddie_spacy.readers.source import Source

_SEPARATORS = ",\t;|"
Score = Callable[[Sequence[str]], int]


def _first_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Each line by itself, so that a stray quote above the header hides nothing."""
    return [next(csv.reader([line[:20_000]], delimiter=separator), []) for line in lines]


def looks_like_table(head: str, fields: Fields) -> bool:
    """Without a suffix to go by, a header needs short names and a row of its width below."""
    lines = [line + "\n" for line in head.split("\n") if line.strip()]
    for separator in _SEPARATORS:
        for at, cells in enumerate(_first_rows(lines[:HEADER_ROWS], separator)):
            short = all(len(cell.split()) <= 6 and not cell.endswith(".") for cell in cells)
            if len(cells) > 1 and short and header_score(cells, fields):
                below = islice(_rows("", lines[at + 1 :], separator), 2)
                widths = [len(row[1]) for row in below if not isinstance(row, DdieError)]
                if widths and all(a == b for a, b in pairwise([len(cells), *widths])):
                    return True
    return False


def _rows(
    name: str, lines: Iterable[str], separator: str, quoted: bool = True
) -> Iterator[Row | DdieError]:
    # The csv module's limit is for the whole process, and Scopus's lists of authors pass it.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    parse = partial(
        csv.reader, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
    )
    taken: list[str] = []

    def take(line: str) -> str:
        taken.append(line)
        return line

    reader, width = parse(map(take, lines)), 0
    while True:
        first = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield DdieError(
                f"{name}:{first}: broken quoting up to line {reader.line_num} ({error}): close the "
                "quote, and double those inside a field."
            )
            # An open quote takes in the rows below it. Those that are whole are still rows.
            for number, line in enumerate(taken[1:], start=first + 1):
                with suppress(csv.Error):
                    if len(cells := next(parse([line]))) == width > 1:
                        yield f"{name}:{number}", cells
        else:
            width = max(width, len(cells))
            yield f"{name}:{first}", cells


def rows_of(source: Source, score: Score) -> Iterator[Row | DdieError]:
    """`score` rates a row as a header."""
    lines = (line for _, line in source.lines())
    first = list(islice(lines, 3 * HEADER_ROWS))
    tables = {separator: _first_rows(first, separator) or [[]] for separator in _SEPARATORS}
    headers = {separator: max(rows, key=score) for separator, rows in tables.items()}
    separator = max(headers, key=lambda own: (score(headers[own]), len(headers[own])))
    # Web of Science's TSV begins with PT, and leaves the quotes of a text as they are.
    quoted = separator != "\t" or headers[separator][:1] != ["PT"]
    return _rows(source.name, chain(first, lines), separator, quoted)


def read(source: Source, fields: Fields) -> Items:
    return read_rows(source.name, rows_of(source, lambda own: header_score(own, fields)), fields)
