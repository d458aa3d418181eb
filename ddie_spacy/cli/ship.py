"""Replace the shipped pipeline and weights with exported ones (for maintainers)."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ddie_spacy.errors import DdieError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pipeline", type=Path, help="the folder that export wrote")
    parser.add_argument("weights", type=Path, help="the folder that export's --weights wrote")
    parser.add_argument("--root", type=Path, default=Path(), help="the checkout to change")


def run(options: Namespace) -> None:
    package = options.root / "en_ddie"
    if not (package / "__init__.py").is_file():
        raise DdieError(f"{package} is not the en_ddie package: run this in a checkout.")
    for needed in (options.pipeline / "meta.json", options.weights / "ddi_relations"):
        if not needed.exists():
            raise DdieError(f"{needed} is missing: run `python -m spacy project run export`.")
    if options.pipeline.samefile(package):
        raise DdieError(f"{package} is the shipped pipeline itself: name an exported one.")
    for component in package.glob("ddi_*"):
        shutil.rmtree(component)
    shutil.copytree(options.pipeline, package, dirs_exist_ok=True)
    shutil.copytree(options.weights, options.root / "weights", dirs_exist_ok=True)
    print(f"Replaced {package} and {options.root / 'weights'}.")
