"""Joins the two trained pipelines in the one that users load."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.errors import DdieError
from ddie_spacy.network.export import export_network
from ddie_spacy.network.torch_runtime import WEIGHTS, TorchRuntime


def _load(path: Path, name: str) -> Language:
    if not (path / "config.cfg").is_file():
        raise DdieError(f"{path} holds no pipeline: run the project's training steps first.")
    nlp = spacy.load(path)
    pipe: Any = nlp.get_pipe(name) if name in nlp.pipe_names else None
    if pipe is None or not isinstance(pipe.runtime, TorchRuntime) or not pipe.files():
        raise DdieError(f"{path} has no {name} trained in torch: give what `spacy train` wrote.")
    return nlp


def export_pipeline(tagger: Path, relations: Path, output: Path, weights: Path | None) -> None:
    if (output / "__init__.py").exists():
        raise DdieError(f"{output} is a Python package: export elsewhere, then run `ddie ship`.")
    trained = {"ddi_ner": _load(tagger, "ddi_ner")}
    names = ("ddi_molecules", "ddi_blinder", "ddi_relations")
    trained |= dict.fromkeys(names, _load(relations, "ddi_relations"))

    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "ddie.Tokenizer.v1"}}})
    nlp.batch_size = 64
    nlp.add_pipe("ddi_sentences")
    for name, source in trained.items():
        settings = source.get_pipe_config(name)
        kept = {key: value for key, value in settings.items() if key not in ("factory", "model")}
        old: Any = source.get_pipe(name)
        new: Any = nlp.add_pipe(name, config=kept)
        if "model" in settings:
            new.load(old.files() | export_network(old.runtime.network))
            if weights:
                (weights / name).mkdir(parents=True, exist_ok=True)
                (weights / name / WEIGHTS).write_bytes(old.runtime.trainable_weights())
        elif name == "ddi_molecules":
            new.load(old.files())
    nlp.meta.update(
        name="ddie",
        version=version("en-ddie"),
        description="Finds drug-drug interactions in biomedical text. Not a clinical tool.",
        license="CC BY-NC 4.0",
        spacy_version=">=3.7.5,<3.9.0",
        sources=[{"name": "DDI corpus (Herrero-Zazo et al., 2013)", "license": "CC BY-NC 4.0"}],
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
