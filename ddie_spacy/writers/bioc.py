"""BioC, in XML or JSON: every passage, with its mentions and its interactions."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any, TextIO

from lxml import etree
from lxml.builder import E

from ddie_spacy.schema import Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """A space for each character that XML cannot hold, so that offsets stay true."""
    return _NOT_XML.sub(" ", text)


def _infons(**values: Any) -> dict[str, str]:
    return {key: str(value) for key, value in values.items() if value is not None}


def _element(tag: str, content: dict[str, Any]) -> Any:
    """Part of a BioC JSON document as XML. The keys are in the order that the DTD asks for."""
    element = E(tag)
    for key, value in content.items():
        if key == "infons":
            element.extend(E.infon(xml_safe(text), key=name) for name, text in value.items())
        elif isinstance(value, list):
            element.extend(_element(key.removesuffix("s"), own) for own in value)
        elif tag in ("location", "node") or (key == "id" and tag != "document"):
            element.set(key, str(value))
        else:
            element.append(E(key, xml_safe(str(value))))
    return element


class BiocWriter:
    """Writes each passage as it comes. Offsets count characters from the start of the document."""

    def __init__(self, stream: TextIO, *, as_json: bool) -> None:
        self._stream = stream
        self._as_json = as_json
        self._document: tuple[str, int, str] | None = None
        self._offset = self._mentions = 0

    def _open(self, tag: str, content: dict[str, Any], children: str) -> None:
        if self._as_json:
            self._stream.write(json.dumps(content | {children: []})[:-2] + "\n")
        else:
            xml = etree.tostring(_element(tag, content), encoding="unicode")
            self._stream.write(xml.removesuffix(f"</{tag}>") + "\n")

    def _close(self, tag: str) -> None:
        ending = '], "annotations": [], "relations": []}' if tag == "document" else "]}"
        self._stream.write(f"{ending if self._as_json else f'</{tag}>'}\n")

    @contextmanager
    def collection(self) -> Iterator["BiocWriter"]:
        if not self._as_json:
            self._stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        about = {"source": "en_ddie", "date": f"{date.today():%Y%m%d}", "key": "", "infons": {}}
        self._open("collection", about, "documents")
        yield self
        if self._document:
            self._close("document")
        self._close("collection")

    def __call__(self, passage: Passage, doc: "Doc", rows: list[dict[str, Any]]) -> None:
        begins = self._document != passage.document
        if begins and self._document:
            self._close("document")
        self._stream.write("," * bool(self._as_json and self._document))
        if begins:
            self._open(
                "document", {"id": passage.doc_id, "infons": {"file": passage.file}}, "passages"
            )
            self._document, self._offset, self._mentions = passage.document, 0, 0
        content = self._passage(passage, doc, rows)
        xml = None if self._as_json else _element("passage", content)
        self._stream.write(
            json.dumps(content) if xml is None else etree.tostring(xml, encoding="unicode")
        )
        self._stream.write("\n")
        self._offset += len(passage.text) + 1

    def _passage(self, passage: Passage, doc: "Doc", rows: list[dict[str, Any]]) -> dict[str, Any]:
        annotations, ids = [], {}
        for span in doc.ents:
            self._mentions += 1
            ids[passage.offset + span.start_char] = own = f"T{self._mentions}"
            drug = span._.drug
            annotations.append(
                {
                    "id": own,
                    "infons": _infons(type=span.label_, **(asdict(drug) if drug else {})),
                    "locations": [
                        {"offset": self._offset + span.start_char, "length": len(span.text)}
                    ],
                    "text": span.text,
                }
            )
        relations = [
            {
                "id": row["row_id"],
                "infons": _infons(
                    type=row["label"], score=row["score"], model=row["model_version"]
                ),
                "nodes": [{"refid": ids[row[f"{n}_start"]], "role": n} for n in ("drug1", "drug2")],
            }
            for row in rows
        ]
        about = {"infons": _infons(type=passage.section), "offset": self._offset}
        content = {"text": passage.text, "sentences": [], "annotations": annotations}
        return about | content | {"relations": relations}
