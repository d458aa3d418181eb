import json
from collections import Counter
from importlib import resources

import numpy as np
import pytest

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import LabelledSentence, Passage, Product
from ddie_spacy.training.distillation import choose_sentences, write_silver
from ddie_spacy.training.overlap import NearCopies
from ddie_spacy.training.silver import SILVER_FILES, read_silver
from ddie_spacy.training.teachers import Teachers

TEST = "The plasma levels of one drug rose sharply when the other was given."
RAISED = "Clarithromycin raised the plasma concentration of simvastatin."


def test_repeats_and_near_copies_of_test_sentences_are_left_out():
    text = f"Too short. {RAISED} {RAISED.upper()} {TEST.replace('given', 'taken')}"
    counts = Counter()
    chosen = choose_sentences([Passage("a", None, text)], NearCopies([TEST]), 1, counts)
    assert [own.text for own in chosen] == [RAISED]
    assert counts == dict.fromkeys(
        ["too short or long", "chosen", "repeated", "near a test sentence"], 1
    )


def test_a_label_gives_its_interactions_first():
    product = Product("X", (), "set", "1")
    sections = {"description": TEST, "drug_interactions": RAISED}
    passages = [Passage("set", *own, product=product) for own in sections.items()]
    assert [own.text for own in choose_sentences(passages, (), 1, Counter())] == [RAISED]


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teachers")
    with pytest.raises(DdieError, match="no mentions-"):
        Teachers(folder)
    for name in ("mentions-0", "pairs-0", "pairs-1"):
        (folder / name).symlink_to(resources.files("en_ddie"))
    return Teachers(folder)


def test_labels_are_the_mean_of_the_teachers(teachers, tmp_path, monkeypatch):
    def silver():
        texts = [RAISED, "It is Coumadin (warfarin).", "No drug is here."]
        write_silver(
            (LabelledSentence(text, (), (), "s", "d") for text in texts), teachers, tmp_path
        )
        return [list(read_silver(tmp_path / name)) for name in SILVER_FILES]

    mentions, (raised, alias), development = silver()
    assert ([len(own.mentions) for own in mentions], development) == ([2, 2, 0], [])
    assert (raised.pairs[0].label, raised.pairs[0][3:], len(alias.pairs)) == (
        "mechanism",
        (None, None),
        1,
    )

    flat = teachers.pipelines["pairs"][1]
    logits = np.array([[0, 0, 0, 0, 0, -9, 9]], np.float32)
    monkeypatch.setattr(type(flat.get_pipe("ddi_relations").model), "predict", _for(flat, logits))
    monkeypatch.setitem(teachers.pipelines, "roles", [flat])
    [pair] = silver()[1][0].pairs
    assert pair.classes == pytest.approx([(p + 0.2) / 2 for p in raised.pairs[0].classes], abs=2e-3)
    assert pair[3:] == (0, 1)


def _for(nlp, logits):
    """A `Model.predict` that gives these logits for this pipeline's classifier alone."""
    model = nlp.get_pipe("ddi_relations").model
    usual = type(model).predict
    return lambda own, windows: (
        logits.repeat(len(windows), 0) if own is model else usual(own, windows)
    )


def test_labels_are_fetched_by_the_index_and_only_once(ddie, serve, tmp_path):
    asked = []

    def answer(path, _):
        asked.append(path)
        index = {"results": {"drug": {"label": {"partitions": [{"file": f"{url}/part-1"}]}}}}
        return {"/index": (200, json.dumps(index).encode()), "/part-1": (200, b"labels")}.get(
            path, (404, b"")
        )

    url = serve(answer)
    status, _, [error] = ddie("fetch-labels", "text", "--index", f"{url}/moved")
    assert (status, "put text in text" in error) == (1, True)
    for _ in range(2):
        assert ddie("fetch-labels", "text", "--index", f"{url}/index")[0] == 0
    assert [own.read_bytes() for own in (tmp_path / "text").iterdir()] == [b"labels"]
    assert asked == ["/moved", "/index", "/part-1"]
