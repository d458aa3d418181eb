import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.errors import DdieError
from ddie_spacy.text.sentences import sentence_starts

CLEAN = '{"id": 7, "text": "Café one."}\n{"pmid": "8", "section": "s", "text": "Two."}\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", CLEAN),
        ("a.txt", CLEAN.strip()),
        ("a.JSONL", "\ufeff" + CLEAN.replace("\n", "\r\n\r\n")),
        ("a.jsonl", CLEAN.replace("\n", "\n\ufeff")),
        ("a.jsonl.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a", "\n" * 200 + CLEAN),
        ("a.json", json.dumps([json.loads(line) for line in CLEAN.splitlines()], indent=1)),
        ("a.json", "\ufeff" + json.dumps([json.loads(line) for line in CLEAN.splitlines()])),
    ],
)
def test_json_lines_as_people_save_them(texts, name, content):
    assert texts(name, content) == [("7", None, "Café one."), ("8", "s", "Two.")]


@given(st.lists(st.text(), min_size=1, max_size=4), st.booleans())
def test_any_text_comes_back(read, texts, ascii_only):
    lines = [json.dumps({"text": text}, ensure_ascii=ascii_only) for text in texts]
    assert [passage.text for passage in read("a.jsonl", "\n".join(lines))] == texts


def test_a_comment_does_not_turn_json_into_prose(read):
    fault, *passages = read("a", f"// exported today\n{CLEAN}")
    assert ("a:1: broken JSON" in str(fault), len(passages)) == (True, 2)


def test_plain_text(read):
    [passage] = read("a.txt", "\ufeff{1} One.\r\nTwo.")
    assert (passage.doc_id[-5:], passage.text) == ("a.txt", "{1} One.\nTwo.")
    assert read("a.txt", "Café".encode("utf-16"), encoding="utf-16")[0].text == "Café"


def test_several_text_fields(read):
    found = read("a.jsonl", '{"id": 1, "title": "T", "body": null}', text_fields=["title", "body"])
    assert [passage[:3] for passage in found] == [("1", "title", "T"), ("1", "body", "")]


@pytest.mark.parametrize("key", ["results", "documents"])
@pytest.mark.parametrize("first", [False, True])
def test_a_list_beside_the_text_is_no_list_of_records(texts, key, first):
    row = {key: [1], "id": "a", "text": "One."} if first else {"id": "a", "text": "One.", key: [1]}
    assert texts("a.jsonl", (json.dumps(row) + "\n") * 2) == [("a", None, "One.")] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "broken JSON"),
        ("[1]", "not an object"),
        ('{"abstract": "x"}', "--text-field"),
        ('{"text": ["x"]}', "is list"),
        ('{"text": "\\ud83d"}', "surrogate"),
        ("[" * 100_000, "too deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_placed_and_the_rest_is_read(read, line, cause):
    _, fault, last = read("a.jsonl", CLEAN.replace("\n", f"\n{line}\n", 1))
    assert "a.jsonl:2: " in str(fault)
    assert cause in str(fault)
    assert last.text == "Two."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Café".encode("cp1252"), "--encoding"),
        ("a.txt", "Tea".encode("utf-16"), "--encoding"),
        ("a.txt", "Tea".encode("utf-16-le"), "--encoding"),
        ("a.gz", gzip.compress(b"Some text.", mtime=0)[:-6], "damaged gzip"),
        ("a.json", '[{"text": "x', "record 1: broken JSON"),
        ("a.json", '[{"text": ' + "[" * 200, "100 deep"),
        ("a.csv", "id,name", "no column for a title"),
        ("a.txt", "<?xml version='1.0'?><a/>", "root element <a>. Accepted are PubMed XML"),
        ("a", b"%PDF-1.4\n\xe2\xe3", "a PDF. Accepted are"),
        ("a.txt", "@article{key,\n title={T}}", "BibTeX"),
        ("a.xml", "", "is empty"),
        ("a.ris", "Just prose.", "not what its suffix"),
        ("a.txt", b"\x89PNG\r\n", "no format that ddie knows"),
        ("a.txt", "word " * 250_000, "no sentence ends"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_named_with_the_cause(read, name, content, cause):
    [fault] = read(name, content)
    assert isinstance(fault, DdieError)
    with pytest.raises(DdieError, match=rf"{name}.*({cause})"):
        raise fault


@pytest.mark.parametrize("as_json", [False, True])
def test_a_long_text_is_cut_between_its_sentences(read, as_json):
    text = "".join(f"Heading\nDose {n} was given p.o. daily. It\nworked.\n\n" for n in range(4000))
    passages = read("a", json.dumps({"text": text}) if as_json else text)
    assert len(passages) > 2
    assert "".join(passage.text for passage in passages) == text
    starts = [p.offset + start for p in passages for start in (0, *sentence_starts(p.text))]
    assert starts == [0, *sentence_starts(text)]
