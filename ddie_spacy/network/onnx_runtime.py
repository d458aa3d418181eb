"""Runs an exported network in ONNX Runtime, with no torch."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from ddie_spacy.errors import DdieError
from ddie_spacy.features.molecules import read_molecules
from ddie_spacy.features.window import Floats, Window
from ddie_spacy.network.runtime import Backprop, Runtime

NETWORK = "network.onnx"
MOLECULES = "molecules.onnx"

_MAX_THREADS = 4
_WINDOWS_PER_THREAD = 4


def _refuse_training(*_: Any) -> NoReturn:
    raise DdieError(
        "An exported (ONNX) component cannot be trained: "
        "run `spacy train` on a config from configs/, or list it in frozen_components."
    )


def _session(graph: bytes) -> Any:
    import onnxruntime

    # One sentence is too little work to share, and a session with no threads survives a fork.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxRuntime(Runtime):
    """Reads one window per call: int8 scales come from the input, so batches would move scores."""

    def __init__(self) -> None:
        super().__init__()
        self._graphs: dict[str, bytes] = {}

    def start(self, encoder: str, weights: str | None, structures: tuple[str, ...]) -> str:
        _refuse_training()

    def files(self) -> dict[str, bytes]:
        return self._graphs

    def load(self, files: dict[str, bytes]) -> None:
        self._graphs = {NETWORK: files[NETWORK]}
        self._network = _session(files[NETWORK])
        shapes = {node.name: node.shape for node in self._network.get_inputs()}
        self._inputs = list(shapes)  # Export drops any that a config leaves unused.
        if "molecules" in shapes:
            self._graphs[MOLECULES] = files[MOLECULES]
            self._molecules = _session(files[MOLECULES])
            self._molecule_shape = shapes["molecules"][2:]
            self._vectors = lru_cache(maxsize=20_000)(self._encode_molecule)

    def _encode_molecule(self, smiles: str) -> Any:
        arrays = read_molecules([smiles])._asdict()
        inputs = {node.name: arrays[node.name] for node in self._molecules.get_inputs()}
        return self._molecules.run(None, inputs)[0][0]

    def _read(self, window: Window) -> Any:
        inputs: dict[str, Any] = {
            "pieces": window.pieces[None],
            "features": window.features[None],
            "queries": window.queries,
            "rows": np.zeros(len(window.queries), np.int64),
        }
        if MOLECULES in self._graphs:
            vectors = np.zeros((1, len(window.pieces), *self._molecule_shape), np.float32)
            for position, smiles in window.molecules.items():
                vectors[0, position] = self._vectors(smiles)
            inputs["molecules"] = vectors
        return self._network.run(None, {name: inputs[name] for name in self._inputs})[0]

    def __call__(self, windows: list[Window], is_train: bool) -> tuple[Floats, Backprop]:
        if is_train:
            _refuse_training()
        threads = min(os.cpu_count() or 1, _MAX_THREADS, len(windows) // _WINDOWS_PER_THREAD)
        if threads < 2:
            return np.concatenate([self._read(window) for window in windows]), _refuse_training
        # A pool that ends with the call leaves no thread behind for a fork to lose.
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self._read, windows))), _refuse_training

    def finish_update(self, optimizer: Any) -> None:
        """There are no gradients to apply."""

    def __getstate__(self) -> dict[str, Any]:
        return {"graphs": self._graphs}

    def __setstate__(self, state: dict[str, Any]) -> None:
        OnnxRuntime.__init__(self)
        if state["graphs"]:
            self.load(state["graphs"])
