"""ddi_molecules: gives each mention its lexicon entry, as `span._.drug`."""

from collections.abc import Callable, Iterable
from dataclasses import astuple
from functools import cached_property
from importlib import resources

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ddie_spacy.lexicon.table import Lexicon, read_lexicon
from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.spans import mentions_of
from ddie_spacy.pipeline.stored import StoredAsFiles

_LEXICON = "lexicon.tsv.gz"


class MoleculeLookup(StoredAsFiles):
    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon of en_ddie, unless another was loaded or named in `initialize`."""
        return read_lexicon(str(resources.files("en_ddie") / "ddi_molecules" / _LEXICON))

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
        return {_LEXICON: self.lexicon.data}

    def load(self, files: dict[str, bytes]) -> None:
        self.lexicon = Lexicon(files[_LEXICON])

    def __call__(self, doc: Doc) -> Doc:
        records.clear(doc, records.DRUG)
        for mention in mentions_of(doc):
            # A class has no structure, and its abbreviation may be a compound's: "TCA".
            if mention.label_ != "GROUP" and (drug := self.lexicon.find(mention.text)):
                records.write(doc, records.DRUG, mention.start_char, mention.text, astuple(drug))
        return doc
