"""Users' labelled data: DDI XML, or JSON Lines of entities and relations, or of silver rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.archives import list_files
from ddie_spacy.readers.jsonl import read_objects
from ddie_spacy.readers.source import open_source
from ddie_spacy.readers.xml_records import read_records
from ddie_spacy.schema import (
    MENTION_LABELS,
    RELATION_LABELS,
    LabelledPair,
    LabelledSentence,
    Mention,
    certain,
)
from ddie_spacy.training.ddi_corpus import parse_document, read_split
from ddie_spacy.training.silver import ROW_FAULTS, check_sentence, silver_sentence

# Our own names, then those of NLM-180, TAC 2018, and the Indiana and translational corpora.
_TYPES = {label.lower(): label for label in MENTION_LABELS} | {"drug_class": "GROUP"}
_TYPES |= dict.fromkeys("biomedical_entity g_drug labeldrug precipitant substance".split(), "DRUG")
_LABELS = {label: label for label in (*RELATION_LABELS, "none", "denied", "ddi")} | {
    "caution_interaction": "advise",
    "specific_interaction": "effect",
    "increase_interaction": "mechanism",
    "decrease_interaction": "mechanism",
    "pharmacokinetic interaction": "mechanism",
    "pharmacodynamic interaction": "effect",
    "unspecified interaction": "advise",
    "addi": "ddi",
    "nddi": "denied",
    "negative ddi": "denied",
}
_CLASSES = {"ddi": (0.0, 0.25, 0.25, 0.25, 0.25), "denied": certain("none")}
_MAX_MENTIONS = 500


def read_labelled(paths: Sequence[Path]) -> Iterator[LabelledSentence]:
    """Of files and folders. The DDI corpus's zip gives its training set."""
    for path in list_files(paths)[0]:
        with open_source(path) as source:
            start = source.start
            if start.startswith(b"PK"):
                yield from read_split(path, "train")
            elif start.startswith(b"<"):
                for item in read_records(source, ["document"], _from_xml):
                    if isinstance(item, DdieError):
                        raise item
                    yield from item
            else:
                yield from _from_json(list(read_objects(path)))


def _from_xml(document: Any) -> list[LabelledSentence]:
    try:
        sentences = [check_sentence(own) for own in parse_document(document, source="")]
    except ROW_FAULTS as error:
        raise DdieError(f"not labelled DDI XML ({error!r}): see docs/own-data.md.") from error
    if len(document) and not sentences:
        raise DdieError("this <document> has no <sentence>: see docs/own-data.md.")
    return sentences


def _look_up(table: dict[str, str], name: str) -> str:
    if name.lower() not in table:
        raise ValueError(f"{name} is none of {', '.join(table)}")
    return table[name.lower()]


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ROW_FAULTS as error:
        raise DdieError(
            f"{place}: not a labelled sentence ({error!r}): see docs/own-data.md."
        ) from error


def _from_json(rows: list[tuple[str, dict[str, Any]]]) -> Iterator[LabelledSentence]:
    """What a file never shows it does not teach: denials, or a head that follows its tail."""
    has_roles, denied = False, None
    for place, row in rows:
        with _at(place):
            for own in row.get("relations", []):
                head, tail = (row["entities"][own[end]]["start"] for end in ("head", "tail"))
                has_roles |= head > tail
                denied = 0.0 if _look_up(_LABELS, own["label"]) == "denied" else denied
    for place, row in rows:
        with _at(place):
            is_silver = "mentions" in row
            yield (
                silver_sentence(row)
                if is_silver
                else check_sentence(_sentence(row, has_roles, denied))
            )


def _sentence(row: dict[str, Any], has_roles: bool, denied: float | None) -> LabelledSentence:
    text, entities = row["text"], row["entities"]
    if len(entities) > _MAX_MENTIONS:
        raise ValueError(f"over {_MAX_MENTIONS} entities")
    found = {}
    for own in entities:
        start, end = own["start"], own["end"]
        if own.get("text", text[start:end]).split() != text[start:end].split():
            raise ValueError(f"{start} to {end} holds {text[start:end]!r}, not {own['text']!r}")
        found[start, end] = Mention(start, end, _look_up(_TYPES, own.get("type", "drug")))
    places = {offsets: index for index, offsets in enumerate(sorted(found))}
    names = [text[start:end].lower() for start, end in places]

    pairs: dict[tuple[int, int], LabelledPair] = {}
    for own in sorted(row["relations"], key=lambda own: _LABELS[own["label"].lower()] == "denied"):
        if min(own["head"], own["tail"]) < 0:
            raise ValueError("a negative entity index")
        head, tail = (
            places[e["start"], e["end"]] for e in (entities[own["head"]], entities[own["tail"]])
        )
        label = _LABELS[own["label"].lower()]
        first_acts = float(head < tail) if own.get("directed", has_roles) else None
        classes = _CLASSES.get(label) or certain(label)
        if head != tail:
            key = (min(head, tail), max(head, tail))
            pairs[key] = LabelledPair(
                *key, classes, first_acts, 1.0 if label == "denied" else denied
            )
    # Where relations are given by name, other mentions of the same two names are unknown.
    named = {frozenset(names[n] for n in key) for key in pairs if row.get("level") == "name"}
    for key in () if row.get("incomplete") else combinations(range(len(places)), 2):
        if frozenset(names[n] for n in key) not in named:
            pairs.setdefault(key, LabelledPair(*key, certain("none"), None, denied))
    document = next((str(row[key]) for key in ("doc", "doc_id", "pmid") if row.get(key)), "")
    mentions = tuple(found[offsets] for offsets in places)
    return LabelledSentence(
        text, mentions, tuple(pairs[key] for key in sorted(pairs)), "", document
    )
