"""Users' labelled data, resampling, the papers' measures, and `spacy train` on the GPU config."""

import json
from collections import Counter
from itertools import islice

import pytest
import spacy
from spacy.cli.train import train

from ddie_spacy.errors import DdieError
from ddie_spacy.pipeline.gold import read_gold
from ddie_spacy.pipeline.scoring import score_relations
from ddie_spacy.schema import LabelledPair, LabelledSentence, Mention, certain
from ddie_spacy.training.docbins import read_sentences
from ddie_spacy.training.evaluation import annotate, evaluate
from ddie_spacy.training.folds import fold_of
from ddie_spacy.training.labelled import read_labelled
from ddie_spacy.training.pair_sampling import pairs

ROW = {"text": "a b c a", "entities": [{"start": at, "end": at + 1} for at in (4, 0, 2, 6)]}


@pytest.fixture
def read(tmp_path):
    def read(*rows):
        (tmp_path / "a").write_text(
            "\n".join(r if isinstance(r, str) else json.dumps(r) for r in rows)
        )
        return list(read_labelled([tmp_path / "a"]))

    return read


def related(head, tail, label, **more):
    return ROW | {"relations": [{"head": head, "tail": tail, "label": label}]} | more


def test_roles_and_denials_are_taught_only_by_files_that_show_them(read):
    [plain] = read(related(1, 0, "effect"))
    assert (len(plain.pairs), plain.pairs[1]) == (6, (0, 2, certain("effect"), None, None))
    forward, backward, denial = read(
        related(1, 0, "effect"), related(0, 1, "DDI"), related(1, 0, "NDDI")
    )
    assert [own.pairs[1][3:] for own in (forward, backward, denial)] == [(1, 0), (0, 0), (1, 1)]
    assert (backward.pairs[1].classes[0], denial.pairs[1].label) == (0, "none")


def test_unknown_pairs_are_left_out(read):
    by_name, incomplete = read(
        related(1, 2, "int", level="name"), related(1, 2, "int", incomplete=True)
    )
    assert [own[:2] for own in by_name.pairs] == [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)]
    assert len(incomplete.pairs) == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (related(0, 1, "causes"), "causes is none of"),
        (related(0, 9, "int"), "IndexError"),
        (related(0, -1, "int"), "negative"),
        (related(0, 1, "int", text="a"), "bad mention"),
        (ROW | {"relations": [], "entities": [{"start": 0, "end": 1, "text": "b"}]}, "holds 'a'"),
        (ROW | {"relations": [], "entities": [{"start": 0, "end": 1, "type": "GENE"}]}, "GENE"),
    ],
)
def test_a_bad_row_is_named(read, row, cause):
    with pytest.raises(DdieError, match=f"a:2: .*{cause}"):
        read(related(0, 1, "int"), row)


def test_ddi_xml(read):
    xml = """<document id="d"><sentence text="a b"><entity id="1" charOffset="0-0" type="drug"/>
    <entity id="2" charOffset="2-2" type="group"/><pair e1="1" e2="2" ddi="true" type="advise"/>
    </sentence></document>"""
    [sentence] = read(xml)
    assert (sentence.mentions[1], sentence.pairs[0].label) == (Mention(2, 3, "GROUP"), "advise")
    with pytest.raises(DdieError, match="unknown type advice"):
        read(xml.replace("advise", "advice"))


def test_the_public_corpora_can_be_read(data):
    sentences = list(read_labelled(sorted((data / "labelled").glob("*.jsonl.gz"))))
    assert len(sentences) == 4155 + 546 + 3517 + 2642


def test_pairs_are_resampled_and_the_fold_is_held_out(tiny_corpus):
    nlp = spacy.load("en_ddie", exclude=["ddi_ner"])
    path = tiny_corpus / "train.spacy"
    kept = [own for own in read_sentences(path) if fold_of(own) != 0]
    drawn = islice(pairs(str(path), 50, {"advise": 3}, 0, 0, 0)(nlp), 2000)
    counts = Counter(own.document for example in drawn for _, own in read_gold(example.reference))
    wanted = {
        own.document: own.pairs[0]
        for own in kept
        if own.pairs[0].denied or own.pairs[0].label != "none"
    }
    assert counts.keys() == wanted.keys()
    once = min(counts.values())
    assert all(
        round(counts[name] / once) == 1 + 2 * (own.label == "advise")
        for name, own in wanted.items()
    )


def test_the_papers_measures(nlp):
    def sentence(text, first, second, label):
        mentions = (Mention(text.index(n), text.index(n) + len(n), "DRUG") for n in (first, second))
        return LabelledSentence(text, (*mentions,), (LabelledPair(0, 1, certain(label)),))

    raised = ("Rifampin decreased the AUC of warfarin.", "Rifampin", "warfarin")
    alias = ("It is Coumadin (warfarin).", "Coumadin", "warfarin")
    gold = [(raised, "mechanism"), (raised, "mechanism"), (raised, "none"), (alias, "none")]
    scores = score_relations(annotate(nlp, [sentence(*a, b) for a, b in gold], gold_mentions=True))
    assert scores["ddi_macro_f"] == pytest.approx((0.8 + 2 / 3) / 5)
    assert scores["ddi_filtered_macro_p"] == pytest.approx(2 / 3 / 5)
    assert scores["ddi_positives_macro_p"] == pytest.approx(1 / 4)


def test_the_gpu_config_trains_both_networks_on_a_cpu(
    root, tiny_corpus, tiny_encoder, tiny_lexicon, tmp_path
):
    overrides = {"paths.corpus": str(tiny_corpus), "paths.encoder": tiny_encoder}
    overrides |= {"paths.lexicon": tiny_lexicon, "corpora.train.shares.patterns": 0}
    overrides |= {"corpora.train.swap_names_share": 0, "training.optimizer.learn_rate.peak": 0.003}
    overrides |= {"training.max_steps": 100, "training.optimizer.learn_rate.steps": 100}
    overrides |= {"components.ddi_relations.model.network.width": 32}
    overrides["paths.ner_labels"] = str(root / "configs" / "ner-labels.json")
    overrides["vars.mixed_precision"] = False
    train(root / "configs" / "gpu.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.get_pipe("ner").labels == ("BRAND", "DRUG", "DRUG_N", "GROUP")
    scores = evaluate(nlp, read_sentences(tiny_corpus / "train.spacy"))
    assert min(own["f"] for own in scores.values()) > 0.9
