"""Both networks with a tiny random encoder: overfit, save, reload, export and compare."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.util import fix_random_seed, load_config, load_model_from_config
from thinc.api import Adam

from ddie_spacy.errors import DdieError
from ddie_spacy.network.export import export_network
from ddie_spacy.schema import LabelledPair, LabelledSentence, Mention, certain
from ddie_spacy.training.docbins import make_example
from ddie_spacy.training.export import export_pipeline

NETWORK = "components.ddi_relations.model.network"


def labelled(template, first, second, label, *extras):
    text = template.format(first, second)
    mentions = [Mention(text.index(n), text.index(n) + len(n), "DRUG") for n in (first, second)]
    return LabelledSentence(text, tuple(mentions), (LabelledPair(0, 1, certain(label), *extras),))


SENTENCES = [
    labelled("{} raises the levels of {}.", "aspirin", "lithium", "mechanism", 1.0, 0.0),
    labelled("avoid {} with {}", "ethanol", "aspirin", "advise"),
    labelled("{} and {} were given.", "lithium", "zq", "none", None, 1.0),
]
LONG = labelled("{} " + "and the levels of " * 60 + "{}", "aspirin", "ethanol", "none")


@pytest.fixture(scope="module")
def build(root, tiny_encoder, tiny_vectors, tiny_lexicon):
    def build(name, **overrides):
        encoder = tiny_vectors if name == "biggt" else tiny_encoder
        overrides = {"paths.encoder": encoder, "paths.lexicon": tiny_lexicon} | overrides
        if name.startswith("biggt"):
            overrides.setdefault(f"{NETWORK}.width", 32)
        fix_random_seed(0)
        config = load_config(root / "configs" / f"{name}.cfg", overrides=overrides)
        nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize()
        return nlp

    return build


def overfit(nlp, steps):
    relations = "ddi_relations" in nlp.pipe_names
    examples = [make_example(nlp, sentence, with_mentions=relations) for sentence in SENTENCES]
    optimizer = Adam(0.003)
    for _ in range(steps):
        nlp.update(examples * 2, sgd=optimizer, annotates=nlp.pipe_names[:-1])
    return nlp


def probabilities(nlp, sentences=(*SENTENCES, LONG)):
    docs = [make_example(nlp, sentence, with_mentions=True).predicted for sentence in sentences]
    results = nlp.get_pipe("ddi_relations").predict(list(nlp.pipe(docs)))
    return np.concatenate([scored.probabilities for own in results for scored in own])


@pytest.fixture(scope="module")
def trained(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    overfit(build("tagger"), 80).to_disk(folder / "tagger")
    relations = overfit(build("biggt_imse"), 80)
    relations.to_disk(folder / "relations")
    export_pipeline(folder / "tagger", folder / "relations", folder / "out", folder / "weights")
    return folder, relations


def test_the_exported_pipeline_has_learnt_all_seven_outputs(trained, triples):
    nlp = spacy.load(trained[0] / "out")
    first, second, third = nlp.pipe(sentence.text for sentence in SENTENCES)
    assert triples(first) == [("aspirin", "lithium", "mechanism")]
    assert first._.ddi_relations[0].precipitant.text == "aspirin"
    assert triples(second) == [("ethanol", "aspirin", "advise")]
    assert (triples(third), len(third._.ddi_denials)) == ([], 1)


def test_saving_changes_nothing(trained):
    folder, nlp = trained
    loaded = spacy.load(folder / "relations")
    for copy in (loaded, pickle.loads(pickle.dumps(loaded))):
        np.testing.assert_array_equal(probabilities(copy), probabilities(nlp))


def test_padding_changes_nothing(trained):
    alone = np.concatenate([probabilities(trained[1], [own]) for own in (*SENTENCES, LONG)])
    np.testing.assert_allclose(probabilities(trained[1]), alone, atol=1e-5)


def test_structures_reach_the_output(build):
    nlp = build("biggt_imse")
    known = probabilities(nlp)
    nlp.disable_pipe("ddi_molecules")
    assert np.abs(known - probabilities(nlp)).max() > 1e-3


@pytest.mark.parametrize("start", ["weights/ddi_relations", "relations/ddi_relations"])
def test_a_new_run_starts_from_saved_weights(build, trained, start):
    folder, nlp = trained
    resumed = build("biggt_imse", **{"paths.weights": str(folder / start)})
    np.testing.assert_allclose(probabilities(resumed), probabilities(nlp), atol=5e-3)


def test_weights_of_another_network_are_refused(build, trained):
    with pytest.raises(DdieError, match="do not fit"):
        build("biggt_imse", **{"paths.weights": str(trained[0] / "weights" / "ddi_ner")})


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("biggt_imse", {}),
        ("biggt_imse", {"context.cell": "lstm", "context.heads": 0, "fusion": None}),
        ("biggt_imse", {"context.cell": None, "molecules": {}, "hidden_width": 0}),
        ("biggt", {}),
        ("biggt", {"molecules.graph.method": "mol2vec", "molecules.smiles": None}),
        ("biggt", {"context.cell": "rnn", "context.bidirectional": False, "position_width": 0}),
        ("imse", {}),
        ("imse", {"pooling.entity": None, "molecules": {}}),
    ],
)
def test_any_config_trains_and_its_onnx_equals_torch(build, name, overrides):
    nlp = overfit(build(name, **{f"{NETWORK}.{key}": own for key, own in overrides.items()}), 2)
    expected = probabilities(nlp)
    settings = {k: v for k, v in nlp.get_pipe_config("ddi_relations").items() if k != "model"}
    old = nlp.remove_pipe("ddi_relations")[1]
    nlp.add_pipe(settings.pop("factory"), config=settings).load(
        old.files() | export_network(old.runtime.network, quantize=False)
    )
    np.testing.assert_allclose(probabilities(nlp), expected, atol=1e-4)


def test_torch_does_not_hang_in_worker_processes(trained):
    script = f"""
