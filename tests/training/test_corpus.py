import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import read_lexicon
from ddie_spacy.readers.xml_records import parse
from ddie_spacy.schema import LabelledPair, LabelledSentence, Mention, certain
from ddie_spacy.training import docbins
from ddie_spacy.training.augment import Names, stretch_list, swap_names
from ddie_spacy.training.convert import find_silver
from ddie_spacy.training.ddi_corpus import parse_document, read_split
from ddie_spacy.training.evaluation import evaluate
from ddie_spacy.training.patterns import generate
from ddie_spacy.training.silver import read_silver

XML = b"""<document id="d">
<sentence id="s" text="Avoid lithium with loop or thiazide diuretics.">
  <entity id="e2" charOffset="27-44" type="group" text="thiazide diuretics"/>
  <entity id="e0" charOffset="6-12" type="drug" text="lithium"/>
  <entity id="e1" charOffset="19-22;36-44" type="group" text="loop diuretics"/>
  <pair e1="e0" e2="e1" ddi="true" type="advise"/>
  <pair e1="e2" e2="e0" ddi="true" type="advise"/>
  <pair e1="e1" e2="e2" ddi="true"/>
</sentence></document>"""
[SENTENCE] = parse_document(parse(XML), source="Test")
LISTED = LabelledSentence(
    "Aa raises bb, cc and dd.",
    tuple(
        Mention(at, at + 2, label)
        for at, label in [(0, "BRAND"), (10, "DRUG"), (14, "GROUP"), (21, "DRUG")]
    ),
    tuple(LabelledPair(0, n, certain("effect")) for n in (1, 2, 3)),
)


@pytest.fixture(scope="module")
def names(tiny_lexicon):
    return Names([SENTENCE, LISTED], read_lexicon(tiny_lexicon))


def test_parsing():
    assert SENTENCE.mentions == (
        Mention(6, 13, "DRUG"),
        Mention(19, 23, "GROUP", ((19, 23), (36, 45))),
        Mention(27, 45, "GROUP"),
    )
    labels = [(*pair[:2], pair.label) for pair in SENTENCE.pairs]
    assert labels == [(0, 1, "advise"), (0, 2, "advise"), (1, 2, "int")]


@pytest.mark.parametrize(
    ("split", "counts"), [("train", (6976, 14765, 27792, 4021)), ("test", (1299, 3040, 5716, 979))]
)
def test_conversion_keeps_every_pair(corpus_zip, nlp, tmp_path, split, counts):
    sentences = read_split(corpus_zip, split)
    docbins.write_sentences(tmp_path / "own.spacy", sentences, nlp)
    assert docbins.read_sentences(tmp_path / "own.spacy") == sentences
    pairs = [pair for sentence in sentences for pair in sentence.pairs]
    mentions = sum(len(sentence.mentions) for sentence in sentences)
    assert (len(sentences), mentions, len(pairs), sum(p.label != "none" for p in pairs)) == counts


def test_a_large_file_packs_sentences_without_loss(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(docbins, "_LARGE", 10)
    docbins.write_sentences(tmp_path / "own.spacy", [SENTENCE, LISTED] * 60, nlp)
    assert docbins.read_sentences(tmp_path / "own.spacy") == [SENTENCE, LISTED] * 60


def test_pairs_never_proposed_are_misses(nlp):
    same = LabelledSentence(
        "Aspirin and aspirin.",
        (Mention(0, 7, "DRUG"), Mention(12, 19, "DRUG")),
        (LabelledPair(0, 1, certain("int")),),
    )
    scores = evaluate(nlp, [SENTENCE, same])
    assert (scores["gold_mentions"]["p"], scores["gold_mentions"]["r"]) == pytest.approx((1, 0.5))
    assert scores["gold_mentions"]["per_type"]["int"]["r"] == 0
    assert scores["raw_text"]["r"] == pytest.approx(
        0.25
    )  # The discontinuous mention is missed too.


@given(st.integers())
def test_augmenting_keeps_offsets_and_pairs(names, seed):
    longer = stretch_list(LISTED, names, random.Random(seed))
    spelt = [longer.text[start:end] for start, end, *_ in longer.mentions]
    assert [(spelt[p.first], spelt[p.second]) for p in longer.pairs] == [
        ("Aa", n) for n in ("bb", "cc", "dd")
    ]
    assert longer.text == f"Aa raises {', '.join(spelt[1:-1])} and dd."
    swapped = swap_names(LISTED, names, random.Random(seed))
    spelt = [swapped.text[start:end] for start, end, *_ in swapped.mentions]
    assert swapped.text == "{} raises {}, {} and {}.".format(*spelt)


def test_patterns_expand_fully(root, names):
    sentences = list(generate(root / "assets" / "patterns.yml", names, 500))
    assert not any(set("{}<>|[]") & set(sentence.text) for sentence in sentences)
    assert len(Counter(pair.label for sentence in sentences for pair in sentence.pairs)) == 5


@pytest.mark.parametrize(
    "row", ['{"text": "a"}', '{"text": "a", "mentions": [[0, 9, "drug"]]}', "{"]
)
def test_a_bad_silver_row_is_placed(tmp_path, row):
    (tmp_path / "pairs.jsonl").write_text(f'{{"text": "a", "mentions": []}}\n{row}\n')
    with pytest.raises(DdieError, match=r"pairs\.jsonl:2: "):
        list(read_silver(tmp_path / "pairs.jsonl"))


def test_part_of_the_silver_data_is_an_error(tmp_path):
    assert find_silver(tmp_path / "absent") is None
    (tmp_path / "pairs.jsonl.gz").touch()
    with pytest.raises(DdieError, match=r"lacks mentions\.jsonl\.gz"):
        find_silver(tmp_path)
