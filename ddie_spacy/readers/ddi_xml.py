"""The text of the DDI corpus's XML. `training.ddi_corpus` reads its labels."""

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import Block, Fields, Items, Record
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.xml_records import Element, read_records


def read(source: Source, _: Fields) -> Items:
    return read_records(source, ["document"], _convert)


def _convert(document: Element) -> Record:
    texts = [sentence.get("text") for sentence in document.iter("sentence")]
    if None in texts or (len(document) and not texts):
        raise DdieError('this <document> is not DDI XML, which has <sentence text="...">.')
    return Record(document.get("id"), [Block(None, text) for text in texts if text.strip()])
