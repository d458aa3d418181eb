"""Scores a whole pipeline on labelled sentences."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ddie_spacy.errors import DdieError
from ddie_spacy.pipeline.gold import give_mentions, write_gold
from ddie_spacy.pipeline.scoring import score_mentions, score_relations
from ddie_spacy.pipeline.spans import entity_pipes
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.ddi_corpus import read_split
from ddie_spacy.training.docbins import read_sentences
from ddie_spacy.training.labelled import read_labelled

Sentences = Sequence[LabelledSentence]


def read_test_sets(path: Path) -> tuple[Sentences, Sentences]:
    """The sentences with labelled pairs and, from the corpus zip, those of the DrugNER task."""
    if path.suffix == ".spacy":
        return read_sentences(path), []
    if path.is_dir() or path.name.endswith((".jsonl", ".jsonl.gz", ".xml")):
        return list(read_labelled([path])), []
    return read_split(path, "test"), read_split(path, "test-ner")


def annotate(nlp: Language, sentences: Sentences, *, gold_mentions: bool) -> Iterator[Example]:
    """With gold mentions each sentence is given whole. Without, the pipeline gets only text."""
    docs = (nlp.make_doc(sentence.text) for sentence in sentences)
    if gold_mentions:
        docs = (give_mentions(doc, own) for doc, own in zip(docs, sentences, strict=True))
    predicted = nlp.pipe(docs, disable=entity_pipes(nlp) if gold_mentions else [])
    for doc, sentence in zip(predicted, sentences, strict=True):
        yield Example(doc, write_gold(nlp.make_doc(sentence.text), sentence))


def evaluate(
    nlp: Language, sentences: Sentences, drugner: Sentences = (), *, raw_text: bool = True
) -> dict[str, dict[str, Any]]:
    if raw_text and not entity_pipes(nlp):
        raise DdieError("The pipeline has no tagger to read raw text with: add --gold-only.")
    scores = {"gold_mentions": score_relations(annotate(nlp, sentences, gold_mentions=True))}
    if raw_text:
        examples = list(annotate(nlp, sentences, gold_mentions=False))
        scores |= {"raw_text": score_relations(examples), "mentions": score_mentions(examples)}
        if drugner:
            scores["drugner"] = score_mentions(annotate(nlp, drugner, gold_mentions=False))
    return {
        name: {key.partition("_")[2]: value for key, value in own.items()}
        for name, own in scores.items()
    }
