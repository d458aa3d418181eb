"""Our components after another pipeline's NER. `.ci/run` also runs this under spaCy 3.7.5."""

import os

import pytest
import spacy

from ddie_spacy.errors import DdieError
from ddie_spacy.extend import add_components

TEXT = "Methotrexate (MTX) caused nausea. Probenecid reduced the renal clearance of methotrexate."
EXPECTED = [("Probenecid", "methotrexate", "mechanism")]


def with_ner(nlp, drug_label, other_label):
    drugs, others = ["methotrexate", "probenecid"], ["nausea", "clearance", "icon"]
    labels = dict.fromkeys(drugs, drug_label) | dict.fromkeys(others, other_label)
    patterns = [{"label": label, "pattern": [{"LOWER": word}]} for word, label in labels.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


@pytest.mark.parametrize("labels", [("CHEMICAL", "DISEASE"), ("ENTITY", "ENTITY")])
def test_only_the_drugs_are_paired(triples, labels):
    doc = add_components(with_ner(spacy.blank("en"), *labels))(f"{TEXT} The icon was red.")
    assert triples(doc) == EXPECTED
    assert [span.label_ for span in doc.spans["ddi_mentions"]] == ["DRUG"] * 3
    assert (len(doc.ents), {span.label_ for span in doc.ents}) == (6, {*labels})
    assert doc.ents[0]._.drug.drugbank_id == "DB00563"


def test_other_labels_need_a_map(triples):
    host = with_ner(spacy.blank("en"), "MEDICINE", "SIGN")
    with pytest.raises(DdieError, match="MEDICINE, SIGN"):
        add_components(host)
    with pytest.raises(DdieError, match="gives 'drug'"):
        add_components(host, {"MEDICINE": "drug"})
    assert triples(add_components(host, {"MEDICINE": "DRUG"})(TEXT)) == EXPECTED
    with pytest.raises(DdieError, match="only once"):
        add_components(host, {"MEDICINE": "DRUG"})


def test_the_whole_pipeline(nlp, triples):
    assert triples(nlp(TEXT)) == EXPECTED


def test_with_scispacy_saved_loaded_and_in_workers(triples, tmp_path):
    if not os.environ.get("EN_DDIE_SCISPACY"):
        pytest.importorskip("scispacy", reason="the scispacy extra is not installed")
    import scispacy.abbreviation  # noqa: F401
    from scispacy.custom_tokenizer import combined_rule_tokenizer

    host = spacy.blank("en")
    host.tokenizer = combined_rule_tokenizer(host)
    with_ner(host, "CHEMICAL", "DISEASE")
    host.add_pipe("abbreviation_detector", config={"make_serializable": True})
    add_components(host).to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert len(loaded.make_doc("a fluconazole-warfarin trial")) == 3
    for doc in (host(TEXT), *loaded.pipe([TEXT] * 2, n_process=2)):
        assert triples(doc) == EXPECTED
        assert [own["short_text"] for own in doc._.abbreviations] == ["MTX"]
