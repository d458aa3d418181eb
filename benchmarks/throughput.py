"""Words per second on raw text through each interface, against spaCy's default `ner` alone.

    python benchmarks/throughput.py abstracts.jsonl.gz

The peer has untrained weights. The command's figure includes starting Python and loading.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy

from ddie_spacy.readers import Reader
from ddie_spacy.schema import MENTION_LABELS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="en_ddie")
    options = parser.parse_args()
    texts = [passage.text for passage in Reader(options.file)]
    words = sum(len(text.split()) for text in texts)

    def rate(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return words / (time.perf_counter() - start)

    command = [sys.executable, "-m", "ddie_spacy", "extract", options.file, "-o", os.devnull]
    rates = {
        "ddie extract": rate(lambda: subprocess.check_call([*command, "--model", options.model]))
    }
    nlp = spacy.load(options.model)
    rates["nlp.pipe"] = rate(lambda: deque(nlp.pipe(texts), 0))
    nlp = spacy.load(options.model)
    rates["nlp(text)"] = rate(lambda: deque(map(nlp, texts), 0))

    peer = spacy.blank("en")
    ner: Any = peer.add_pipe("ner")
    for label in MENTION_LABELS:
        ner.add_label(label)
    peer.initialize()
    rates["spaCy ner"] = rate(lambda: deque(peer.pipe(texts, batch_size=64), 0))

    print(f"{len(texts):,} texts, {words:,} words")
    for name, own in rates.items():
        print(f"{name:<14}{own:>9,.0f} words/s {own / rates['spaCy ner']:6.2f}x")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    unit = 2**20 if sys.platform == "darwin" else 2**10
    print(f"ddie extract's peak memory: {peak / unit:.0f} MB")


if __name__ == "__main__":
    main()
