"""BioC documents, in XML and JSON. Their own annotations are not read."""

from collections.abc import Iterable
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import Block, Fields, Items, Record, best_id
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.xml_records import Element, read_records

# A passage's infons, its text and its sentences. It has one of the last two.
_Passage = tuple[dict[str, Any], str | None, list[str]]


def read_xml(source: Source, _: Fields) -> Items:
    return read_records(source, ["document"], _from_xml)


def _from_xml(document: Element) -> Record:
    passages = (
        (
            {infon.get("key"): infon.text for infon in passage.iterchildren("infon")},
            passage.findtext("text"),
            [text.text or "" for text in passage.iterfind("sentence/text")],
        )
        for passage in document.iterchildren("passage")
    )
    return _record(document.findtext("id"), passages)


def from_json(place: str, document: dict[str, Any]) -> Record:
    passages = (
        (
            passage.get("infons") or {},
            passage.get("text"),
            [sentence["text"] for sentence in passage.get("sentences") or []],
        )
        for passage in document["passages"]
    )
    try:
        return _record(document.get("id"), passages)
    except (AttributeError, KeyError, TypeError) as error:
        raise DdieError(f"{place}: not a BioC document ({error!r}): export it again.") from error


def _record(own_id: object, passages: Iterable[_Passage]) -> Record:
    """BioC-PMC has the article's ids in its first passage, and the references as passages."""
    blocks, doc_id = [], None
    for number, (infons, whole, sentences) in enumerate(passages):
        if number == 0:
            pmid, pmcid = (str(infons.get(f"article-id_{kind}") or "") for kind in ("pmid", "pmc"))
            doc_id = best_id(pmid=pmid, pmcid=pmcid)
        section = infons.get("section_type") or infons.get("section") or infons.get("type")
        text = whole or "\n\n".join(sentences)
        if text.strip() and str(section).upper() != "REF":
            blocks.append(Block(str(section) if section else None, text))
    return Record(doc_id or str(own_id or "").strip(), blocks)
