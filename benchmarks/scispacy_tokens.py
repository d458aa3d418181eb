"""F1 on the DDI test set under scispaCy's tokenizer, beside ours.

    python benchmarks/scispacy_tokens.py assets/DDICorpus-2013.zip

Gold mentions stand in for a perfect NER: each is widened to whole tokens, and of two that then
overlap the longer stays. A relation counts for the gold mentions that its two entities came from.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from scispacy.custom_tokenizer import combined_rule_tokenizer
from spacy.scorer import PRFScore
from spacy.util import filter_spans

from ddie_spacy.extend import add_components
from ddie_spacy.pipeline.spans import covering_span, set_sentence_starts
from ddie_spacy.pipeline.tokenizer import create_tokenizer
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.ddi_corpus import read_split


def score(tokenizer: Any, sentences: Sequence[LabelledSentence]) -> float:
    host = spacy.blank("en")
    host.tokenizer = tokenizer(host)
    add_components(host)
    total = PRFScore()
    for text, mentions, pairs, *_ in sentences:
        if not pairs:
            continue
        doc = host.make_doc(text)
        set_sentence_starts(doc, [0])
        spans = [covering_span(doc, start, end, "CHEMICAL") for start, end, *_ in mentions]
        doc.set_ents(filter_spans(spans))
        origin = {(own.start, own.end): n for n, own in reversed(list(enumerate(spans)))}
        found = {
            (
                *(origin[own.start, own.end] for own in (relation.drug1, relation.drug2)),
                relation.label,
            )
            for relation in host(doc)._.ddi_relations
        }
        total.score_set(found, {(*own[:2], own.label) for own in pairs if own.label != "none"})
    return 100 * total.fscore


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    sentences = read_split(parser.parse_args().corpus, "test")
    print(f"spaCy {spacy.about.__version__}")
    for name, tokenizer in (("scispaCy's", combined_rule_tokenizer), ("ours", create_tokenizer)):
        print(f"{name:<12}F1 {score(tokenizer, sentences):.1f}")


if __name__ == "__main__":
    main()
