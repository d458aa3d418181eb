"""Run grids of training runs, resuming where they stopped, and write tables and plots."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ddie_spacy.cli.model import add_gpu_option, use_gpu
from ddie_spacy.errors import DdieError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("grids", type=Path, help="a grid file, such as experiments/papers.yml")
    add("output", type=Path, help="the folder of results")
    add("--only", nargs="+", default=[], metavar="GRID", help="run these grids alone")
    add("--workers", type=int, default=1, help="runs at a time (default: 1)")
    add("--report", action="store_true", help="train nothing: report the runs that have finished")
    add_gpu_option(parser)


def run(options: Namespace) -> int:
    from ddie_spacy.experiments.grids import read_grids
    from ddie_spacy.experiments.report import check_measures, write_report
    from ddie_spacy.experiments.runner import result_path, run_missing

    if options.workers < 1:
        raise DdieError(f"--workers is {options.workers}: use 1 or more.")
    runs = read_grids(options.grids, options.only)
    check_measures(runs)
    use_gpu(options)
    failures, wanted = 0, [] if options.report else runs
    for own, error in run_missing(wanted, options.output, options.workers, options.gpu_id):
        split = f"seed {own.seed}" if own.fold is None else f"fold {own.fold}, seed {own.seed}"
        name = f"{own.grid}: {own.variant}, {split}"
        failures += error is not None
        print(f"error: {name}: {error}" if error else name, file=sys.stderr, flush=True)
    write_report(runs, options.output)
    done = sum(result_path(options.output, own).exists() for own in runs)
    print(f"{done} of {len(runs)} results are in {options.output / 'report.md'}.")
    return int(failures > 0)
