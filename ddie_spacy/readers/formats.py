"""Every input format: its reader, and how a file is known to be in it."""

import re
from collections.abc import Callable

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import (
    bioc,
    ddi_xml,
    delimited,
    jats,
    json_stream,
    jsonl,
    pubmed,
    pubtator,
    spl,
    tagged,
    text,
)
from ddie_spacy.readers.records import Fields, Items
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.xml_records import root_of

READERS: dict[str, Callable[[Source, Fields], Items]] = {
    "pubmed": pubmed.read,
    "medline": tagged.read_medline,
    "ris": tagged.read_ris,
    "csv": delimited.read,
    "jats": jats.read,
    "spl": spl.read,
    "openfda": json_stream.read,
    "bioc-xml": bioc.read_xml,
    "bioc-json": json_stream.read,
    "pubtator": pubtator.read,
    "ddi": ddi_xml.read,
    "json": json_stream.read,
    "jsonl": jsonl.read,
    "text": text.read,
}
# A workbook is a container, which `Reader` opens.
FORMATS = (*READERS, "excel")

_ROOTS = {
    **dict.fromkeys(pubmed.ROOTS, "pubmed"),
    **dict.fromkeys(jats.ROOTS, "jats"),
    "collection": "bioc-xml",
}
# Read as prose, these would run their fields together and lose their document ids.
_OTHER_STARTS = {
    "a PDF": r"%PDF-",
    "RTF": r"\{\\rtf",
    "BibTeX": r"(?:%.*\n|Scopus\s+EXPORT.*|\s)*+@[A-Za-z]+\s*\{",
    "an EndNote export": r"%0 \w",
    "a Web of Science export": r"FN .*\s+VR 1",
    "HTML": r"(?i:<!DOCTYPE html|<html)",
}
_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BZh9", b"\xfd7zXZ", b"7z\xbc", b"PAR1")
_NOT_PROSE = set(".bib .doc .docx .htm .html .nbib .nxml .pdf .pubtator .ris .rtf .xml".split())
_NOT_PROSE |= {".xls", ".xlsx", ".zip"}
_TABLE_SUFFIXES = {".csv", ".tsv"}
# The most characters that may stand above the first record.
_PREAMBLE = 4096
_MARKUP = re.compile(r"<[?!]|<[\w:.-]+(?:\s[^<>]*)?>\s*<")
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_JSON_LINE = re.compile(r"^[ \t]*\{\s*[\"']\w+[\"']\s*:", re.MULTILINE)


def unknown_format(name: str, what: str = "in no format that ddie knows") -> DdieError:
    return DdieError(
        f"{name} is {what}. Accepted are PubMed XML, MEDLINE, RIS, CSV, TSV, Excel, PMC JATS, "
        "DailyMed SPL, openFDA JSON, BioC, PubTator, DDI XML, JSON Lines and plain text: "
        "convert it to one of these, or name its format with --format."
    )


def recognise(source: Source, fields: Fields) -> str:
    """By content. The suffix counts only where the content could be prose."""
    head = source.head.decode(source.encoding, "replace").lstrip("\ufeff \t\r\n")
    head = re.sub(r"\r\n?", "\n", head)
    for what, start in _OTHER_STARTS.items():
        if re.match(start, head):
            raise unknown_format(source.name, what)
    if source.head.startswith(_BINARY_STARTS) or source.head[257:262] == b"ustar":
        raise unknown_format(source.name)
    if "\0" in head:
        raise unknown_format(source.name, "binary (it has NUL bytes), or needs --encoding utf-16")
    if not head:
        if source.suffix in _NOT_PROSE | _TABLE_SUFFIXES:
            raise DdieError(f"{source.name} is empty: export or download it again.")
        return "jsonl" if source.suffix in _JSON_SUFFIXES else "text"
    if _MARKUP.match(head):
        return _xml_format(source.name, head)
    if json_stream.is_stream(head):
        return "json"
    if source.suffix in _JSON_SUFFIXES or _JSON_LINE.search(head, 0, _PREAMBLE // 2):
        return "jsonl"
    starts = {"medline": tagged.MEDLINE, "ris": tagged.RIS, "pubtator": pubtator.START}
    if found := {
        name: at.start() for name, own in starts.items() if (at := own.search(head, 0, _PREAMBLE))
    }:
        return min(found, key=found.__getitem__)
    if source.suffix in _TABLE_SUFFIXES or delimited.looks_like_table(head, fields):
        return "csv"
    if source.suffix in _NOT_PROSE:
        raise unknown_format(source.name, f"not what its suffix {source.suffix} says")
    return "text"


def _xml_format(name: str, head: str) -> str:
    root = root_of(name, head.encode())
    tag = root["name"].decode()
    if tag == "document":
        if b"urn:hl7-org:v3" in root[0]:
            return "spl"
        return "bioc-xml" if "<passage" in head else "ddi"
    if tag not in _ROOTS:
        raise unknown_format(name, f"XML with the root element <{tag}>")
    return _ROOTS[tag]
