"""Prose with the tables and notes in it, as blocks. A table is read row by row."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.markup import Prose, line_of
from ddie_spacy.readers.records import Block
from ddie_spacy.readers.xml_records import Element
from ddie_spacy.schema import TableRow

MAX_CELLS = 200_000
# A longer header or spanning cell is prose, which must not be read twice.
_MAX_REPEATED = 200
_HEADER_WORD = re.compile(
    r"\b(?:age|agent|class|comment|dosage|dose|drug|effect|example|name|recommendation)s?\b",
    re.IGNORECASE,
)


class _Cell(NamedTuple):
    text: str
    row: int
    column: int


def read_blocks(section: str | None, elements: Iterable[Element]) -> Iterator[Block]:
    """The text of these elements. What floats in one of them follows it."""
    prose = Prose()
    for element in elements:
        prose.add(element)
    yield from _flush(section, prose)


def _flush(section: str | None, prose: Prose) -> Iterator[Block]:
    if text := prose.text():
        yield Block(section, text)
    yield from _floats(section, prose.floats)


def _floats(section: str | None, floats: list[Element]) -> Iterator[Block]:
    for element in floats:
        if element.tag in ("table", "array"):
            yield from read_table(section, element)
        else:
            yield from _flush(section, Prose().add_content(element))


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "1").strip()
    return int(value[:9]) if value.isdecimal() else 1


def _lay_out(rows: list[Element], floats: list[Element]) -> list[dict[int, _Cell]]:
    """Each row's cells by column. A cell stands in every place that it spans."""
    grid: list[dict[int, _Cell]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        column = 0
        for element in row.iterchildren("td", "th"):
            while column in grid[number]:
                column += 1
            prose = Prose().add_content(element)
            floats += prose.floats
            cell = _Cell(prose.line(), number, column)
            columns = range(column, column + max(1, _span(element, "colspan")))
            height = _span(element, "rowspan") or len(rows)  # 0 is "to the end".
            for below in range(number, min(len(rows), number + height)):
                if rows[below].getparent() is not row.getparent():
                    break
                if (size := size + len(columns)) > MAX_CELLS:
                    raise DdieError(f"a table is over the limit of {MAX_CELLS:,} cells: split it.")
                grid[below].update(dict.fromkeys(columns, cell))
    return grid


def _is_header(row: Element, is_first: bool) -> bool:
    """Many labels mark a header only by bold type, or not at all."""
    cells = list(row.iterchildren("td", "th"))
    if row.getparent().tag == "thead" or (cells and all(cell.tag == "th" for cell in cells)):
        return True
    texts = [text for cell in cells if (text := line_of(cell))] if is_first else []
    if len(texts) < 2 or any(text.endswith((".", ":")) for text in texts):
        return False
    bold = row.xpath("*[.//bold or .//*[contains(translate(@styleCode, 'B', 'b'), 'bold')]]")
    short = all(len(text.split()) <= 6 for text in texts)
    return len(bold) >= len(texts) or (short and all(map(_HEADER_WORD.search, texts)))


def _from_oasis(table: Element) -> None:
    """JATS also allows the OASIS table model, which is turned into XHTML's in place."""
    columns = {own.get("colname"): n for n, own in enumerate(table.iterfind("tgroup/colspec"))}
    for row in table.xpath("tgroup/*/row"):
        row.tag = "tr"
        for cell in row.iterchildren("entry"):
            first, last = (columns.get(cell.get(end), 0) for end in ("namest", "nameend"))
            cell.tag = "td"
            cell.set("colspan", str(last - first + 1))
            cell.set("rowspan", str(_span(cell, "morerows") + ("morerows" in cell.attrib)))
    table.extend(table.xpath("tgroup/*"))


def read_table(section: str | None, table: Element) -> Iterator[Block]:
    """The caption, the rows, then the notes. A row repeats its headers and spanning cells."""
    _from_oasis(table)
    rows = table.xpath("thead/tr") + table.xpath("tr|tbody/tr")
    if not rows and table.find("tfoot") is None:
        yield from _flush(section, Prose().add_content(table))
        return
    opening = Prose()
    for element in table.iterchildren("label", "caption"):
        opening.add(element)
    if text := opening.text():
        yield Block(section, text)
    outer = table.xpath("ancestor::table-wrap[1]/caption")
    caption = opening.line() or line_of(outer[0] if outer else None)
    floats = opening.floats
    grid = _lay_out(rows, floats)
    width = max(map(len, grid), default=0)
    headers: dict[int, list[_Cell]] = {}
    heading, in_header, has_body = _Cell("", 0, 0), False, False
    unread: dict[_Cell, None] = {}  # Headers and headings that no row has repeated.
    for number, (row, places) in enumerate(zip(rows, grid, strict=True)):
        cells = [cell for cell in dict.fromkeys(places[at] for at in sorted(places)) if cell.text]
        if not any(cell.row == number for cell in cells):
            continue
        if width > 1 and len(set(places.values())) == 1 and len(places) == width:
            if len(cells[0].text) > _MAX_REPEATED or cells[0].text.endswith("."):
                yield Block(section, cells[0].text)
            else:
                heading = cells[0]
                unread[heading] = None
        elif _is_header(row, not has_body and not headers):
            headers = headers if in_header else {}
            in_header = True
            for column, cell in places.items():
                if cell.text and cell.row == number:
                    unread[cell] = None
                    if len(cell.text) <= _MAX_REPEATED:
                        headers.setdefault(column, []).append(cell)
        else:
            in_header, has_body = False, True
            named = [(headers.get(cell.column, []), cell) for cell in cells]
            for used in (heading, *(own for above, _ in named for own in above)):
                unread.pop(used, None)
            pairs = [(", ".join(own.text for own in above), cell) for above, cell in named]
            shown = [
                f"{header.rstrip(':')}: {cell.text}" if header else cell.text
                for header, cell in pairs
                if cell.row == number or len(cell.text) <= _MAX_REPEATED
            ]
            content = tuple((header, cell.text) for header, cell in pairs)
            text = "\n\n".join(filter(None, [heading.text, *shown]))
            yield Block(section, text, TableRow(caption, heading.text, content))
    if unread:
        yield Block(section, "\n\n".join(cell.text for cell in unread))
    yield from _floats(section, table.xpath("tfoot/tr/*") + floats)
