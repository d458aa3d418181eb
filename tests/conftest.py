import os
import string
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.lexicon.table import Entry, Lexicon
from ddie_spacy.schema import Drug

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    """The folder of corpora that may not be committed; see docs/development.md."""
    if not os.environ.get("EN_DDIE_DATA"):
        pytest.skip("EN_DDIE_DATA does not name the folder with the corpus and silver data")
    return Path(os.environ["EN_DDIE_DATA"])


@pytest.fixture(scope="session")
def corpus_zip(data):
    return data / "corpus" / "DDICorpus-2013.zip"


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("en_ddie")


@pytest.fixture(scope="session")
def pieces(nlp):
    return nlp.get_pipe("ddi_ner").word_pieces


@pytest.fixture(scope="session")
def triples():
    return lambda doc: [(r.drug1.text, r.drug2.text, r.label) for r in doc._.ddi_relations]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random BERT that spells most words letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    symbols = string.ascii_lowercase + string.digits
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *symbols, *string.punctuation]
    words += ["drug", "raises", "avoid", "with", "levels", "and", "the", "of", "were", "given"]
    words += [f"##{symbol}" for symbol in symbols]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=4, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="session")
def tiny_lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "lexicon.tsv.gz"
    entries = [
        Entry(Drug("aspirin", "CC(=O)Oc1ccccc1C(=O)O"), ["aspirin"], ["ecotrin"]),
        Entry(Drug("ethanol", "CCO"), ["ethanol"], []),
        Entry(Drug("lithium", "[Li]"), ["lithium"], []),
    ]
    path.write_bytes(Lexicon.from_entries(entries).data)
    return str(path)
