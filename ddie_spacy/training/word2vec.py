"""Word2vec vectors for BiGGT, learnt from blinded sentences."""

from collections.abc import Iterable
from pathlib import Path

from gensim.models import Word2Vec

from ddie_spacy.schema import LabelledSentence
from ddie_spacy.text.cleaning import simple_words


def blinded_words(sentence: LabelledSentence) -> list[str]:
    words, done = [], 0
    for start, end, *_ in sentence.mentions:
        words += [*simple_words(sentence.text[done:start]), "drug"]
        done = max(done, end)
    return words + simple_words(sentence.text[done:])


def train_vectors(sentences: Iterable[list[str]], width: int, output: Path) -> int:
    """Write skip-gram vectors as text and count them. One thread, so that a rerun is the same."""
    model = Word2Vec(sentences, vector_size=width, sg=1, min_count=3, sample=1e-4, workers=1)
    model.wv.save_word2vec_format(str(output))
    return len(model.wv)
