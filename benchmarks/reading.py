"""Reading's share of extraction's time, and peak memory as a PubMed file grows.

    python benchmarks/reading.py FILE... [--pubmed FILE.xml.gz]

Both times leave out start-up. The large files repeat the records of --pubmed.
"""

import argparse
import gzip
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import spacy

from ddie_spacy.readers import Reader

# Linux's VmHWM is the peak since this program began; ru_maxrss would count the parent's too.
_PEAK = """import atexit, re, sys
from ddie_spacy.cli.main import main
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
main(sys.argv[1:])"""


def time_files(files: list[Path]) -> None:
    nlp = spacy.load("en_ddie")
    for path in files:
        start = time.perf_counter()
        passages = list(Reader(path, on_note=len))
        reading = time.perf_counter() - start
        found = sum(len(nlp(passage.text)._.ddi_relations) for passage in passages)
        whole = time.perf_counter() - start
        print(f"{path.name:<38}{reading / whole:6.1%} of {whole:5.2f} s, {found} interactions")


def measure_memory(pubmed: Path) -> None:
    pattern = rb"<MedlineCitation[ >].*?</MedlineCitation>"
    records = re.findall(pattern, gzip.decompress(pubmed.read_bytes()), re.DOTALL)
    for count in (30_000, 300_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "pubmed.xml"
            with path.open("wb") as file:
                file.write(b"<PubmedArticleSet>")
                for record in islice(cycle(records), count):
                    file.write(b"<PubmedArticle>%s</PubmedArticle>\n" % record)
                file.write(b"</PubmedArticleSet>")
            command = [sys.executable, "-c", _PEAK, "read", str(path), "-o", f"{folder}/out.jsonl"]
            start = time.perf_counter()
            peak = int(subprocess.check_output(command)) // 1024
            print(f"{count:>7,} records: {peak} MB, {time.perf_counter() - start:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--pubmed", type=Path)
    options = parser.parse_args()
    if options.files:
        time_files(options.files)
    if options.pubmed:
        measure_memory(options.pubmed)


if __name__ == "__main__":
    main()
