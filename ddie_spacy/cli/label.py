"""Label any text with the mean of the teachers, as silver data (a project step)."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import islice
from pathlib import Path

from ddie_spacy.cli.model import add_gpu_option, use_gpu
from ddie_spacy.cli.run import Run, add_file_options
from ddie_spacy.errors import DdieError


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser, "the folder for the three silver files")
    add = parser.add_argument
    add("--teachers", type=Path, required=True, help="holds mentions-*, pairs-* and any roles-*")
    add("--corpus", type=Path, default="assets/DDICorpus-2013.zip", help="for its test sentences")
    add("--sentences", type=int, default=130_000, help="stop after so many (default: 130000)")
    add("--per-label", type=int, default=50, help="the most from one drug label (default: 50)")
    add_gpu_option(parser)


def run(options: Namespace) -> int:
    from ddie_spacy.training.ddi_corpus import TEST_SPLITS, read_split
    from ddie_spacy.training.distillation import choose_sentences, write_silver
    from ddie_spacy.training.overlap import NearCopies
    from ddie_spacy.training.teachers import Teachers

    job = Run(options)
    if job.target is None or min(options.sentences, options.per_label) < 1:
        raise DdieError("Give -o a folder, and --sentences and --per-label numbers above 0.")
    tests = (own.text for split in TEST_SPLITS for own in read_split(options.corpus, split))
    near_copies = NearCopies(tests)
    use_gpu(options)
    teachers = Teachers(options.teachers)
    print(
        "Teachers:", ", ".join(f"{len(own)} for {kind}" for kind, own in teachers.pipelines.items())
    )
    counts: Counter[str] = Counter()
    sentences = choose_sentences(job.passages(), near_copies, options.per_label, counts)
    rows = write_silver(islice(sentences, options.sentences), teachers, job.target)
    print("Sentences:", ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))
    for name, count in rows.items():
        print(f"{job.target / name}: {count:,} rows")
    return job.finish()
