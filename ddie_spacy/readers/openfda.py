"""openFDA's drug labels.

A field holds its subsections, and its tables as running text. Both come again in fields of their
own, so they are cut out of the running text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lxml import etree

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import Block, Record
from ddie_spacy.readers.tables import read_blocks
from ddie_spacy.readers.xml_records import parse
from ddie_spacy.schema import Product

MAX_PARTS = 2_000

_UNCLASSIFIED = "spl_unclassified_section"
# A shorter text may well occur in another section by chance.
_MIN_SUBSECTION_WORDS = 5
_NO_LETTERS = re.compile(r"\W+")
_LETTER = re.compile(r"\w")
# Marks a table's place in the running text.
_PLACE = "\0"


@dataclass
class _Part:
    section: str
    text: str
    tables: list[list[Block]] = field(default_factory=list)


def is_label(row: dict[str, Any]) -> bool:
    return bool({"set_id", "spl_product_data_elements", "drug_interactions"} & row.keys())


def _strings(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(own) for own in values if isinstance(own, str | int)]


def read_label(place: str, label: dict[str, Any]) -> Iterator[Record | DdieError]:
    known = label["openfda"] if isinstance(label.get("openfda"), dict) else {}
    names = _strings(known.get("brand_name")) + _strings(known.get("generic_name"))
    set_id, version = (next(iter(_strings(label.get(key))), None) for key in ("set_id", "version"))
    ingredients = _strings(known.get("substance_name")) or _strings(known.get("generic_name"))
    product = Product(next(iter(names), None), tuple(ingredients), set_id, version)

    unread = ("id", "set_id", "version", "effective_time", "spl_product_data_elements")
    values = [(k, text) for k, own in label.items() if k not in unread for text in _strings(own)]
    if len(values) > MAX_PARTS:
        raise DdieError(f"{place}: the label is over the limit of {MAX_PARTS:,} sections.")
    parts = [_Part(k, text.replace(_PLACE, " ")) for k, text in values if not k.endswith("_table")]
    _cut_subsections(parts)
    seen = set()
    for key, markup in values:
        if key.endswith("_table") and markup not in seen:
            seen.add(markup)
            try:
                _place_table(parts, key.removesuffix("_table"), parse(markup.encode()))
            except (etree.XMLSyntaxError, DdieError, UnicodeError) as error:
                yield DdieError(f"{place}: a broken table in {key} was read as prose ({error}).")
    yield Record(set_id, [block for part in parts for block in _blocks(part)], product)


def _cut_subsections(parts: list[_Part]) -> None:
    """Text stays with the narrowest section that has a name. Cuts go from the outside in."""
    longer: list[_Part] = []
    for part in sorted(parts, key=lambda part: -len(part.text)):
        text = part.text.strip()
        if len(text.split(maxsplit=_MIN_SUBSECTION_WORDS)) >= _MIN_SUBSECTION_WORDS:
            for parent in longer:
                if text in parent.text:
                    if part.section == _UNCLASSIFIED:
                        part.text = ""
                        break
                    parent.text = parent.text.replace(text, "\n\n")
        longer.append(part)


def _place_table(parts: list[_Part], section: str, table: Any) -> None:
    """Put the table's rows in the place of its running text, which is spaced differently."""
    letters = _NO_LETTERS.sub("", "".join(table.itertext()))
    blocks = list(read_blocks(section, [table]))
    for part in sorted(parts, key=lambda part: part.section != section) if letters else ():
        if (at := _NO_LETTERS.sub("", part.text).find(letters)) >= 0:
            first, *_, last = [*islice(_LETTER.finditer(part.text), at, at + len(letters))] * 2
            before, after = part.text[: first.start()], part.text[last.end() :]
            if _PLACE not in part.text[first.start() : last.end()]:
                part.tables.insert(before.count(_PLACE), blocks)
                part.text = before + _PLACE + after.lstrip(".,;:%)]*")
                return
    parts.append(_Part(section, _PLACE, [blocks]))


def _blocks(part: _Part) -> Iterator[Block]:
    for text, table in zip(part.text.split(_PLACE), [*part.tables, []], strict=True):
        if _LETTER.search(text):
            yield Block(part.section, re.sub(r"\n\n\s+", "\n\n", text.strip()))
        yield from (block._replace(section=part.section) for block in table)
