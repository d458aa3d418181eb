"""From a trained torch network to int8 ONNX."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ddie_spacy.features.molecules import read_molecules
from ddie_spacy.network.onnx_runtime import MOLECULES, NETWORK

_OPSET = 20


class _Int8Embedding(nn.Module):
    """A scale for each row, where ONNX Runtime's quantiser would use one for the table."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scales = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer((weight / scales).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        return self.rows[pieces].float() * self.scales[pieces]


@contextmanager
def _quiet() -> Iterator[None]:
    """The tracer warns of every Python branch, and the quantiser of every tensor it leaves."""
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)


def _trace(module: nn.Module, inputs: dict[str, Tensor], axes: dict[str, Any], path: Path) -> None:
    """Only the tracing exporter keeps a GRU's length free."""
    torch.onnx.export(
        module,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=["output"],
        dynamic_axes=axes | {"output": {0: "outputs"}},
        opset_version=_OPSET,
        dynamo=False,
    )


def export_network(trained: Any, *, quantize: bool = True) -> dict[str, bytes]:
    """The files that `OnnxRuntime` loads. The graph reads one window, so it needs no mask."""
    network = copy.deepcopy(trained).cpu().eval()
    if quantize:
        network.encoder.convert_words(_Int8Embedding)
    length, queries = 11, 5 if network.positions is None else 1
    inputs = {
        "pieces": torch.ones(1, length, dtype=torch.int64),
        "features": torch.ones(1, length, 3, dtype=torch.int64),
        "queries": torch.ones(queries, network.query_columns, dtype=torch.int64),
        "rows": torch.zeros(queries, dtype=torch.int64),
    }
    if network.molecules is not None:
        inputs["molecules"] = torch.ones(1, length, *network.molecules.shape)
    axes = {name: {0: "count"} if name in ("queries", "rows") else {1: "length"} for name in inputs}

    with tempfile.TemporaryDirectory() as temporary, _quiet():
        folder = Path(temporary)
        _trace(network, inputs, axes, folder / NETWORK)
        if quantize:
            _quantize(folder / NETWORK)
        if network.molecules is not None:
            arrays = read_molecules(["CCO"])._asdict()
            free = {name: {int(name.endswith("means")): f"{name}_count"} for name in arrays}
            tensors = {name: torch.from_numpy(a) for name, a in arrays.items()}
            _trace(network.molecules, tensors, free, folder / MOLECULES)
        return {
            name: (folder / name).read_bytes()
            for name in (NETWORK, MOLECULES)
            if (folder / name).exists()
        }


def _quantize(path: Path) -> None:
    """Weights take 7 bits: with 8, sums overflow on x86 processors that lack VNNI."""
    graph = onnx.load(path)
    output = [node.name for node in graph.graph.node if node.name.startswith("/output/")]
    quantize_dynamic(
        graph,
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_exclude=output + [f"{name}_MatMul" for name in output],
    )
