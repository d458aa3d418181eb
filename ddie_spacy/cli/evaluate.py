"""Score a pipeline with the official micro-F1, on gold mentions and on raw text."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ddie_spacy.cli.model import add_model_options, load_model

_TITLES = {
    "gold_mentions": "Interactions, gold mentions",
    "raw_text": "Interactions, raw text",
    "mentions": "Mentions, raw text",
    "drugner": "Mentions, DrugNER test set",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=Path("assets/DDICorpus-2013.zip"),
        help="the corpus zip (default: %(default)s), a converted .spacy file, or labelled data",
    )
    parser.add_argument("-o", "--output", type=Path, help="also write the scores here, as JSON")
    parser.add_argument("--gold-only", action="store_true", help="skip the scores on raw text")
    add_model_options(parser)


def _print(title: str, scores: dict[str, Any]) -> None:
    print(f"\n{title:<32}{'P':>7}{'R':>7}{'F1':>7}")
    parts = scores["per_type"] | (scores["per_source"] if len(scores["per_source"]) > 1 else {})
    for name, own in {"micro": scores, **parts}.items():
        print(f"  {name:<30}" + "".join(f"{100 * own[measure]:7.1f}" for measure in "prf"))
    if "macro_f" in scores:
        print(f"  {'macro, five classes (IMSE)':<44}{100 * scores['macro_f']:7.1f}")
        print(f"  {'macro, filtered pairs (BiGGT)':<30}{100 * scores['filtered_macro_p']:7.1f}")


def run(options: Namespace) -> None:
    from ddie_spacy.training.evaluation import evaluate, read_test_sets

    sentences, drugner = read_test_sets(options.data)
    scores = evaluate(load_model(options), sentences, drugner, raw_text=not options.gold_only)
    counts = {"sentences": len(sentences), "pairs": sum(len(s.pairs) for s in sentences)}
    print("{sentences:,} sentences, {pairs:,} pairs".format(**counts))
    for name, own in scores.items():
        _print(_TITLES[name], own)
    if options.output:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        options.output.write_text(json.dumps(counts | scores, indent=2) + "\n")
