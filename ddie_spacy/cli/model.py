"""The options that choose a pipeline, and loading it."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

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


def load_model(options: Namespace) -> "Language":
    import spacy
    from thinc.api import ConfigValidationError

    import ddie_spacy.factories  # noqa: F401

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
