"""The files that extract writes, and their summary."""

import csv
import json

import openpyxl
import pytest
from bioc import biocjson, biocxml, validate
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from ddie_spacy.batch.rows import COLUMNS
from ddie_spacy.writers import delimited, excel

RAISED = "Clarithromycin raised the plasma concentration of {}."
DOCUMENTS = {
    "=1+1": "=" + RAISED.format("simvastatin"),
    "generic": RAISED.format("simvastatin"),
    "brand": RAISED.format("Zocor"),
    "again": "Café\x0c au lait. " + RAISED.format("simvastatin"),
    "advice": "Simvastatin should not be taken with clarithromycin.",
    "salt": "Rifampin decreased the AUC of warfarin sodium.",
    "empty": "",
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, nlp, monkeypatch):
    monkeypatch.setattr("spacy.load", lambda *_, **__: nlp)
    lines = (json.dumps({"id": name, "text": text}) for name, text in DOCUMENTS.items())
    (tmp_path / "in.jsonl").write_text("\n".join(lines))


def rows_of(ddie, *arguments):
    status, output, errors = ddie(*arguments)
    assert (status, errors) == (0, [])
    return [json.loads(line) for line in output.splitlines()]


def test_every_table_has_the_same_rows(ddie, tmp_path):
    rows = rows_of(ddie, "extract", "in.jsonl")
    assert ddie.told[0].startswith(
        "summary: files 1, documents 7, without text 1, failures 0, interactions 6, words per"
    )
    assert [list(row) for row in rows] == [list(COLUMNS)] * 6
    for suffix in ("csv", "xlsx", "parquet"):
        ddie("extract", "in.jsonl", "-o", f"out.{suffix}")
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == rows

    header, *cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    for own, row in zip(cells, rows, strict=True):
        assert {k.value: cell.value for k, cell in zip(header, own, strict=True)} == pytest.approx(
            row
        )
    assert {cell.data_type for own in cells for cell in own} == {"s", "n"}

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        first, second, *_ = csv.DictReader(stream)
    assert (first["doc_id"], first["sentence"][:3]) == ("'=1+1", "'=C")
    assert second == {name: "" if value is None else str(value) for name, value in rows[1].items()}


@given(st.text("='+-@\t a"))
def test_the_guard_against_formulas_can_be_undone(text):
    guarded = delimited._guard(text)
    assert not guarded.lstrip().startswith(tuple("=+-@"))
    assert delimited.unguard(guarded) == text


@pytest.mark.parametrize(("suffix", "library"), [("xml", biocxml), ("json", biocjson)])
def test_bioc_is_valid_and_can_be_read_again(ddie, tmp_path, suffix, library):
    ddie("extract", "in.jsonl", "-o", f"out.bioc.{suffix}")
    collection = library.loads((tmp_path / f"out.bioc.{suffix}").read_text(encoding="utf-8"))
    validate(collection)
    assert [document.id for document in collection.documents] == list(DOCUMENTS)
    [passage] = collection.documents[3].passages
    [relation] = passage.relations
    names = {own.id: own.text for own in passage.annotations}
    assert [names[node.refid] for node in relation.nodes] == ["Clarithromycin", "simvastatin"]
    assert relation.infons["type"] == "mechanism"
    assert len(rows_of(ddie, "extract", f"out.bioc.{suffix}")) == 6


def test_row_ids_are_distinct_and_outlast_moves_and_edits(ddie, tmp_path):
    text = f"{RAISED.format('simvastatin')} " * 2
    (tmp_path / "moved").mkdir()
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "moved" / "a.txt").write_text(
        "A new start.\r\n\r\n" + text.replace(" of", "\r\nof")
    )
    before, after = (
        [row["row_id"] for row in rows_of(ddie, "extract", n)] for n in ("a.txt", "moved")
    )
    assert (before, len(set(before))) == (after, 2)


def test_offsets_lead_into_what_read_gives(ddie, tmp_path):
    cell = RAISED.format("simvastatin")
    table = f'<table><tr><td>a</td><td rowspan="2">{cell}</td></tr><tr><td>b</td></tr></table>'
    label = {"set_id": "s", "warnings": [DOCUMENTS["salt"]], "warnings_table": [table]}
    (tmp_path / "label.json").write_text(json.dumps(label))
    text = "".join(row["text"] for row in rows_of(ddie, "read", "label.json"))
    rows = rows_of(ddie, "extract", "label.json")
    found = [text[row["drug2_start"] : row["drug2_end"]] for row in rows]
    assert found == [row["drug2"] for row in rows]
    assert [row["drug1"] for row in rows] == ["Rifampin", "Clarithromycin"]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv.gz", "xlsx", "parquet"])
def test_summary_folds_brands_salts_and_repeated_sentences(ddie, monkeypatch, suffix):
    monkeypatch.setattr(excel, "MAX_ROWS", 4)
    best = max(rows_of(ddie, "extract", "in.jsonl")[:5], key=lambda row: row["score"])
    ddie("extract", "in.jsonl", "-o", f"out.{suffix}")
    first, second = rows_of(ddie, "summarize", f"out.{suffix}")
    assert list(first.values())[:8] == ["clarithromycin", "simvastatin", 3, 2, 0, 1, 0, 5]
    assert (first["sentence"], first["row_id"]) == (best["sentence"], best["row_id"])
    assert (second["drug2"], second["sentences"]) == ("warfarin", 1)
    assert rows_of(ddie, "summarize", f"out.{suffix}", "--drug", "COUMADIN") == [second]


def test_summary_reports_a_bad_row_and_goes_on(ddie, tmp_path):
    table = "My results\nDoc_ID;Sentence;Drug1;Drug2;Label;Score\n"
    table += "1;A B.;A;B;int;0,9\n\n2;A B.;A;B;odd;1\n"
    (tmp_path / "edited.csv").write_text(table)
    status, output, [error] = ddie("summarize", "edited.csv")
    assert (status, json.loads(output)["score"]) == (1, 0.9)
    assert error.startswith("error: edited.csv:5: the label is 'odd'")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "bioc.xml"])
def test_an_interrupted_run_leaves_the_old_output(ddie, tmp_path, monkeypatch, suffix):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / f"out.{suffix}").write_text("earlier")
    monkeypatch.setattr("ddie_spacy.batch.rows._statement", interrupt)
    assert ddie("extract", "in.jsonl", "-o", f"out.{suffix}")[0] == 130
    assert (tmp_path / f"out.{suffix}").read_text() == "earlier"
    assert not list(tmp_path.glob(".*"))
