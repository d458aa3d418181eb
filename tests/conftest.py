import json
import os
import shutil
import string
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
import spacy
from hypothesis import settings

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.cli.main import main
from ddie_spacy.lexicon.table import Entry, Lexicon
from ddie_spacy.schema import Drug

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Two test processes share the cores. Tests of threads ask for theirs explicitly.
os.environ.setdefault("OMP_NUM_THREADS", "1")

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


@pytest.fixture
def ddie(tmp_path, monkeypatch, capsys):
    """Runs a command in a scratch folder, and gives its status, output and error lines.

    The lines of the closing summary and of notes are left in `ddie.told`.
    """
    monkeypatch.chdir(tmp_path)

    def ddie(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        output, errors = capsys.readouterr()
        status, lines = stop.value.code, errors.splitlines()
        ddie.told = [line for line in lines if line.startswith(("summary: ", "note: "))]
        if isinstance(status, str):
            return 1, output, [status]
        return status, output, [line for line in lines if line not in ddie.told]

    return ddie


@pytest.fixture
def serve():
    """Starts a server on loopback. `answer(path, body)` gives a status and bytes."""
    servers = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, content = answer(self.path, body.decode())
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory):
    """Random word vectors in GloVe's format."""
    words = "drug raises avoid with levels and of given dg".split()
    table = np.random.default_rng(0).normal(size=(len(words), 8))
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, table, strict=True))
    path.write_text("\n".join(lines))
    return str(path)


@pytest.fixture(scope="session")
def labelled_rows():
    """Forty one-sentence documents in the format of docs/own-data.md."""

    def row(number):
        names = [("aspirin", "lithium"), ("ethanol", "aspirin")][number // 4 % 2]
        template, label, head = [
            ("{} raises the levels of {}.", "mechanism", 0),
            ("avoid {} with {}.", "advise", 1),
            ("{} and {} were given.", "denied", 0),
            ("the levels of {} and of {}.", None, 0),
        ][number % 4]
        text = template.format(*names)
        entities = [{"start": text.index(n), "end": text.index(n) + len(n)} for n in names]
        relations = [{"head": head, "tail": 1 - head, "label": label}] if label else []
        return {"doc": f"d{number}", "text": text, "entities": entities, "relations": relations}

    return [row(number) for number in range(40)]


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory, root, labelled_rows, tiny_lexicon):
    """What `ddie convert --labelled` makes of those."""
    folder = tmp_path_factory.mktemp("own")
    shutil.copy(tiny_lexicon, folder)
    shutil.copy(root / "assets" / "patterns.yml", folder)
    (folder / "own.jsonl").write_text("\n".join(map(json.dumps, labelled_rows)))
    with pytest.raises(SystemExit, match="0"):
        main(["convert", f"{folder}", f"{folder}/corpus", "--labelled", f"{folder}/own.jsonl"])
    return folder / "corpus"
