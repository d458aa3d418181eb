"""Untyped F1 by name pair, with given mentions, on corpora other than the DDI corpus.

    python benchmarks/other_corpora.py indiana_pk_invivo.jsonl.gz tdic_clinical.jsonl.gz

A row has `text`, `entities` (`start`, `end`) and `relations` (`head`, `tail`, `label`). Rows
marked `near_ddi2013` are left out, and those marked `incomplete` count for recall only.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import spacy

from ddie_spacy.pipeline.gold import give_mentions
from ddie_spacy.readers.jsonl import read_objects
from ddie_spacy.schema import LabelledSentence, Mention

DENIALS = {"NDDI", "Negative DDI"}


def name_pair(*names: str) -> frozenset[str]:
    return frozenset(name.strip().lower() for name in names)


def score(nlp: Any, path: Path) -> None:
    counts: dict[str, Counter[str]] = {"interactions": Counter(), "denials": Counter()}
    for _, row in read_objects(path):
        if row["near_ddi2013"]:
            continue
        text = row["text"]
        names = [text[entity["start"] : entity["end"]] for entity in row["entities"]]
        mentions = sorted({Mention(e["start"], e["end"], "DRUG") for e in row["entities"]})
        doc = nlp(give_mentions(nlp.make_doc(text), LabelledSentence(text, (*mentions,))))
        for kind, results in (
            ("interactions", doc._.ddi_relations),
            ("denials", doc._.ddi_denials),
        ):
            found = {name_pair(result.drug1.text, result.drug2.text) for result in results}
            gold = {
                name_pair(names[relation["head"]], names[relation["tail"]])
                for relation in row["relations"]
                if (relation["label"] in DENIALS) == (kind == "denials")
            }
            counts[kind].update(gold=len(gold), recalled=len(found & gold))
            if not row["incomplete"]:
                counts[kind].update(found=len(found), right=len(found & gold))
    for kind, own in counts.items():
        precision = 100 * own["right"] / max(own["found"], 1)
        recall = 100 * own["recalled"] / max(own["gold"], 1)
        f1 = 2 * precision * recall / (precision + recall or 1)
        print(f"{path.name} {kind}: P {precision:.1f} R {recall:.1f} F1 {f1:.1f} of {own['gold']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="en_ddie")
    options = parser.parse_args()
    nlp = spacy.load(options.model, exclude=["ddi_ner"])
    for path in options.files:
        score(nlp, path)


if __name__ == "__main__":
    main()
