"""`spacy project run all` in a copy of the project, with a tiny encoder and a few steps."""

import gzip
import json
import re
import shutil
import subprocess
import sys

import pytest
import spacy

from ddie_spacy.training.convert import _with_silver
from ddie_spacy.training.silver import read_silver


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    """Shared, so that the lexicon is built once."""
    tmp_path = tmp_path_factory.mktemp("project")
    for name in ("configs", "ddie_spacy"):
        shutil.copytree(root / name, tmp_path / name)
    for name in ("project.yml", "assets/patterns.yml", "en_ddie/__init__.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(root / name, tmp_path / name)
    for config in (tmp_path / "configs").glob("*.cfg"):  # Less to score during training.
        config.write_text(re.sub(r"limit = (500|2000)\n", "limit = 20\n", config.read_text()))
    return tmp_path


def run(project, *arguments):
    command = [sys.executable, "-m", "spacy", "project", "run", *map(str, arguments)]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def test_run_all_then_ship(project, corpus_zip, tiny_encoder, nlp):
    output = run(
        *(project, "all", ".", "--vars.corpus", corpus_zip, "--vars.encoder", tiny_encoder),
        *("--vars.tagger_steps", 30, "--vars.relation_steps", 30),
    )
    assert "WITHOUT silver data" in output
    assert json.loads((project / "metrics" / "test.json").read_text())["pairs"] == 5716
    built = spacy.load(project / "training" / "en_ddie")
    assert built.pipe_names == nlp.pipe_names
    lexicons = [own.get_pipe("ddi_molecules").lexicon for own in (built, nlp)]
    assert lexicons[0].names.keys() == lexicons[1].names.keys()
    assert not (project / "en_ddie" / "meta.json").exists()

    run(project, "ship")
    assert spacy.load(project / "en_ddie").pipe_names == nlp.pipe_names
    assert (project / "weights" / "ddi_ner" / "weights.safetensors").is_file()


def test_teachers_of_all_three_kinds_make_silver_data(
    project, data, corpus_zip, tiny_encoder, labelled_rows
):
    (project / "roles.jsonl").write_text("\n".join(map(json.dumps, labelled_rows)))
    settings = {"corpus": corpus_zip, "teacher_encoder": tiny_encoder}
    settings |= {"teacher_steps": 10, "sentences": 200}
    settings |= {"text": data / "samples" / "spl_lipitor-orig.xml", "labelled": "roles.jsonl"}
    options = [own for name, value in settings.items() for own in (f"--vars.{name}", value)]
    # The steps after this one are those of `all`.
    workflows = (project / "project.yml").read_text()
    tail = "convert-silver, train-tagger, train-relations, export, evaluate]"
    assert tail in workflows
    (project / "project.yml").write_text(workflows.replace(tail, "convert-silver]"))
    run(project, "roles", ".", *options)
    output = run(project, "distil", ".", *options)
    assert "Teachers: 1 for mentions, 1 for pairs, 1 for roles" in output
    assert "Training will use the silver data in training/silver" in output
    assert len(list(read_silver(project / "training" / "silver" / "mentions.jsonl.gz"))) == 50


def test_silver_development_sentences_are_never_trained_on(tmp_path):
    def row(text, none):
        pairs = [[0, 1, [none, 1 - none, 0, 0, 0], 0.5, 0]]
        return json.dumps(
            {"text": text, "mentions": [[0, 1, "drug"], [2, 3, "drug"]], "pairs": pairs}
        )

    rows = [row("a b", 0.1), row("c d", 0.9), row("e f", 0.1)]
    for name, own in {"mentions": rows, "pairs": rows, "pairs-dev": rows[2:]}.items():
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(own).encode()))
    files = {name: [s.text for s in own] for name, own in _with_silver([], tmp_path).items()}
    assert files == {
        "train": [],
        "dev-mentions": ["e f"],
        "dev-pairs": ["e f"],
        "silver-mentions": ["a b", "c d"],
        "silver-likely": ["a b"],
        "silver-unlikely": ["c d"],
    }
