"""Every Doc and Span extension, and the frozen objects that they give."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.blinder import read_blinded
from ddie_spacy.pipeline.spans import covering_span
from ddie_spacy.schema import DIRECTED, Drug

_ROLE_CONFIDENCE = 0.8


@dataclass(frozen=True)
class _Pair:
    drug1: Span
    drug2: Span
    score: float
    sentence: Span

    def to_dict(self) -> dict[str, Any]:
        """Plain values. Offsets count characters of the Doc, and ends are exclusive."""
        text = self.sentence.text.rstrip()
        end = self.sentence.start_char + len(text)
        text = text.lstrip()
        row = {"sentence": text, "drug1": self.drug1.text, "drug2": self.drug2.text}
        details: dict[str, Any] = {"score": self.score}
        details |= {"sentence_start": end - len(text), "sentence_end": end}
        for name, span in (("drug1", self.drug1), ("drug2", self.drug2)):
            own = {"start": span.start_char, "end": span.end_char, "type": span.label_}
            drug = _get_drug(span)
            own |= asdict(drug) if drug else dict.fromkeys(asdict(Drug("")))
            details |= {f"{name}_{field}": value for field, value in own.items()}
        return row | self._verdict() | details

    def _verdict(self) -> dict[str, Any]:
        return {}


@dataclass(frozen=True)
class Denial(_Pair):
    """Two drugs, in text order, that the sentence says do not interact."""


@dataclass(frozen=True)
class Relation(_Pair):
    """An interaction between two drugs in text order. `score` is the probability of any type."""

    label: str
    precipitant: Span | None
    object: Span | None

    def _verdict(self) -> dict[str, Any]:
        return {"label": self.label}


@dataclass(frozen=True)
class BlindedSentence:
    """A sentence with two or more mentions. In `text` each distinct drug is DRUG1, DRUG2, ..."""

    sentence: Span
    text: str
    mentions: tuple[Span, ...]
    pairs: tuple[tuple[Span, Span], ...]


def _pairs(doc: Doc) -> Iterator[tuple[Span, Span, Span, str | None, float, float]]:
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    for start, _, pairs in records.read(doc, records.PAIRS):
        for *drugs, (left, right), label, score, first_acts in pairs:
            drug1, drug2 = (covering_span(doc, start + a, start + b, kind) for a, b, kind in drugs)
            sentence = covering_span(doc, max(0, start + left), min(length, start + right))
            yield drug1, drug2, sentence, label, score, first_acts


def _get_relations(doc: Doc) -> list[Relation]:
    relations = []
    for drug1, drug2, sentence, label, score, first_acts in _pairs(doc):
        if label is None:
            continue
        roles: tuple[Span | None, Span | None] = (None, None)
        if label in DIRECTED and max(first_acts, 1 - first_acts) >= _ROLE_CONFIDENCE:
            roles = (drug1, drug2) if first_acts > 0.5 else (drug2, drug1)
        relations.append(Relation(drug1, drug2, score, sentence, label, *roles))
    return relations


def _get_denials(doc: Doc) -> list[Denial]:
    return [
        Denial(drug1, drug2, score, sentence)
        for drug1, drug2, sentence, label, score, _ in _pairs(doc)
        if label is None
    ]


def _get_blinded(doc: Doc) -> list[BlindedSentence]:
    results = []
    for start, (text, offsets, identities, _), labels, pairs in read_blinded(doc):
        mentions, blinded, done = [], "", 0
        for (first, last), label, identity in zip(offsets, labels, identities, strict=True):
            mentions.append(covering_span(doc, start + first, start + last, label))
            blinded += f"{text[done:first]}DRUG{identity + 1}"
            done = max(done, last)
        candidates = tuple((mentions[first], mentions[second]) for first, second in pairs)
        sentence = covering_span(doc, start, start + len(text))
        results.append(BlindedSentence(sentence, blinded + text[done:], (*mentions,), candidates))
    return results


def _get_drug(span: Span) -> Drug | None:
    return records.find_drug(span.doc, span.start_char, span.text)


def register_extensions() -> None:
    Doc.set_extension("ddi_relations", getter=_get_relations, force=True)
    Doc.set_extension("ddi_denials", getter=_get_denials, force=True)
    Doc.set_extension("ddi_blinded", getter=_get_blinded, force=True)
    Span.set_extension("drug", getter=_get_drug, force=True)
