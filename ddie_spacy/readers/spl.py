"""DailyMed's Structured Product Labeling (HL7 SPL)."""

import re
from collections.abc import Iterable, Iterator

from ddie_spacy.readers.markup import line_of
from ddie_spacy.readers.records import Block, Fields, Items, Record
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.tables import read_blocks
from ddie_spacy.readers.xml_records import Element, read_records
from ddie_spacy.schema import Product

_UNCLASSIFIED = "42229-5"
# Before 2009 a product was a manufacturedMedicine, with activeIngredient elements.
_NAMES = ".//section/subject/manufacturedProduct/*/name"
_INGREDIENTS = (
    ".//ingredient[starts-with(@classCode, 'ACTI')]/ingredientSubstance/name"
    "|.//activeIngredient/activeIngredientSubstance/name"
)


def read(source: Source, _: Fields) -> Items:
    return read_records(source, ["document"], _convert)


def _distinct(elements: Iterable[Element]) -> tuple[str, ...]:
    names = {name.lower(): name for name in map(line_of, elements) if name}
    return tuple(names.values())


def _convert(document: Element) -> Record:
    set_id = document.xpath("string(setId/@root)") or None
    product = Product(
        next(iter(_distinct(document.xpath(_NAMES))), None),
        _distinct(document.xpath(_INGREDIENTS)),
        set_id,
        document.xpath("string(versionNumber/@value)") or None,
    )
    blocks = list(read_blocks("title", document.iterchildren("title")))
    for section in document.iterfind("component/structuredBody/component/section"):
        blocks += _section(section, None)
    return Record(set_id, blocks, product)


def _name(section: Element, parent: str | None) -> str:
    """As openFDA spells it: "DOSAGE & ADMINISTRATION SECTION" is dosage_and_administration."""
    name = section.xpath("string(code/@displayName)")
    if not name or section.xpath("string(code/@code)") == _UNCLASSIFIED:
        name = parent or line_of(section.find("title"))[:200]
    words = re.findall(r"[^\W_]+", name.lower().replace("&", " and "))
    return "_".join(words).removesuffix("_section") or "spl_unclassified_section"


def _section(section: Element, parent: str | None) -> Iterator[Block]:
    name = _name(section, parent)
    yield from read_blocks(name, section.iterchildren("title", "text"))
    yield from read_blocks(f"{name}_highlights", section.iterfind("excerpt/highlight/text"))
    for inner in section.iterfind("component/section"):
        yield from _section(inner, name)
