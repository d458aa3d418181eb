"""ddi_molecules: gives each mention its lexicon entry, as `span._.drug`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple
from functools import cached_property
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import LEXICON, Lexicon, read_lexicon, shipped_lexicon
from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.spans import mentions_of
from ddie_spacy.pipeline.stored import StoredAsFiles
from ddie_spacy.schema import MENTION_LABELS, MENTIONS_KEY, Drug
from ddie_spacy.text.words import name_key

if TYPE_CHECKING:
    from ddie_spacy.lexicon.pubchem import PubChem

# In a label map: such an entity is a mention only if the lexicon knows it.
IF_KNOWN = "lexicon"


def check_label_map(label_map: Mapping[str, str]) -> None:
    for label in sorted({*label_map.values()} - {*MENTION_LABELS, IF_KNOWN}):
        raise DdieError(
            f"The label map gives {label!r}: use {', '.join(MENTION_LABELS)} or {IF_KNOWN}."
        )


class MoleculeLookup(StoredAsFiles):
    def __init__(
        self, name: str, *, label_map: Mapping[str, str] | None, pubchem: "PubChem | None"
    ) -> None:
        check_label_map(label_map or {})
        self.name = name
        self.label_map = label_map
        self.pubchem = pubchem

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon of en_ddie, unless another was loaded or named in `initialize`."""
        return shipped_lexicon()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: str | None = None,
    ) -> None:
        if lexicon:
            self.lexicon = read_lexicon(lexicon)

    def files(self) -> dict[str, bytes]:
        return {LEXICON: self.lexicon.data}

    def load(self, files: dict[str, bytes]) -> None:
        self.lexicon = Lexicon(files[LEXICON])

    def find(self, name: str) -> Drug | None:
        if drug := self.lexicon.find(name):
            return drug
        drug = self.pubchem.lookup(name).drug if self.pubchem else None
        # A new name for a drug that the lexicon has must give that same drug.
        return drug and (self.lexicon.find(drug.name) or drug)

    def _choose(self, doc: Doc, label_map: Mapping[str, str]) -> Iterator[Span]:
        for entity in doc.ents:
            label = label_map.get(entity.label_)
            if label == IF_KNOWN:
                key = name_key(entity.text)
                # Many brands are ordinary words in lower case: "icon", "today".
                is_brand = key in self.lexicon.brands and not entity.text.islower()
                label = "DRUG" if key in self.lexicon.names else "BRAND" if is_brand else None
            if label:
                yield Span(doc, entity.start, entity.end, label)

    def __call__(self, doc: Doc) -> Doc:
        if self.label_map is not None:
            doc.spans[MENTIONS_KEY] = list(self._choose(doc, self.label_map))
        records.clear(doc, records.DRUG)
        for mention in mentions_of(doc):
            # A class has no structure, and its abbreviation may be a compound's: "TCA".
            if mention.label_ != "GROUP" and (drug := self.find(mention.text)):
                records.write(doc, records.DRUG, mention.start_char, mention.text, astuple(drug))
        return doc
