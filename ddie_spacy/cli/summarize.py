"""Write one row for each pair of drugs in the results of extract."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from ddie_spacy.batch.stored_rows import read_stored
from ddie_spacy.batch.summary import COLUMNS, summarize
from ddie_spacy.cli.run import check_target, inputs, tell
from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import shipped_lexicon
from ddie_spacy.readers.archives import list_files
from ddie_spacy.writers.output import open_rows
from ddie_spacy.writers.terminal import TerminalWriter

_SHOWN = {"drug1": 3, "drug2": 3, "sentences": 0, "documents": 0, "label": 0, "sentence": 8}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="what extract wrote, or folders of it")
    add("-o", "--output", type=Path, help="a .jsonl, .csv, .tsv, .xlsx or .parquet file")
    add("--drug", action="append", default=[], help="keep this drug's pairs; repeat for several")


def run(options: Namespace) -> int:
    files, _ = list_files(inputs(options))
    target = check_target(options, files)
    counts = Counter(rows=0, failures=0, pairs=0)

    def report(fault: object) -> None:
        counts["failures"] += 1
        tell("error", fault)

    def rows() -> Iterator[dict[str, Any]]:
        for row in (row for path in files for row in read_stored(path)):
            if isinstance(row, DdieError):
                report(row)
            else:
                counts["rows"] += 1
                yield row
        if counts["failures"] and not counts["rows"]:
            raise SystemExit(1)  # Nothing was read, so an earlier output stays.

    drugs = options.drug
    if drugs:
        drugs += [drug.name for drug in map(shipped_lexicon().find, drugs) if drug]
    on_terminal = options.output is None and sys.stdout.isatty()
    with (
        nullcontext(TerminalWriter(_SHOWN))
        if on_terminal
        else open_rows(target, COLUMNS, report) as write
    ):
        pairs = summarize(rows(), drugs)
        while batch := list(islice(pairs, 1000)):
            write(batch)
            counts["pairs"] += len(batch)
    tell("summary", ", ".join(f"{name} {count}" for name, count in counts.items()))
    return int(counts["failures"] > 0)
