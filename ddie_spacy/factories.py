"""What spaCy's entry points load. Every `Language()` imports this, so it stays light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

import ddie_spacy.network.architectures
import ddie_spacy.training.pair_sampling
import ddie_spacy.training.sampling
import ddie_spacy.training.schedule  # noqa: F401
from ddie_spacy.pipeline.blinder import Blinder
from ddie_spacy.pipeline.extensions import register_extensions
from ddie_spacy.pipeline.molecules import MoleculeLookup
from ddie_spacy.pipeline.relations import RelationClassifier
from ddie_spacy.pipeline.scoring import score_mentions, score_relations
from ddie_spacy.pipeline.spans import ensure_sentences
from ddie_spacy.pipeline.tagger import DrugTagger
from ddie_spacy.pipeline.tokenizer import create_tokenizer

# On import, so that stored Docs and worker processes have them with no pipeline loaded.
register_extensions()

_ONNX = {"@architectures": "ddie.Onnx.v1"}


@registry.tokenizers("ddie.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    return create_tokenizer


@Language.factory("ddi_sentences", assigns=["token.is_sent_start", "doc.sents"])
def make_sentences(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return ensure_sentences


@Language.factory(
    "ddi_ner",
    requires=["doc.sents"],
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={"model": _ONNX, "max_length": 128},
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0},
)
def make_tagger(nlp: Language, name: str, model: Model, max_length: int) -> DrugTagger:
    return DrugTagger(nlp.vocab, model, name, max_length=max_length, scorer=score_mentions)


@Language.factory(
    "ddi_molecules",
    requires=["doc.ents"],
    assigns=["span._.drug"],
    default_config={
        "label_map": None,
        "pubchem": False,
        "pubchem_cache": None,
        "pubchem_timeout": 10.0,
    },
)
def make_molecules(
    nlp: Language,
    name: str,
    label_map: dict[str, str] | None,
    pubchem: bool,
    pubchem_cache: str | None,
    pubchem_timeout: float,
) -> MoleculeLookup:
    if not pubchem:
        return MoleculeLookup(name, label_map=label_map, pubchem=None)
    from ddie_spacy.lexicon.pubchem import PubChem

    client = PubChem(pubchem_cache, timeout=pubchem_timeout)
    return MoleculeLookup(name, label_map=label_map, pubchem=client)


@Language.factory(
    "ddi_blinder",
    requires=["doc.ents", "doc.sents"],
    assigns=["doc._.ddi_blinded"],
    default_config={"negative_filter": True, "max_mentions": 500},
)
def make_blinder(nlp: Language, name: str, negative_filter: bool, max_mentions: int) -> Blinder:
    return Blinder(negative_filter=negative_filter, max_mentions=max_mentions)


@Language.factory(
    "ddi_relations",
    requires=["doc._.ddi_blinded"],
    assigns=["doc._.ddi_relations", "doc._.ddi_denials"],
    default_config={
        "model": _ONNX,
        "threshold": 0.5,
        "max_length": 160,
        "reading": "sentence",
        "clean_text": False,
        "masked_share": 0.05,
        "hidden_structure_share": 0.5,
    },
    default_score_weights={"ddi_f": 1.0, "ddi_p": 0.0, "ddi_r": 0.0},
)
def make_relations(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    max_length: int,
    reading: str,
    clean_text: bool,
    masked_share: float,
    hidden_structure_share: float,
) -> RelationClassifier:
    return RelationClassifier(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        max_length=max_length,
        reading=reading,
        clean_text=clean_text,
        masked_share=masked_share,
        hidden_structure_share=hidden_structure_share,
        scorer=score_relations,
    )
