import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import Reader


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_zip_of_zips_with_pictures_and_a_bad_member(read):
    inner = zipped({"a.txt": "One.", "a.jpg": b"\xff\xd8\xff"})
    files = {
        "x/in.zip": inner,
        "b.pdf": "%PDF-1",
        "c.gz": gzip.compress(b"Two."),
        "__MACOSX/c": "?",
    }
    one, fault, two = read("all.zip", zipped(files))
    assert (one.text, one.file[-22:], two.text) == ("One.", "all.zip/x/in.zip/a.txt", "Two.")
    assert "all.zip/b.pdf is a PDF" in str(fault)
    counts = read.reader.counts
    assert (counts.files, counts.skipped_files, counts.failures) == (2, 2, 1)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gzip.compress(b"A cat. " * 6_000_000), "250 times"),
        (lambda: zipped({"a.txt": "A cat. " * 6_000_000}), "250 times"),
        (lambda: zipped({"a": zipped({"b": zipped({"c": zipped({"d": "Deep."})})})}), "3 archives"),
        (lambda: zipped({"a.txt": "One."})[:-10], "damaged"),
        (lambda: zipped({"[Content_Types].xml": "<a/>"}), "office document"),
        (lambda: zipped({}), "no documents"),
    ],
    ids=range(6),
)
def test_a_refusal_comes_before_any_text(texts, make, cause):
    [fault] = texts("a", make())
    assert cause in fault


def test_what_precedes_the_cut_in_a_gzip_file_is_read(texts):
    lines = "".join(f'{{"text": "{n}"}}\n' for n in range(3000))
    *passages, fault = texts("a.gz", gzip.compress(lines.encode())[:-500])
    assert (len(passages) > 2000, "damaged gzip" in fault) == (True, True)


def test_folders_are_read_in_order_and_once(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("b/two.txt", "one.txt", ".hidden", "one.txt.md5"):
        (tmp_path / name).write_text(name)
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    reader = Reader(str(tmp_path))
    assert [own.text for own in reader] == ["one.txt", "b/two.txt"]
    assert reader.counts.skipped_files == 2


def test_a_fault_raises_unless_it_is_handled(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "One."}\n{oops\n')
    with pytest.raises(DdieError, match=r"a\.jsonl:2"):
        list(Reader([tmp_path / "a.jsonl"]))


SEEDS = [
    b"<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>T"
    b"</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    b'{"results": [\n{"set_id": "s", "a_table": ["<table><tr><td>x</td></tr></table>"]}]}',
    b'{"id": 1, "passages": [{"infons": {"type": "t"}, "sentences": [{"text": "One."}]}]}',
    b"TY  - JOUR\nTI  - One\nER  - \n",
    b'PMID,Title,Abstract\n1,"One, two",Three\n',
]
SEEDS += [gzip.compress(SEEDS[0], mtime=0), zipped({zipfile.ZipInfo("a"): SEEDS[3]})]


@settings(max_examples=400)
@given(st.sampled_from(SEEDS), st.integers(0, 180), st.integers(0, 9), st.binary(max_size=2))
def test_damage_is_reported_and_never_crashes(read, seed, start, lost, added):
    items = read("a", seed[:start] + added + seed[start + lost :])
    assert items or read.notes


SAMPLES = {
    "biored_test.bioc.json": 100,
    "biored_test.bioc.xml": 100,
    "cdr_sample.pubtator": 50,
    "dailymed_download.zip": 1,
    "embase.ris": 10,
    "medline16n0902.xml.gz": 604,
    "openfda_warfarin.json": 1,
    "pmc_pone.0046493.nxml": 1,
    "psychInfo_ovid.ris": 10,
    "pubmed_book.xml": 1,
    "pubmed_export.nbib": 50,
    "scopus.csv": 10,
    "spl_lipitor-orig.xml": 1,
}


@pytest.mark.parametrize(("name", "count"), SAMPLES.items())
def test_real_files_give_each_document_an_identifier_and_text(data, name, count):
    ids = {own.doc_id for own in Reader(data / "samples" / name) if own.text}
    assert (len(ids), any(name in own for own in ids)) == (count, False)


def test_the_ddi_corpus_as_a_zip(corpus_zip):
    assert sum(bool(own.text.strip()) for own in Reader(corpus_zip)) > 8000
