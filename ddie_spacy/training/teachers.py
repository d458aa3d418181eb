"""Labels sentences with the mean of several trained pipelines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy

import ddie_spacy.factories  # noqa: F401
from ddie_spacy.errors import DdieError
from ddie_spacy.features.window import Floats
from ddie_spacy.pipeline.gold import give_mentions
from ddie_spacy.pipeline.tagger import decode
from ddie_spacy.schema import FIRST_ACTS, LabelledPair, LabelledSentence, Mention

# Each kind of teacher, and the component that it must have.
_KINDS = {"mentions": "ddi_ner", "pairs": "ddi_relations", "roles": "ddi_relations"}


class Teachers:
    """The pipelines in a folder that are named mentions-*, pairs-* and, if any, roles-*."""

    def __init__(self, folder: Path) -> None:
        self.pipelines = {
            kind: [
                _load(path, needed) for path in sorted(folder.glob(f"{kind}-*")) if path.is_dir()
            ]
            for kind, needed in _KINDS.items()
        }
        for kind in ("mentions", "pairs"):
            if not self.pipelines[kind]:
                raise DdieError(
                    f"{folder} has no {kind}-* teacher: run the project's teach-{kind}."
                )

    def tag(self, texts: Sequence[str]) -> list[tuple[tuple[Mention, ...], float]]:
        """Each sentence's mentions, and the probability of its least sure word."""
        results = []
        opinions = [nlp.get_pipe("ddi_ner").tag(texts) for nlp in self.pipelines["mentions"]]
        for own in zip(*opinions, strict=True):
            words = own[0][0]
            # Tokenizers and lexicons differ in a few words, on which some teachers then abstain.
            mean = np.mean([table for theirs, table in own if theirs == words], axis=0)
            mentions = tuple(Mention(*found) for found in decode(words, mean))
            results.append((mentions, float(mean.max(axis=1).min(initial=1))))
        return results

    def pair(self, sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
        """The sentences, each of two mentions or more, with all their pairs labelled."""
        classes, roles = (self._mean(kind, sentences) for kind in ("pairs", "roles"))
        results = []
        for number, (sentence, (pairs, table)) in enumerate(zip(sentences, classes, strict=True)):
            extras = roles[number][1][:, FIRST_ACTS:].tolist() if roles else [()] * len(pairs)
            labelled = (
                LabelledPair(*pair, tuple(row), *more)
                for pair, row, more in zip(
                    pairs, table[:, :FIRST_ACTS].tolist(), extras, strict=True
                )
            )
            results.append(sentence._replace(pairs=tuple(labelled)))
        return results

    def _mean(
        self, kind: str, sentences: Sequence[LabelledSentence]
    ) -> list[tuple[list[tuple[int, int]], Floats]]:
        opinions = []
        for nlp in self.pipelines[kind]:
            docs = (give_mentions(nlp.make_doc(own.text), own) for own in sentences)
            blinded = list(nlp.pipe(docs, disable=["ddi_ner", "ddi_relations"]))
            opinions.append([scored for [scored] in nlp.get_pipe("ddi_relations").predict(blinded)])
        return [
            (own[0].pairs, np.mean([scored.probabilities for scored in own], axis=0))
            for own in zip(*opinions, strict=True)
        ]


def _load(path: Path, needed: str) -> Any:
    path = path / "model-last" if (path / "model-last").is_dir() else path
    nlp: Any = spacy.load(path) if (path / "config.cfg").is_file() else None
    if nlp is None or needed not in nlp.pipe_names:
        raise DdieError(f"{path} is no pipeline with {needed}: train it again, or remove it.")
    if "ddi_blinder" in nlp.pipe_names:
        nlp.get_pipe("ddi_blinder").negative_filter = False
    return nlp
