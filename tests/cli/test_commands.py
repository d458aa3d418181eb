import gzip
import io
import json
import subprocess
import sys

import pytest
import spacy

TEXT = "Clarithromycin raised the plasma concentration of simvastatin."
LINE = json.dumps({"id": "one", "text": TEXT}) + "\n"


@pytest.fixture(autouse=True)
def one_line(tmp_path):
    (tmp_path / "in.jsonl").write_text(LINE)


def parse(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_extract_from_several_files(ddie, tmp_path):
    notes = "Nothing of note was seen on this day.\n\n" * 3000 + TEXT
    (tmp_path / "notes.txt").write_text(notes)
    assert ddie("extract", "in.jsonl", "notes.txt", "-o", "out.jsonl.gz") == (0, "", [])
    first, second = parse(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))
    assert list(first)[:7] == ["doc_id", "section", "sentence", "drug1", "drug2", "label", "score"]
    assert (first["doc_id"], first["label"], first["drug2_drugbank_id"]) == (
        "one",
        "mechanism",
        "DB00641",
    )
    assert (second["doc_id"], second["sentence"]) == ("notes.txt", TEXT)
    assert notes[second["drug2_start"] : second["drug2_end"]] == "simvastatin"


@pytest.mark.parametrize("content", [TEXT.encode(), gzip.compress(LINE.encode(), mtime=0)])
def test_standard_input(ddie, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    status, output, _ = ddie("extract")
    assert (status, [row["drug1"] for row in parse(output)]) == (0, ["Clarithromycin"])


def test_rows_come_before_the_input_ends():
    command = [sys.executable, "-m", "ddie_spacy", "extract", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(LINE.encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["doc_id"] == "one"
        process.stdin.close()
    assert process.returncode == 0


def test_a_terminal_gets_a_table_in_which_text_stays_text(ddie, monkeypatch, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "\x1b]0;[red]x", "text": TEXT}))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    _, output, _ = ddie("extract", "in.jsonl")
    assert all(word in output for word in ("drug1", "mechanism", "[red]x"))
    assert "\x1b]" not in output
    assert "{" not in output


def test_the_vocabulary_does_not_grow_with_the_input(ddie, tmp_path, monkeypatch):
    nlp = spacy.load("en_ddie")
    monkeypatch.setattr("spacy.load", lambda *_, **__: nlp)
    monkeypatch.setattr("ddie_spacy.batch.zones._ITEMS", 3)
    lines = [json.dumps({"text": f"Trial {number}77 ended. {TEXT}"}) for number in range(10)]
    lines.append(json.dumps({"text": "Avoid NSAIDs with Coumadin."}))
    (tmp_path / "in.jsonl").write_text("\n".join(lines + lines))
    rows = parse(ddie("extract", "in.jsonl")[1])
    assert [row["drug2_type"] for row in rows] == (["DRUG"] * 10 + ["BRAND"]) * 2
    assert [f"{number}77" in nlp.vocab.strings for number in range(10)] == [True] * 3 + [False] * 7


def test_threshold(ddie):
    assert ddie("extract", "in.jsonl", "--threshold", "1") == (0, "", [])


def test_read(ddie):
    assert parse(ddie("read", "in.jsonl")[1]) == [
        {
            "doc_id": "one",
            "section": None,
            "text": TEXT,
            "offset": 0,
            "file": "in.jsonl",
            "record": 1,
        }
    ]


def test_a_broken_line_fails_the_run_but_the_rest_is_written(ddie, tmp_path):
    (tmp_path / "in.jsonl").write_text(f"{LINE}{{oops\n{LINE}")
    status, _, [error] = ddie("extract", "in.jsonl", "-o", "out.jsonl")
    assert (status, len(parse((tmp_path / "out.jsonl").read_text()))) == (1, 2)
    assert error.startswith("error: in.jsonl:2: broken JSON line")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("extract absent.txt -o out.jsonl", "absent.txt does not exist: check"),
        ("extract . -o out.jsonl", "both input and output"),
        ("extract in.jsonl -o .", "is a folder"),
        ("read in.jsonl -o out.csv", "name it *.jsonl"),
        ("summarize in.jsonl -o out.jsonl", "give what `ddie extract` wrote"),
        ("summarize in.jsonl -o out.xml", "only `ddie extract` writes BioC"),
        ("extract in.jsonl -o out.jsonl --names absent.csv", "absent.csv does not exist"),
        ("extract in.jsonl -o in.jsonl", "both input and output"),
        ("extract in.jsonl -o out.xls", "*.xlsx"),
        ("extract in.jsonl -o absent/out.jsonl", "create the folder"),
        ("extract in.jsonl -o out.jsonl --text-field body", "no field 'body'"),
        ("extract in.jsonl -o out.jsonl --encoding nope", "Unknown encoding"),
        ("extract in.jsonl -o out.jsonl --threshold 7", "from 0 to 1"),
        ("extract in.jsonl -o out.jsonl --model absent", "No pipeline was found"),
        ("extract in.jsonl -o out.jsonl --model untrained", "ddi_relations is untrained"),
        ("evaluate absent.zip", "absent.zip is missing: run"),
        ("evaluate out.zip", "wrong checksum"),
        ("convert . corpus", "DDICorpus-2013.zip is missing"),
        ("export absent absent out", "holds no pipeline"),
    ],
)
def test_errors_take_one_line_and_spare_the_output(ddie, tmp_path, arguments, message):
    for name in ("out.jsonl", "out.zip"):
        (tmp_path / name).write_text("earlier")
    untrained = spacy.blank("en")
    for name in ("ddi_blinder", "ddi_relations"):
        untrained.add_pipe(name)
    untrained.to_disk(tmp_path / "untrained")
    status, output, [error] = ddie(*arguments.split())
    assert (status, output, (tmp_path / "out.jsonl").read_text()) == (1, "", "earlier")
    assert message in error
    assert "\n" not in error
    assert not list(tmp_path.glob(".*"))


def test_evaluate(ddie, tmp_path):
    def row(source, classes):
        mentions = [[0, 14, "drug"], [50, 61, "drug"]]
        return json.dumps(
            {"text": TEXT, "source": source, "mentions": mentions, "pairs": [[0, 1, classes]]}
        )

    rows = [row("DrugBank", [0, 1, 0, 0, 0]), row("MedLine", [0, 0, 1, 0, 0])]
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    status, output, _ = ddie("evaluate", "pairs.jsonl", "-o", "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (status, scores["raw_text"]["f"], scores["mentions"]["f"]) == pytest.approx((0, 0.5, 1))
    assert ["DrugBank", "100.0", "100.0", "100.0"] in [line.split() for line in output.splitlines()]
