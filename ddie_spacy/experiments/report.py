"""Tables, plots and loss curves from the finished runs of each grid."""

import csv
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ddie_spacy.errors import DdieError
from ddie_spacy.experiments.grids import Run
from ddie_spacy.experiments.runner import result_path

_MEASURES = {
    "f": "Micro-F1",
    "macro_f": "Macro-F1, five classes",
    "filtered_macro_p": "Macro precision, filtered",
    "positives_macro_p": "Macro precision, positives only",
}
# A variant's results, by fold and seed.
Results = dict[tuple[int | None, int], dict[str, Any]]


def check_measures(runs: Sequence[Run]) -> None:
    for measure in sorted({run.measure for run in runs} - _MEASURES.keys()):
        raise DdieError(f"Unknown measure {measure!r}: use one of {', '.join(_MEASURES)}.")


def write_report(runs: Sequence[Run], folder: Path) -> None:
    """report.md and results.csv, and two figures for each grid."""
    grids: dict[tuple[str, str], dict[str, Results]] = defaultdict(lambda: defaultdict(dict))
    with (folder / "results.csv").open("w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(["grid", "variant", "fold", "seed", *_MEASURES, "seconds"])
        for run in sorted(runs, key=lambda run: run.grid):
            if (path := result_path(folder, run)).exists():
                result = json.loads(path.read_text())
                grids[run.grid, run.measure][run.variant][run.fold, run.seed] = result
                scores = [f"{100 * result['scores'][name]:.2f}" for name in _MEASURES]
                table.writerow([*run[:2], run.fold, run.seed, *scores, round(result["seconds"])])
    sections = []
    for (name, measure), variants in grids.items():
        _plot_scores(variants, measure).savefig(folder / f"{name}.png")
        _plot_losses(variants).savefig(folder / f"{name}-loss.png")
        figures = f"![Scores]({name}.png)\n![Training loss]({name}-loss.png)"
        sections.append(f"## {name}\n\n{_table(variants, measure)}\n\n{figures}\n")
    (folder / "report.md").write_text("\n".join(sections), encoding="utf-8")


def _scores(results: Results, measure: str) -> list[float]:
    return [100 * result["scores"][measure] for result in results.values()]


def _spread(values: list[float], sign: str = "") -> str:
    if not values:
        return ""
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _table(variants: dict[str, Results], measure: str) -> str:
    """Means with standard deviations. A change is from the first variant, split by split."""
    first = next(iter(variants.values()))
    measures = list(dict.fromkeys(["f", measure]))
    head = ["Variant", "Runs", *(_MEASURES[own] for own in measures), "Change in F1", "CPU seconds"]
    rows = [head, ["---"] * len(head)]
    for name, results in variants.items():
        changes = [
            100 * (result["scores"]["f"] - first[split]["scores"]["f"])
            for split, result in results.items()
            if split in first and results is not first
        ]
        scores = [_spread(_scores(results, own)) for own in measures]
        seconds = mean(result["seconds"] for result in results.values())
        rows.append([name, str(len(results)), *scores, _spread(changes, "+"), f"{seconds:.0f}"])
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _plot_scores(variants: dict[str, Results], measure: str) -> Figure:
    measures = list(dict.fromkeys(["f", measure]))
    figure = Figure((4 + 3 * len(measures), 1 + 0.3 * len(variants)), layout="constrained")
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, own in zip(panels, measures, strict=True):
        for row, results in enumerate(variants.values()):
            scores = _scores(results, own)
            axes.plot(scores, [row] * len(scores), ".", color="grey")
            axes.plot(mean(scores), row, "o", color="black")
        axes.set_xlabel(f"{_MEASURES[own]}: runs and mean")
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_yticks(range(len(variants)), list(variants))
    panels[0].invert_yaxis()
    return figure


def _plot_losses(variants: dict[str, Results]) -> Figure:
    figure = Figure((9, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, (name, results) in enumerate(variants.items()):
        steps, losses = np.mean([result["losses"] for result in results.values()], axis=0).T
        axes.plot(steps, losses, label=name, linestyle=("-", "--", ":")[number // 10 % 3])
    axes.set(xlabel="Step", ylabel="Training loss, mean of the runs", yscale="log")
    figure.legend(loc="outside right upper", fontsize="small")
    return figure
