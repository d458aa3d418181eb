import dataclasses
import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from ddie_spacy.errors import DdieError
from ddie_spacy.pipeline.spans import exact_spans


def with_entities(nlp, text, *mentions):
    doc = nlp.make_doc(text)
    doc.ents = [Span(doc, index, index + 1, label) for index, label in mentions]
    return doc


def test_order(nlp):
    names = ["ddi_sentences", "ddi_ner", "ddi_molecules", "ddi_blinder", "ddi_relations"]
    assert nlp.pipe_names == names


def test_sentences_alone_and_existing_boundaries_are_kept():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_sentences")
    assert [s.text for s in nlp("Give it p.o. daily. Then stop.").sents][1] == "Then stop."
    words = ["One", ".", "Two", "Three"]
    for starts in ([True, False, False, True], [True, None, False, True]):
        doc = nlp(Doc(nlp.vocab, words=words, sent_starts=starts))
        assert [sentence.start for sentence in doc.sents] == [0, 3]


def test_the_tagger_alone_splits_a_foreign_token(nlp):
    host = spacy.blank("en")
    host.add_pipe("ddi_ner", source=nlp)
    words = ["Avoid", "fluconazole/warfarin", "therapy", "."]
    assert [span.text for span in host(Doc(host.vocab, words)).ents] == ["fluconazole", "warfarin"]
    assert [span.text for span in host("It hurts. Take aspirin.").ents] == ["aspirin"]


def test_an_overlong_word_is_one_token_but_its_mentions_are_found(nlp):
    text = "Avoid aspirin" + "." * 400 + "warfarin"
    assert len(nlp.make_doc(text)) == 2
    assert [span.text for span in nlp(text).ents] == ["aspirin", "warfarin"]


def test_the_tagger_keeps_entities_that_are_there(nlp):
    doc = nlp(with_entities(nlp, "Patients took aspirin and warfarin.", (2, "MINE")))
    assert [(e.text, e.label_) for e in doc.ents] == [("aspirin", "MINE"), ("warfarin", "DRUG")]


def test_molecules_alone_never_look_up_a_group():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_molecules")
    doc = nlp(with_entities(nlp, "Coumadin aspirin zzz", (0, "BRAND"), (1, "GROUP"), (2, "DRUG")))
    assert [span._.drug and span._.drug.name for span in doc.ents] == ["warfarin", None, None]


@pytest.mark.parametrize(("negative_filter", "count"), [(True, 2), (False, 3)])
def test_blinder_alone(negative_filter, count):
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_blinder", config={"negative_filter": negative_filter})
    doc = nlp(with_entities(nlp, "Foo raises bar or foo", (0, "X"), (2, "X"), (4, "X")))
    [blinded] = doc._.ddi_blinded
    assert (blinded.text, len(blinded.pairs)) == ("DRUG1 raises DRUG2 or DRUG1", count)


def test_too_many_mentions_are_refused(nlp):
    with pytest.raises(DdieError, match="501 drug mentions, over the limit of 500"):
        nlp("Avoid " + ", ".join(["aspirin"] * 501))


def test_given_mentions(triples):
    nlp = spacy.load("en_ddie", exclude=["ddi_ner"])
    doc = nlp(with_entities(nlp, "Foo increased the AUC of bar.", (0, "CHEMICAL"), (5, "CHEMICAL")))
    assert triples(doc) == [("Foo", "bar", "mechanism")]
    assert doc._.ddi_relations[0].drug1.label_ == "CHEMICAL"


def test_relations_are_frozen_and_in_text_order(nlp):
    relations = nlp(
        "Rifampin and phenytoin lower the levels of digoxin and warfarin."
    )._.ddi_relations
    places = [(relation.drug1.start, relation.drug2.start) for relation in relations]
    assert places == [(0, 7), (0, 9), (2, 7), (2, 9)]
    with pytest.raises(dataclasses.FrozenInstanceError):
        relations[0].label = "int"


def test_initialising_a_host_keeps_the_weights(nlp, triples):
    host = spacy.blank("en")
    for name in nlp.pipe_names:
        host.add_pipe(name, source=nlp)
    host.initialize()
    assert triples(host("Rifampin lowered the AUC of digoxin.")) == [
        ("Rifampin", "digoxin", "mechanism")
    ]


@pytest.mark.parametrize("name", ["ddi_ner", "ddi_relations"])
def test_an_untrained_component_says_so(name):
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    with pytest.raises(DdieError, match=rf"^The component {name} is untrained: .*source=.*$"):
        nlp("Some text.")


def test_relations_without_a_blinder_say_so(nlp):
    with pytest.raises(DdieError, match="ddi_blinder"):
        nlp("Rifampin lowered the AUC of digoxin.", disable=["ddi_blinder"])


@pytest.mark.parametrize("content", [None, b"cut short"])
def test_a_missing_or_damaged_model_file_is_named(root, tmp_path, content):
    folder = shutil.copytree(root / "en_ddie", tmp_path / "copy")
    path = folder / "ddi_ner" / "network.onnx"
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(DdieError, match=r"ddi_ner.*reinstall"):
        spacy.load(folder)


def test_a_bad_threshold_is_refused():
    with pytest.raises(DdieError, match="from 0 to 1"):
        spacy.blank("en").add_pipe("ddi_relations", config={"threshold": 50.0})


@given(st.data())
def test_exact_spans_keep_the_text_and_sentences(nlp, data):
    doc = nlp.get_pipe("ddi_sentences")(nlp.make_doc("Warfarin/aspirin abc. Next sentence here."))
    text = doc.text
    visible = st.sampled_from([at for at, character in enumerate(text) if character != " "])
    ranges = data.draw(st.lists(st.tuples(visible, visible).map(sorted), max_size=4))
    spans = exact_spans(doc, [(first, last + 1, "X") for first, last in ranges])
    assert [[span.start_char, span.end_char - 1] for span in spans] == ranges
    assert (doc.text, [sentence.start_char for sentence in doc.sents]) == (text, [0, 22])


@given(
    st.lists(st.sampled_from(["Rifampin", " lowers ", "digoxin"]) | st.text(max_size=4)).map(
        "".join
    )
)
def test_any_text_gives_offsets_that_hold(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    for row in (relation.to_dict() for relation in doc._.ddi_relations):
        for name in ("drug1", "drug2", "sentence"):
            assert text[row[f"{name}_start"] : row[f"{name}_end"]] == row[name]
