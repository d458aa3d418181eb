"""The rows of a database export, from CSV or a workbook: which columns hold what."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import Fields, Items, Note, Record, best_id, citation

HEADER_ROWS = 100

# As `_key` spells them, the likeliest first.
_NAMES = {
    "title": "title articletitle documenttitle primarytitle ti t1",
    "abstract": "abstract abstracts abstracttext abstractnote ab n2 text",
    "pmid": "pmid pubmedid medlinepmid pubmed pm",
    "pmcid": "pmcid pmc",
    "doi": "doi do di",
    "own": "docid",
}

# A row's place and its cells, or what is wrong with it.
Row = tuple[str, Sequence[str]]
Rows = Iterable[Row | DdieError]


def field_names(cells: Sequence[str]) -> list[str]:
    """A header as our own columns are spelt: "Doc ID" is doc_id."""
    return ["_".join(cell.lower().split()) for cell in cells]


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) if len(name) < 100 else name


def _find(cells: Sequence[str], fields: Fields) -> tuple[dict[str, int], dict[str, int]]:
    """If these cells are a header: the columns of text by section, and those of identifiers."""
    keys = [_key(cell) for cell in cells]

    def columns(wanted: dict[str, list[str]]) -> dict[str, int]:
        found = {
            role: [keys.index(n) for n in names if n in keys] for role, names in wanted.items()
        }
        return {role: own[0] for role, own in found.items() if own}

    ids = columns({role: names.split() for role, names in _NAMES.items()})
    texts: dict[str, int] = {role: ids.pop(role) for role in ("title", "abstract") if role in ids}
    if fields.text:
        texts = columns({name: [_key(name)] for name in fields.text})
        texts = texts if len(texts) == len(set(fields.text)) else {}
    if fields.id:
        ids = columns({"own": [_key(fields.id)]})
    return texts, ids


def header_score(cells: Sequence[str], fields: Fields) -> int:
    """0 for a row that is no header. Of several candidates, the highest is."""
    texts, ids = _find(cells, fields)
    return 4 * len(texts) + len(ids) if texts else 0


def read_rows(name: str, rows: Rows, fields: Fields) -> Items:
    filled = (row for row in rows if isinstance(row, DdieError) or any(map(str.strip, row[1])))
    first = list(islice(filled, HEADER_ROWS))
    cells = [[] if isinstance(row, DdieError) else row[1] for row in first]
    scores = [header_score(own, fields) for own in cells]
    at = scores.index(max(scores)) if any(scores) else None
    starts = [own[0] for own in cells if own]
    if header_score(starts, fields) > max(scores, default=0) and "TITLE" in starts:
        yield from _read_by_field(chain(first, filled), fields)
        return
    if at is None:
        wanted = " and ".join(map(repr, fields.text)) or "a title or an abstract"
        seen = [cell[:30] for cell in max(cells[:20], key=len, default=[])[:12]]
        raise NoHeader(
            f"{name} has no column for {wanted} (it has {seen}): give it a header row, "
            "or name the columns to read with --text-field."
        )
    texts, ids = _find(cells[at], fields)
    if fields.id and not ids:
        raise DdieError(f"{name} has no column {fields.id!r}: check --id-field.")
    if not fields.text and "abstract" not in texts:
        yield Note(
            f"{name} has no abstracts, so only its titles were read. PubMed's CSV never has any: "
            "save the search in PubMed format instead. If a column does hold them, name it with "
            "--text-field."
        )
    for row in chain(first[at + 1 :], filled):
        if isinstance(row, DdieError):
            yield row
        elif any(map(str.strip, row[1][len(cells[at]) :])):
            yield DdieError(
                f"{row[0]}: {len(row[1])} fields under a header of {len(cells[at])}: "
                "put quotes around text that holds the separator."
            )
        elif row[1] != cells[at]:  # Exports that were joined end to end repeat the header.
            yield _record(row[1], texts, ids)


class NoHeader(DdieError):
    """In a workbook, another sheet may have one."""


def _record(cells: Sequence[str], texts: dict[str, int], ids: dict[str, int]) -> Record:
    def values(columns: dict[str, int]) -> dict[str, str]:
        return {role: cells[at].strip() for role, at in columns.items() if at < len(cells)}

    known = values(ids)
    return citation(known.pop("own", "") or best_id(**known), values(texts).items())


def _read_by_field(rows: Rows, fields: Fields) -> Iterator[Record | DdieError]:
    """Embase's other layout: a field's name and its value on each row, beginning with TITLE."""
    record: dict[str, str] = {}
    for row in chain(rows, [("", ["TITLE"])]):
        if isinstance(row, DdieError):
            yield row
            continue
        name, value, *_ = (*row[1], "")
        if name == "TITLE":
            if "TITLE" in record:
                yield _record(list(record.values()), *_find(list(record), fields))
            record = {}
        record[name] = value
