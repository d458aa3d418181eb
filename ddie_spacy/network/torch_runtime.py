"""Trains and runs a network in PyTorch, under Thinc."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import torch as safetensors
from thinc.api import Optimizer, get_torch_default_device
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ddie_spacy.errors import DdieError
from ddie_spacy.features.molecules import read_molecules
from ddie_spacy.features.window import Floats, Window
from ddie_spacy.network.encoder import Encoder, EncoderSource
from ddie_spacy.network.molecule_vectors import MoleculeVectors
from ddie_spacy.network.runtime import Backprop, Runtime

WEIGHTS = "weights.safetensors"
_ENCODER = "encoder.json"
_PREDICTION_BATCH = 32
_IMPORTING_PROCESS = os.getpid()


class TorchRuntime(Runtime):
    """The module stays in eval mode outside `begin_update`, so threads may predict together."""

    def __init__(
        self,
        encoders: EncoderSource,
        build: Callable[[Encoder], nn.Module],
        *,
        encoder_rate: float,
        mixed_precision: bool,
    ) -> None:
        super().__init__()
        self.encoders = encoders
        self.build = build
        self.encoder_rate = encoder_rate
        self.mixed_precision = mixed_precision
        self.network: Any = None
        self._adamw: torch.optim.AdamW | None = None

    def start(self, encoder: str, weights: str | None, structures: tuple[str, ...]) -> str:
        pretrained, tokenizer = self.encoders.pretrained(encoder)
        self._adopt(pretrained)
        if weights:
            path = Path(weights) / WEIGHTS
            if not path.is_file():
                raise DdieError(f"{path} is missing: start from a folder that holds {WEIGHTS}.")
            self._load_weights(path.read_bytes())
        else:
            for module in self.network.modules():
                if isinstance(module, MoleculeVectors):
                    module.fit(structures)
        return tokenizer

    def files(self) -> dict[str, bytes]:
        return {
            _ENCODER: self.network.encoder.describe().encode(),
            WEIGHTS: safetensors.save({k: v.cpu() for k, v in self.network.state_dict().items()}),
        }

    def trainable_weights(self) -> bytes:
        """What training changed, in float16: all that `start` needs beside the encoder's name."""
        return safetensors.save({k: v.cpu().half() for k, v in self._learnt().items()})

    def load(self, files: dict[str, bytes]) -> None:
        self._adopt(self.encoders.rebuild(files[_ENCODER].decode()))
        self._load_weights(files[WEIGHTS])

    def _adopt(self, encoder: Encoder) -> None:
        self.network = self.build(encoder).to(get_torch_default_device()).eval()
        self._adamw = None

    def _trainable(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.network.named_parameters() if p.requires_grad}

    def _learnt(self) -> dict[str, Tensor]:
        frozen = dict(self.network.named_parameters()).keys() - self._trainable().keys()
        return {name: v for name, v in self.network.state_dict().items() if name not in frozen}

    def _load_weights(self, data: bytes) -> None:
        saved, own = safetensors.load(data), self.network.state_dict()
        for name in sorted(saved.keys() | self._learnt().keys()):
            if name not in saved or name not in own or saved[name].shape != own[name].shape:
                raise DdieError(
                    f"The saved weights do not fit this network at {name}: "
                    "use the config that they were trained with."
                )
        self.network.load_state_dict(saved, strict=False)

    def _run(self, windows: list[Window]) -> Tensor:
        device = self.network.output.weight.device

        def padded(arrays: list[Any]) -> Tensor:
            return pad_sequence([torch.from_numpy(a) for a in arrays], batch_first=True).to(device)

        counts = [len(window.queries) for window in windows]
        inputs = {
            "pieces": padded([window.pieces for window in windows]),
            "features": padded([window.features for window in windows]),
            "mask": padded([np.ones(len(window.pieces), bool) for window in windows]),
            "queries": torch.from_numpy(np.concatenate([w.queries for w in windows])).to(device),
            "rows": torch.from_numpy(np.repeat(np.arange(len(windows)), counts)).to(device),
        }
        if (encoders := self.network.molecules) is not None:
            slots: dict[str, int] = {}
            places = np.zeros(inputs["pieces"].shape, np.int64)
            for row, window in enumerate(windows):
                for position, smiles in window.molecules.items():
                    places[row, position] = slots.setdefault(smiles, len(slots) + 1)
            table = torch.zeros(1, *encoders.shape, device=device)
            if slots:
                arrays = (torch.from_numpy(a).to(device) for a in read_molecules(list(slots)))
                table = torch.cat([table, encoders(*arrays)])
            chosen = table.index_select(0, torch.from_numpy(places).to(device).flatten())
            inputs["molecules"] = chosen.unflatten(0, places.shape)
        logits: Tensor = self.network(**inputs).float()
        return logits

    def __call__(self, windows: list[Window], is_train: bool) -> tuple[Floats, Backprop]:
        return self.begin_update(windows) if is_train else (self.predict(windows), lambda _: [])

    def predict(self, windows: list[Window]) -> Floats:
        if os.getpid() != _IMPORTING_PROCESS:
            torch.set_num_threads(1)  # OpenMP's threads do not survive a fork.
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].pieces))
        outputs: dict[int, Tensor] = {}
        with torch.no_grad():
            for start in range(0, len(order), _PREDICTION_BATCH):
                batch = order[start : start + _PREDICTION_BATCH]
                logits = self._run([windows[index] for index in batch]).cpu()
                counts = [len(windows[index].queries) for index in batch]
                outputs.update(zip(batch, logits.split(counts), strict=True))
        return torch.cat([outputs[index] for index in range(len(windows))]).numpy()

    def begin_update(self, windows: list[Window]) -> tuple[Floats, Backprop]:
        device = self.network.output.weight.device
        enabled = self.mixed_precision and _has_bfloat16(device)
        self.network.train()
        try:
            with torch.autocast(device.type, torch.bfloat16, enabled=enabled):
                logits = self._run(windows)
        finally:
            self.network.eval()

        def backprop(gradient: Floats) -> list[Window]:
            torch.autograd.backward(logits, torch.from_numpy(gradient).to(device))
            return []

        return logits.detach().cpu().numpy(), backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        """Take a step of torch's AdamW with the settings and schedule of Thinc's optimizer.

        Thinc's own step is slower, has one rate for all layers and clips each tensor apart.
        """
        parameters = self._trainable()
        if self._adamw is None:
            groups = [
                {
                    "params": [weight],
                    "share": self.encoder_rate if name.startswith("encoder.") else 1.0,
                    "weight_decay": optimizer.L2 if weight.dim() > 1 else 0.0,
                }
                for name, weight in parameters.items()
            ]
            betas = (optimizer.b1, optimizer.b2)
            self._adamw = torch.optim.AdamW(groups, betas=betas, eps=optimizer.eps, fused=True)
        for group in self._adamw.param_groups:
            group["lr"] = optimizer.learn_rate * group["share"]
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(parameters.values(), optimizer.grad_clip)
        self._adamw.step()
        self._adamw.zero_grad()


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware lacks it, bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
