"""The options that choose a pipeline, and loading it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ddie_spacy.errors import DdieError

if TYPE_CHECKING:
    from spacy.language import Language


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="en_ddie", help="a pipeline's package or folder (default: en_ddie)"
    )
    parser.add_argument(
        "--threshold", type=float, help="the lowest score to report (default: the model's, 0.5)"
    )
    add_gpu_option(parser)


def add_gpu_option(parser: ArgumentParser) -> None:
    parser.add_argument("--gpu-id", type=int, default=-1, help="the GPU for torch pipelines")


def use_gpu(options: Namespace) -> None:
    from thinc.api import require_gpu

    if options.gpu_id >= 0:
        try:
            require_gpu(options.gpu_id)
        except ValueError as error:
            raise DdieError(f"{error}: mend that, or leave out --gpu-id.") from error


def add_lookup_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--names", type=Path, metavar="CSV", help="your own drug names and structures")
    add("--pubchem", action="store_true", help="send names that the lexicon lacks to PubChem")
    add("--pubchem-cache", type=Path, metavar="FOLDER", help="default: ~/.cache/en_ddie/pubchem")


def extend_lookup(nlp: "Language", options: Namespace, report: Callable[[str], None]) -> None:
    from ddie_spacy.extend import add_names
    from ddie_spacy.lexicon.pubchem import PubChem

    if options.names:
        add_names(nlp, options.names)
    lookup: Any = dict(nlp.pipeline).get("ddi_molecules")
    if options.pubchem:
        if lookup is None:
            raise DdieError(f"{options.model} has no ddi_molecules: leave out --pubchem.")
        lookup.pubchem = PubChem(options.pubchem_cache)
    if lookup and lookup.pubchem:
        lookup.pubchem.on_failure = report


def load_model(options: Namespace) -> "Language":
    import spacy
    from thinc.api import ConfigValidationError

    import ddie_spacy.factories  # noqa: F401

    use_gpu(options)
    settings = {"components.ddi_relations.threshold": options.threshold}
    try:
        nlp = spacy.load(options.model, config=settings if options.threshold is not None else {})
    except OSError as error:
        raise DdieError(
            f"No pipeline was found at {options.model}: give --model an installed package, "
            "or a folder that holds config.cfg and meta.json."
        ) from error
    except ConfigValidationError as error:
        raise DdieError(
            f"The config of {options.model} is invalid, or has no ddi_relations for --threshold: "
            "use a pipeline made by `python -m spacy project run export`."
        ) from error
    for needed in sorted({"ddi_blinder", "ddi_relations"} - {*nlp.pipe_names}):
        raise DdieError(
            f"The pipeline {options.model} has no {needed}: "
            "use one made by `python -m spacy project run export`."
        )
    nlp("")  # An untrained component objects here, before any output is touched.
    return nlp
