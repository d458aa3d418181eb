import csv
import shutil

import pytest
import srsly
from spacy.util import load_config_from_str, load_model_from_config

from ddie_spacy.errors import DdieError
from ddie_spacy.experiments.grids import read_grids


@pytest.fixture
def write(root, tmp_path, tiny_corpus, tiny_lexicon, tiny_vectors):
    def write(**changes):
        paths = {
            "train": str(tiny_corpus / "train.spacy"),
            "dev": str(tiny_corpus / "dev-pairs.spacy"),
        }
        paths |= {"lexicon": tiny_lexicon, "encoder": tiny_vectors}
        settings = {f"paths.{name}": path for name, path in paths.items()}
        settings |= {"network.width": 16, "training.batcher.size": 8}
        grid = {"config": str(root / "configs" / "biggt.cfg"), "steps": 4, "settings": settings}
        grid |= {"folds": [0, 1], "variants": {"Whole": {}, "Bare": {"network.molecules": {}}}}
        grids = {"parts": grid | changes, "same": grid | {"variants": {"Whole": {}}}}
        srsly.write_yaml(tmp_path / "grids.yml", {"grids": grids})
        return tmp_path / "grids.yml"

    return write


def test_a_grid_is_run_reported_and_resumed(ddie, write, tmp_path):
    broken = {"Whole": {}, "Bare": {"network.molecules": {}}, "Odd": {"network.context.cell": "x"}}
    status, output, lines = ddie("experiment", write(variants=broken), "out")
    assert (status, "6 of 8 results" in output) == (1, True)
    assert sum(line.startswith("error: parts: Odd, fold") for line in lines) == 2
    results = sorted((tmp_path / "out" / "runs").iterdir())
    assert len(results) == 4
    assert (tmp_path / "out" / "parts-loss.png").read_bytes().startswith(b"\x89PNG")
    assert "| Bare | 2 | " in (tmp_path / "out" / "report.md").read_text(encoding="utf-8")

    lost = srsly.read_json(results[0])
    results[0].unlink()
    status, _, lines = ddie("experiment", write(), "out")
    assert (status, len(lines), srsly.read_json(results[0])["losses"]) == (0, 1, lost["losses"])
    with (tmp_path / "out" / "results.csv").open() as stream:
        assert [row["fold"] for row in csv.DictReader(stream)] == list("001101")


def test_a_run_is_new_when_its_data_changes(write, tiny_vectors, tmp_path):
    own = shutil.copy(tiny_vectors, tmp_path)
    grids = write(variants={"Whole": {"paths.encoder": own}})
    before = read_grids(grids, ["parts"])[0].key
    with open(own, "a") as stream:
        stream.write("\nnew" + " 1" * 8)
    assert read_grids(grids, ["parts"])[0].key != before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"variants": {"A": {"network.dept": 1}}}, "no setting network.dept"),
        ({"folds": [5]}, "no fold 5"),
        ({"fold": [1]}, "unknown key 'fold'"),
        ({"variants": None}, "grid parts"),
    ],
)
def test_a_mistake_in_a_grid_is_named(write, changes, message):
    with pytest.raises(DdieError, match=message):
        read_grids(write(**changes), [])


def test_every_variant_of_the_papers_is_a_valid_config(root, monkeypatch):
    monkeypatch.chdir(root)
    runs = {
        run.key: run
        for run in read_grids(root / "experiments" / "papers.yml", [])
        if not run.fold and not run.seed
    }
    assert len(runs) > 40
    for run in runs.values():
        assert (
            "ddi_relations"
            in load_model_from_config(load_config_from_str(run.config), auto_fill=True).pipe_names
        )
