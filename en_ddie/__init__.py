"""The trained pipeline, as `spacy.load("en_ddie")` finds it."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

import ddie_spacy.factories  # noqa: F401


def load(**overrides: Any) -> Language:
    return load_model_from_path(Path(__file__).parent, **overrides)
