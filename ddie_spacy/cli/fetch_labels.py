"""Download a part of openFDA's drug labels, as text to distil on (a project step)."""

import json
import shutil
from argparse import ArgumentParser, Namespace
from http.client import HTTPException
from pathlib import Path

from ddie_spacy.errors import DdieError
from ddie_spacy.writers.atomic import replacing

_TIMEOUT = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="a folder; if it holds text, nothing is fetched")
    parser.add_argument("--index", default="https://api.fda.gov/download.json", help="%(default)s")


def run(options: Namespace) -> None:
    from urllib.request import urlopen

    folder = options.output
    if folder.is_file() or any(folder.glob("[!.]*")):
        print(f"Using the text in {folder}.")
        return
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "drug-labels.json.zip"
    try:
        # The names of the parts change as their number grows, so they come from the index.
        with urlopen(options.index, timeout=_TIMEOUT) as response:
            url = json.load(response)["results"]["drug"]["label"]["partitions"][0]["file"]
        if not url.startswith(("https://", "http://")):
            raise ValueError(f"the index names {url}")
        with urlopen(url, timeout=_TIMEOUT) as response, replacing(path) as draft:
            with draft.open("wb") as file:
                shutil.copyfileobj(response, file)
            if response.length:
                raise ValueError("the download ended early")
    except (HTTPException, LookupError, OSError, TypeError, ValueError) as error:
        raise DdieError(
            f"Cannot download openFDA's labels ({error!r}): try again, or put text in {folder}."
        ) from error
    print(f"Wrote {path} from {url}.")
