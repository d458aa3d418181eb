"""The DDI corpus (Herrero-Zazo et al., 2013), read from its zip file."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from ddie_spacy.checksums import verify
from ddie_spacy.readers.xml_records import Element, parse
from ddie_spacy.schema import CLASSES, LabelledPair, LabelledSentence, Mention, Offsets, certain

SHA256 = "87fc63e32ebce20d9841c372e0c594ec72d60882ab5621550ca73c3eaf80ab60"
TEST_SPLITS = ("test", "test-ner")
_FOLDERS = {
    "train": "DDICorpus/Train/",
    "test": "DDICorpus/Test/Test for DDI Extraction task/",
    "test-ner": "DDICorpus/Test/Test for DrugNER task/",
}


def read_split(path: Path, split: str) -> list[LabelledSentence]:
    """The sentences of "train", "test" or "test-ner", whose pairs were never labelled."""
    verify(path, SHA256, remedy="run `python -m spacy project assets`, or copy the corpus there")
    with zipfile.ZipFile(path) as archive:
        sentences = [
            sentence
            for name in sorted(archive.namelist())
            if name.startswith(_FOLDERS[split]) and name.endswith(".xml")
            for sentence in parse_document(parse(archive.read(name)), source=name.split("/")[-2])
        ]
    return [s._replace(pairs=()) for s in sentences] if split == "test-ner" else sentences


def parse_document(document: Element, *, source: str) -> Iterator[LabelledSentence]:
    for sentence in document.iter("sentence"):
        entities = sentence.findall("entity")
        text = sentence.attrib["text"]
        parts = [list(_parts(entity.attrib["charOffset"], text)) for entity in entities]
        mentions = {
            entity.attrib["id"]: _mention(index, parts, entity.attrib["type"].upper())
            for index, entity in enumerate(entities)
        }
        ids = sorted(mentions, key=mentions.__getitem__)
        pairs = []
        for pair in sentence.iter("pair"):
            first, second = sorted(ids.index(pair.attrib[end]) for end in ("e1", "e2"))
            label = {"true": pair.get("type", "int"), "false": "none"}[pair.attrib["ddi"].lower()]
            if (label := label.lower()) not in CLASSES:
                raise ValueError(f"the pair {pair.get('id')} has the unknown type {label}")
            pairs.append(LabelledPair(first, second, certain(label)))
        yield LabelledSentence(
            text,
            tuple(mentions[name] for name in ids),
            tuple(pairs),
            source,
            document.attrib["id"],
        )


def _parts(char_offset: str, text: str) -> Iterator[Offsets]:
    """Parse "0-3;18-26", whose ends are inclusive, and trim white space off each part."""
    for part in char_offset.split(";"):
        start, last = map(int, part.split("-"))
        covered = text[start : last + 1]
        yield last + 1 - len(covered.lstrip()), start + len(covered.rstrip())


def _mention(index: int, parts: list[list[Offsets]], label: str) -> Mention:
    """In "loop and thiazide diuretics", "loop" stands for its mention: no other one shares it."""
    own = parts[index]
    if len(own) == 1:
        return Mention(*own[0], label)
    others = [part for other in parts[:index] + parts[index + 1 :] for part in other]
    start, end = min(own, key=lambda part: sum(a < part[1] and part[0] < b for a, b in others))
    return Mention(start, end, label, tuple(own))
