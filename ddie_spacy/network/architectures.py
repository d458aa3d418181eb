"""The names by which configs choose networks and their parts. Only a call imports torch."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ddie_spacy.errors import DdieError
from ddie_spacy.network.onnx_runtime import OnnxRuntime
from ddie_spacy.network.runtime import wrap

Part = Callable[..., Any]


def _part(path: str, **settings: Any) -> Part:
    """A class of this package, by "module.Class", with these settings filled in."""
    module, name = path.split(".")
    try:
        return partial(getattr(import_module(f"{__package__}.{module}"), name), **settings)
    except ModuleNotFoundError as error:
        raise DdieError(
            f"This network needs {error.name}: install en-ddie with its `train` extra."
        ) from error


@registry.architectures("ddie.Onnx.v1")
def build_onnx() -> Model:
    return wrap("onnx", OnnxRuntime())


@registry.architectures("ddie.Torch.v1")
def build_torch(encoder: Any, network: Part, encoder_rate: float, mixed_precision: bool) -> Model:
    settings = {"encoder_rate": encoder_rate, "mixed_precision": mixed_precision}
    return wrap("torch", _part("torch_runtime.TorchRuntime")(encoder, network, **settings))


@registry.layers("ddie.TransformerEncoder.v1")
def transformer_encoder(layers: int | None, dropout: float) -> Any:
    return _part("encoder.TransformerSource")(layers=layers, dropout=dropout)


@registry.layers("ddie.WordVectors.v1")
def word_vectors(energy: float | None, limit: int, dropout: float) -> Any:
    return _part("word_vectors.WordVectorSource")(energy=energy, limit=limit, dropout=dropout)


@registry.layers("ddie.TaggerNetwork.v1")
def tagger_network(hidden_width: int) -> Part:
    return _part("tagger.TaggerNetwork", hidden_width=hidden_width)


@registry.layers("ddie.RelationNetwork.v1")
def relation_network(
    width: int | None,
    molecules: dict[str, Any],
    molecule_width: int,
    fusion: Part | None,
    context: Part | None,
    pooling: dict[str, Any],
    hidden_width: int,
    dropout: float,
    position_width: int = 0,
    pair_molecules: bool = True,
    same_drug: bool = True,
) -> Part:
    return _part("relations.RelationNetwork", **locals())


@registry.layers("ddie.SmilesEncoder.v1")
def smiles_encoder(depth: int) -> Part:
    return _part("molecules.SmilesEncoder", depth=depth)


@registry.layers("ddie.GraphEncoder.v1")
def graph_encoder(depth: int) -> Part:
    return _part("molecules.GraphEncoder", depth=depth)


@registry.layers("ddie.GCN.v1")
def graph_convolution(depth: int) -> Part:
    return _part("molecules.GraphConvolution", depth=depth)


@registry.layers("ddie.FingerprintGNN.v1")
def fingerprint_gnn(radius: int, depth: int) -> Part:
    return _part("molecules.FingerprintGNN", radius=radius, depth=depth)


@registry.layers("ddie.MoleculeVectors.v1")
def molecule_vectors(method: str, energy: float | None) -> Part:
    return _part("molecule_vectors.MoleculeVectors", method=method, energy=energy)


@registry.layers("ddie.AttentionGate.v1")
def attention_gate() -> Part:
    return _part("fusion.AttentionGate")


@registry.layers("ddie.TransBiGRU.v1")
def transbigru(
    depth: int, heads: int, cell: str | None, dropout: float, bidirectional: bool = True
) -> Part:
    return _part("transbigru.TransBiGRU", **locals())


@registry.layers("ddie.FirstToken.v1")
def first_token() -> Part:
    return _part("pooling.FirstToken")


@registry.layers("ddie.Drugs.v1")
def drugs() -> Part:
    return _part("pooling.Drugs")


@registry.layers("ddie.InteractionVector.v1")
def interaction_vector(outside: float, half_range: float = 0.0, oscillation: float = 0.0) -> Part:
    return _part("pooling.InteractionVector", outside=outside, spread=half_range + oscillation)


@registry.layers("ddie.EntityVector.v1")
def entity_vector(freedom: float, scale: float) -> Part:
    return _part("pooling.EntityVector", freedom=freedom, scale=scale)


@registry.layers("ddie.EntityAttention.v1")
def entity_attention(outer: float, inner: float, freedom: float, step: float) -> Part:
    return _part("imse.EntityAttention", **locals())


@registry.layers("ddie.Dense.v1")
def dense(pooling: Part) -> Part:
    return _part("imse.Dense", pooling=pooling)


@registry.layers("ddie.Maximum.v1")
def maximum() -> Part:
    return _part("pooling.Maximum")


@registry.layers("ddie.MaximumBetween.v1")
def maximum_between() -> Part:
    return _part("pooling.MaximumBetween")


@registry.layers("ddie.PairAttention.v1")
def pair_attention(heads: int) -> Part:
    return _part("pooling.PairAttention", heads=heads)
