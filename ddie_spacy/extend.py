"""Adds our components to another pipeline, and a user's names to ours."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.own_names import read_own_names
from ddie_spacy.pipeline.molecules import IF_KNOWN, MoleculeLookup, check_label_map
from ddie_spacy.pipeline.spans import entity_pipes
from ddie_spacy.pipeline.tagger import DrugTagger
from ddie_spacy.schema import MENTION_LABELS

# The labels of scispaCy's models, and our own.
LABEL_MAP = {"CHEMICAL": "DRUG", "SIMPLE_CHEMICAL": "DRUG", "CHEBI": IF_KNOWN, "ENTITY": IF_KNOWN}
LABEL_MAP |= {label: label for label in MENTION_LABELS}

_COMPONENTS = ("ddi_molecules", "ddi_blinder", "ddi_relations")


def add_components(
    nlp: Language, label_map: Mapping[str, str] | None = None, *, model: str | Path = "en_ddie"
) -> Language:
    """Append the pretrained lookup, blinder and classifier to a pipeline that finds entities.

    `label_map` says which of its entities are drugs; the others stay in `doc.ents`, unpaired.
    """
    label_map = dict(LABEL_MAP if label_map is None else label_map)
    check_label_map(label_map)
    for name in sorted({*_COMPONENTS} & {*nlp.component_names}):
        raise DdieError(f"The pipeline has {name} already: add the components only once.")
    labels = [{*getattr(nlp.get_pipe(name), "labels", ())} for name in entity_pipes(nlp)]
    if labels and all(labels) and label_map.keys().isdisjoint(known := set().union(*labels)):
        raise DdieError(
            f"None of the pipeline's labels ({', '.join(sorted(known))}) is in the label map: "
            'say which are drugs, as in label_map={"MEDICATION": "DRUG"}.'
        )
    source = spacy.load(model, exclude=["ddi_ner"])
    for name in _COMPONENTS:
        settings = {k: v for k, v in source.get_pipe_config(name).items() if k != "factory"}
        if name == "ddi_molecules":
            settings["label_map"] = label_map
        pipe: Any = nlp.add_pipe(name, config=settings)
        trained: Any = source.get_pipe(name)
        if hasattr(trained, "files"):
            pipe.load(trained.files())
    return nlp


def add_names(nlp: Language, path: str | Path) -> Language:
    """Add a CSV file's drugs to the lexicon and to the tagger's hints. `to_disk` keeps them."""
    pipes = [pipe for _, pipe in nlp.components]
    lookup = next((pipe for pipe in pipes if isinstance(pipe, MoleculeLookup)), None)
    if lookup is None:
        raise DdieError("The pipeline has no ddi_molecules to hold names: add that component.")
    entries = read_own_names(Path(path), lookup.lexicon)
    lookup.lexicon = lookup.lexicon.extended(entries)
    for pipe in pipes:
        if isinstance(pipe, DrugTagger):
            pipe.add_hints(name for entry in entries for name in entry.names)
    return nlp
