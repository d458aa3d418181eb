"""The first layers of a Hugging Face encoder, with frozen word embeddings."""

import json
from collections.abc import Callable
from typing import Any, Protocol

from torch import Tensor, nn

from ddie_spacy.errors import DdieError
from ddie_spacy.network.layers import Dropout

# torch's fused attention trains at half the speed on a CPU.
_ATTENTION = "eager"


class Encoder(nn.Module):
    """pieces [batch, length] and added [batch, length, width] -> [batch, length, width]."""

    width: int

    def convert_words(self, convert: Callable[[Tensor], nn.Module]) -> None:
        """Replace the word embeddings by a module that is made from their table."""
        raise NotImplementedError

    def describe(self) -> str:
        """The JSON from which its source's `rebuild` makes this architecture with no download."""
        raise NotImplementedError


class EncoderSource(Protocol):
    def pretrained(self, name: str) -> tuple[Encoder, str]:
        """The encoder of this name or path, and its `tokenizer.json`."""

    def rebuild(self, description: str) -> Encoder:
        """An encoder that saved weights are about to fill."""


class TransformerEncoder(Encoder):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        transformer.pooler = None
        transformer.get_input_embeddings().requires_grad_(False)
        for module in list(transformer.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Dropout):
                    setattr(module, name, Dropout(child.p))
        self.transformer = transformer
        self.width = transformer.config.hidden_size

    def forward(self, pieces: Tensor, added: Tensor, mask: Tensor | None) -> Tensor:
        words = self.transformer.get_input_embeddings()(pieces)
        states: Tensor = self.transformer(inputs_embeds=words + added, attention_mask=mask)[0]
        return states

    def convert_words(self, convert: Callable[[Tensor], nn.Module]) -> None:
        table = self.transformer.get_input_embeddings().weight
        self.transformer.set_input_embeddings(convert(table))

    def describe(self) -> str:
        config = self.transformer.config.to_dict()
        config.pop("_name_or_path", None)
        return json.dumps(config, indent=2, sort_keys=True)


class TransformerSource:
    """Makes encoders of a given depth, or of their full depth for None."""

    def __init__(self, *, layers: int | None, dropout: float) -> None:
        self.layers = layers
        self.dropout = dropout

    def pretrained(self, name: str) -> tuple[Encoder, str]:
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        try:
            config = AutoConfig.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise DdieError(
                f"Cannot load the encoder {name!r}: give a Hugging Face name or a local folder."
            ) from error
        if (self.layers or 0) > config.num_hidden_layers:
            raise DdieError(f"{name} has {config.num_hidden_layers} layers: ask for no more.")
        config.num_hidden_layers = self.layers or config.num_hidden_layers
        config.hidden_dropout_prob = self.dropout
        config.attention_probs_dropout_prob = 0.0
        transformer = AutoModel.from_pretrained(name, config=config, attn_implementation=_ATTENTION)
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
        return TransformerEncoder(transformer), tokenizer.backend_tokenizer.to_str()

    def rebuild(self, description: str) -> Encoder:
        from transformers import AutoConfig, AutoModel

        config = AutoConfig.for_model(**json.loads(description))
        return TransformerEncoder(AutoModel.from_config(config, attn_implementation=_ATTENTION))
