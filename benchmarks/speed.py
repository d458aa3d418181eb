"""Relations on the DDI test set with gold mentions, against BERT-base reading each pair.

    python benchmarks/speed.py assets/DDICorpus-2013.zip

Both may use every core. BERT has random fp32 weights and batches sorted by length. en_ddie's
time includes tokenising, molecule lookup, cold caches and reading the results.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.util import minibatch
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel

from ddie_spacy.features.pairs import blind
from ddie_spacy.pipeline.gold import give_mentions
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.text.pieces import WordPieces
from ddie_spacy.training.ddi_corpus import read_split


def time_ours(model: str, sentences: Sequence[LabelledSentence]) -> float:
    nlp = spacy.load(model, exclude=["ddi_ner"])
    start = time.perf_counter()
    docs = (give_mentions(nlp.make_doc(sentence.text), sentence) for sentence in sentences)
    found = sum(len(doc._.ddi_relations) for doc in nlp.pipe(docs))
    seconds = time.perf_counter() - start
    print(f"{model}: {seconds:7.2f} s, {found} interactions")
    return seconds


def time_bert(pieces: WordPieces, sentences: Sequence[LabelledSentence], every: int) -> float:
    """BERT reads the same blinded word pieces as we do, the shortest input that it could have."""
    inputs = []
    for sentence in sentences:
        blinded, _ = blind(sentence.text, [mention[:2] for mention in sentence.mentions], pieces)
        inputs += [torch.tensor([pieces.first, *blinded, pieces.last])] * len(sentence.pairs)
    batches = list(minibatch(sorted(inputs, key=len), 16))
    timed = batches[every // 2 :: every]
    bert = BertModel(BertConfig()).eval()
    with torch.inference_mode():
        bert(inputs[0][None])
        start = time.perf_counter()
        for batch in timed:
            padded = pad_sequence(batch, batch_first=True)
            bert(padded, attention_mask=padded > 0)
    seconds = time.perf_counter() - start
    seconds *= sum(map(len, inputs)) / sum(len(ids) for batch in timed for ids in batch)
    basis = f", scaled up from one batch in {every}" if every > 1 else ""
    threads = torch.get_num_threads()
    print(f"BERT-base: {seconds:7.2f} s on {threads} threads, {len(inputs)} pairs{basis}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", nargs="+", default=["en_ddie"])
    parser.add_argument("--every", type=int, default=1, help="time only every nth BERT batch")
    options = parser.parse_args()
    sentences = read_split(options.corpus, "test")
    ours = {model: time_ours(model, sentences) for model in options.model}
    classifier: Any = spacy.load("en_ddie").get_pipe("ddi_relations")
    bert = time_bert(classifier.word_pieces, sentences, options.every)
    for model, seconds in ours.items():
        print(f"ratio for {model}: {bert / seconds:.1f}")


if __name__ == "__main__":
    main()
