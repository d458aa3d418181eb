"""The weights that ship, on inputs that trip tools of this kind."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from ddie_spacy.training.evaluation import evaluate
from ddie_spacy.training.silver import read_silver

CASES = [
    json.loads(line)
    for name in ("cases.jsonl", "more-cases.jsonl")
    for line in (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_case(nlp, triples, case):
    doc = nlp(case["text"])
    found, expected = triples(doc), case["interactions"]
    assert [row[:2] for row in found] == [tuple(row[:2]) for row in expected]
    assert [row[2] for row in found] == [e[2] or f[2] for e, f in zip(expected, found, strict=True)]
    if "mentions" in case:
        assert [mention.text for mention in doc.ents] == case["mentions"]


@pytest.mark.parametrize("ending", [", ", " or ", ", and "])
def test_a_list_of_120_drugs_gives_120_pairs(nlp, triples, ending):
    lexicon = nlp.get_pipe("ddi_molecules").lexicon
    stems = ("olol", "pril", "azole", "mycin", "statin", "azepam", "tinib", "navir", "dipine")
    stems += ("profen", "caine", "oxacin")
    drugs = {lexicon.find(name) for name in lexicon.names if name.endswith(stems)}
    names = sorted(d.name for d in drugs if d.pubchem_cid and d.drugbank_id and d.name.isalpha())
    names = names[:120]
    doc = nlp(f"Warfarin should not be given with {', '.join(names[:-1])}{ending}{names[-1]}.")
    assert len(names) == 120
    assert triples(doc) == [("Warfarin", name, "advise") for name in names]


def test_roles_and_denials(nlp):
    doc = nlp(
        "The clearance of theophylline was reduced by cimetidine. "
        "Ranitidine did not affect the pharmacokinetics of diazepam. "
        "Sildenafil should not be used with nitroglycerin."
    )
    mechanism, advice = doc._.ddi_relations
    assert (mechanism.precipitant.text, mechanism.object.text) == ("cimetidine", "theophylline")
    assert (advice.precipitant, advice.object) == (None, None)
    assert [(d.drug1.text, d.drug2.text) for d in doc._.ddi_denials] == [("Ranitidine", "diazepam")]


def test_threshold_at_load_takes_effect(nlp):
    text = "Aspirin and ibuprofen were compared. Rifampin lowered the AUC of digoxin."
    eager = spacy.load("en_ddie", config={"components.ddi_relations.threshold": 0.0})
    assert [len(own(text)._.ddi_relations) for own in (nlp, eager)] == [1, 2]


def test_the_entry_point_stays_light():
    """Every `Language()` imports it. So it does spacy-transformers', which is not light."""
    script = """
import sys, ddie_spacy.factories
print(*{"gensim", "lxml", "onnxruntime", "rdkit", "transformers", "tokenizers"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == []


def test_loads_in_a_fresh_process(tmp_path):
    script = """
import sys, spacy
spacy.blank("en")
assert "ddie_spacy.factories" in sys.modules
assert not {"onnxruntime", "rdkit"} & set(sys.modules)
print(len(spacy.load("en_ddie")("Rifampin lowered the AUC of digoxin.")._.ddi_relations))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"1", b"")


def test_agrees_with_the_teachers(nlp, data):
    sentences = list(read_silver(data / "silver" / "pairs-dev.jsonl.gz"))
    assert evaluate(nlp, sentences, raw_text=False)["gold_mentions"]["f"] >= 0.835
