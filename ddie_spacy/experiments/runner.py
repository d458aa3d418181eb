"""Trains and scores the runs of a grid that have no result yet."""

import io
import json
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import srsly
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config, require_gpu

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.experiments.grids import Run
from ddie_spacy.pipeline.scoring import score_relations
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.docbins import read_sentences
from ddie_spacy.training.evaluation import annotate
from ddie_spacy.training.folds import fold_of
from ddie_spacy.writers.atomic import replacing

VERSION = 1


def result_path(folder: Path, run: Run) -> Path:
    return folder / "runs" / f"{run.key}.json"


def run_missing(
    runs: Sequence[Run], folder: Path, workers: int, gpu: int = -1
) -> Iterator[tuple[Run, BaseException | None]]:
    """Yield each run as it ends, with its error if it failed. The others go on."""
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    missing: dict[str, Run] = {}
    for run in runs:
        if not result_path(folder, run).exists():
            missing.setdefault(run.key, run)
    threads = max(1, (os.cpu_count() or 1) // workers)
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (threads, gpu))
    try:
        jobs = {pool.submit(_train_and_score, run, folder, gpu): run for run in missing.values()}
        for job in as_completed(jobs):
            yield jobs[job], job.exception()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(threads: int, gpu: int) -> None:
    import torch

    if gpu >= 0:
        require_gpu(gpu)
    torch.set_num_threads(min(threads, torch.get_num_threads()))


def _held_out(run: Run, corpora: dict[str, Any]) -> list[LabelledSentence]:
    if run.fold is None:
        return read_sentences(Path(corpora["dev"]["path"]))[: run.dev_sentences]
    source = corpora["train"]
    path = Path(source["path"]) if "path" in source else Path(source["folder"]) / "train.spacy"
    return [own for own in read_sentences(path) if own.pairs and fold_of(own) == run.fold]


def _train_and_score(run: Run, folder: Path, gpu: int) -> None:
    """What `spacy train` does, but for saving the model."""
    if result_path(folder, run).exists():  # Another process may share the folder.
        return
    config = Config().from_str(run.config, interpolate=False)
    with tempfile.TemporaryDirectory() as temporary:
        log = Path(temporary) / "log.jsonl"
        config["training"]["logger"] = {
            "@loggers": "spacy.ConsoleLogger.v3",
            "progress_bar": None,
            "console_output": False,
            "output_file": str(log),
        }
        nlp = init_nlp(config, use_gpu=gpu)
        start = time.process_time()
        train(nlp, use_gpu=gpu, stdout=io.StringIO())
        seconds = time.process_time() - start
        logged = [(row["step"], row["losses"]["ddi_relations"]) for row in srsly.read_jsonl(log)]
    sentences = _held_out(run, config.interpolate()["corpora"])
    scores = score_relations(annotate(nlp, sentences, gold_mentions=True))
    before = [-1, *(step for step, _ in logged)]
    result = {
        "version": VERSION,
        "config": run.config,
        "scores": {name.removeprefix("ddi_"): value for name, value in scores.items()},
        "seconds": seconds,
        "losses": [(at, loss / (at - last)) for (at, loss), last in zip(logged, before)],  # noqa: B905
    }
    with replacing(result_path(folder, run)) as draft:
        draft.write_text(json.dumps(result))
