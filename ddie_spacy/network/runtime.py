"""The Thinc model that both runtimes share: windows in, one row of logits per query out."""

from collections.abc import Callable
from typing import Any, cast

import srsly
from thinc.api import Model, Shim

from ddie_spacy.features.window import Floats, Window

Backprop = Callable[[Floats], list[Window]]
WindowModel = Model[list[Window], Floats]


class Runtime(Shim):
    """Runs a network in some library. Its state is a few named files, none of them a pickle."""

    def __init__(self) -> None:
        super().__init__(None)

    def files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def load(self, files: dict[str, bytes]) -> None:
        raise NotImplementedError

    def start(self, encoder: str, weights: str | None, structures: tuple[str, ...]) -> str:
        """Begin from a pretrained encoder and perhaps saved weights; give its tokenizer's JSON.

        Fixed molecule vectors are learnt from `structures`, which are SMILES.
        """
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        return cast(bytes, srsly.msgpack_dumps(self.files()))

    def from_bytes(self, data: bytes) -> "Runtime":
        self.load(srsly.msgpack_loads(data))
        return self


def wrap(name: str, runtime: Runtime) -> WindowModel:
    return Model(name, _forward, shims=[runtime])


def _forward(model: WindowModel, windows: list[Window], is_train: bool) -> tuple[Floats, Any]:
    return model.shims[0](windows, is_train)
