"""What run-time choices cost on the silver development pairs, all with the same weights.

python benchmarks/ablations.py assets/silver/pairs-dev.jsonl.gz training/relations/model-last
"""

import argparse
from pathlib import Path
from typing import Any

import spacy
from spacy.training import Example

from ddie_spacy.lexicon.table import Entry, Lexicon
from ddie_spacy.pipeline.gold import read_gold
from ddie_spacy.pipeline.scoring import score_relations
from ddie_spacy.schema import Drug
from ddie_spacy.training.evaluation import annotate
from ddie_spacy.training.silver import read_silver


def without_structures(lexicon: Lexicon) -> Lexicon:
    """The same names for the same drugs, so that the negative filter is unchanged."""
    entries: dict[str, Entry] = {}
    for key in [*lexicon.names, *lexicon.brands]:
        if drug := lexicon.find(key):
            entries.setdefault(drug.name, Entry(Drug(drug.name), [], [])).names.append(key)
    return Lexicon.from_entries(entries.values())


def report_roles(examples: list[Example]) -> None:
    """Agreement with the teachers on who acts, where both see a mechanism or an effect."""
    total = given = agreed = 0
    for example in examples:
        found = {(r.drug1.start_char, r.drug2.start_char): r for r in example.x._.ddi_relations}
        for _, sentence in read_gold(example.reference):
            for pair in sentence.pairs:
                first, second = (sentence.mentions[index].start for index in pair[:2])
                relation = found.get((first, second))
                if relation and {pair.label, relation.label} <= {"mechanism", "effect"}:
                    total += 1
                    if relation.precipitant is not None:
                        given += 1
                        first_acts = relation.precipitant is relation.drug1
                        agreed += first_acts == ((pair.first_acts or 0) > 0.5)
    print(f"  roles given for {given / total:.1%} of {total} pairs, {agreed / given:.1%} agreeing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("torch_model", help="the pipeline that --model was exported from")
    parser.add_argument("--model", default="en_ddie")
    options = parser.parse_args()
    sentences = list(read_silver(options.pairs))

    def report(name: str, nlp: Any) -> list[Example]:
        examples = list(annotate(nlp, sentences, gold_mentions=True))
        print(f"{name:<36}F1 {100 * score_relations(examples)['ddi_f']:.2f}", flush=True)
        return examples

    report_roles(report("int8 ONNX", spacy.load(options.model)))
    report("float32 torch", spacy.load(options.torch_model))
    unfiltered = {"components.ddi_blinder.negative_filter": False}
    report("int8, no negative filter", spacy.load(options.model, config=unfiltered))
    nlp: Any = spacy.load(options.model)
    lookup = nlp.get_pipe("ddi_molecules")
    lookup.lexicon = without_structures(lookup.lexicon)
    report("int8, every structure hidden", nlp)


if __name__ == "__main__":
    main()
