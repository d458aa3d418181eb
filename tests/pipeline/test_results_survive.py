import itertools
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

TEXTS = [
    "In adults, rifampin lowered the AUC of valproic acid. Avoid sildenafil with nitroglycerin.",
    "Nothing is here.",
    "",
    "Ketoconazole increased the plasma levels of midazolam and triazolam.",
    "Ranitidine did not affect the pharmacokinetics of diazepam.",
]


def rows(doc):
    return [result.to_dict() for result in (*doc._.ddi_relations, *doc._.ddi_denials)]


def summary(doc):
    keys = ("drug1", "drug2", "score", "sentence", "drug1_name", "drug2_type")
    return sorted([row[key] for key in keys] for row in rows(doc))


@pytest.fixture(scope="module")
def expected(nlp):
    results = [rows(nlp(text)) for text in TEXTS]
    assert [len(own) for own in results] == [2, 0, 0, 2, 1]
    return results


def through_docbin(doc):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(Vocab()))


@pytest.mark.parametrize(
    "copy",
    [
        through_docbin,
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
    ],
)
def test_copying(nlp, expected, copy):
    assert [rows(copy(nlp(text))) for text in TEXTS] == expected


def test_batch_and_order(nlp, expected):
    for size in (1, 2, 100):
        docs = nlp.pipe(TEXTS[::-1] * 4, batch_size=size)
        assert [rows(doc) for doc in docs] == expected[::-1] * 4


def test_threads(nlp, expected):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: rows(nlp(text)), TEXTS * 8)) == expected * 8


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(tmp_path, expected, method):
    script = tmp_path / "script.py"
    script.write_text(f"""
import json, multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load("en_ddie")
    nlp({TEXTS[0]!r})
    docs = nlp.pipe({TEXTS!r}, n_process=2, batch_size=2)
    print(json.dumps([[r.to_dict() for r in (*d._.ddi_relations, *d._.ddi_denials)] for d in docs]))
""")
    assert json.loads(subprocess.check_output([sys.executable, script], timeout=300)) == expected


def test_a_second_run(nlp, expected):
    assert [rows(nlp(nlp(text))) for text in TEXTS] == expected


def test_a_second_run_forgets_removed_mentions(nlp):
    doc = nlp(TEXTS[0])
    doc.ents = []
    assert rows(nlp(doc, disable=["ddi_ner"])) == []


def test_from_docs(nlp):
    docs = list(nlp.pipe(TEXTS))
    assert summary(Doc.from_docs(docs)) == sorted(row for doc in docs for row in summary(doc))


def test_reordering_sentences_of_one_length_neither_invents_nor_loses(nlp):
    doc = nlp(
        "Rifampin lowered the AUC of digoxin. Rifampin lowered the AUC of codeine. "
        "Rifampin was given ahead of digoxin. Ibuprofen raised the AUC of lithium. "
    )
    parts = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert [len(part._.ddi_relations) for part in parts] == [1, 1, 0, 1]
    for order in itertools.permutations(parts):
        assert summary(Doc.from_docs(order)) == summary(doc)


def test_retokenising(nlp, expected):
    doc = nlp(TEXTS[0])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc.ents[1])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["lower", "ed"], [(doc[3], 0), (doc[3], 0)])
    assert rows(doc) == expected[0]


def test_merging_a_mention_into_a_longer_token_keeps_the_relation(nlp, triples):
    doc = nlp(TEXTS[0])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    assert triples(doc)[0] == ("adults, rifampin", "valproic acid", "mechanism")


def test_the_pipeline_survives_disk_bytes_and_pickle(nlp, expected, tmp_path):
    nlp.to_disk(tmp_path)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), rebuilt, pickle.loads(pickle.dumps(nlp))):
        assert [rows(copy(text)) for text in TEXTS] == expected


def test_docs_stored_in_record_format_1_open(root):
    docs = DocBin().from_disk(root / "tests" / "pipeline" / "records-v1.docbin").get_docs(Vocab())
    [doc] = docs
    [relation], [denial] = doc._.ddi_relations, doc._.ddi_denials
    assert (relation.precipitant.text, relation.label) == ("Rifampin", "mechanism")
    assert relation.object._.drug.name == "digoxin"
    assert (denial.drug1.text, denial.drug2.text) == ("Ranitidine", "diazepam")
    assert doc._.ddi_blinded[0].text == "DRUG1 lowered the AUC of DRUG2."