import spacy, torch
torch.set_num_threads(2)
nlp = spacy.load({str(trained[0] / "tagger")!r})
texts = [{LONG.text!r}] * 4
list(nlp.pipe(texts))
print(len(list(nlp.pipe(texts, n_process=2, batch_size=2))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=300).strip() == b"4"


def test_an_exported_component_refuses_training(trained):
    with pytest.raises(DdieError, match="cannot be trained"):
        overfit(spacy.load(trained[0] / "out"), 1)


@pytest.mark.parametrize("name", ["biggt", "imse"])
def test_each_paper_learns_and_is_saved_exported_and_resumed(build, trained, tmp_path, name):
    nlp = overfit(build(name), 60)
    expected = probabilities(nlp)
    assert expected[:3, :5].argmax(axis=1).tolist() == [1, 3, 0]
    nlp.to_disk(tmp_path / "torch")
    np.testing.assert_array_equal(probabilities(spacy.load(tmp_path / "torch")), expected)
    export_pipeline(trained[0] / "tagger", tmp_path / "torch", tmp_path / "onnx", tmp_path)
    doc = spacy.load(tmp_path / "onnx")(SENTENCES[1].text)
    assert [relation.label for relation in doc._.ddi_relations] == ["advise"]
    resumed = build(name, **{"paths.weights": str(tmp_path / "ddi_relations")})
    np.testing.assert_allclose(probabilities(resumed), expected, atol=2e-2)


def test_outputs_that_no_label_taught_claim_nothing(build):
    table = probabilities(build("imse"))
    assert (table[:, 5] == 0.5).all()
    assert (table[:, 6] < 0.1).all()


def test_position_embeddings_need_one_pair_at_a_time(build):
    nlp = build("biggt", **{"components.ddi_relations.reading": "sentence"})
    mentions = tuple(Mention(at, at + 1, "DRUG") for at in (0, 4, 8))
    with pytest.raises(DdieError, match='reading = "pair"'):
        probabilities(nlp, [LabelledSentence("a x b y c", mentions)])
