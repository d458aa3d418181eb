"""The first layers of a Hugging Face encoder, with frozen word embeddings."""

import json
from typing import Any

from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ddie_spacy.errors import DdieError
from ddie_spacy.network.layers import Dropout

# torch's fused attention trains at half the speed on a CPU.
_ATTENTION = "eager"


class TransformerEncoder(nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        transformer.pooler = None
        transformer.get_input_embeddings().requires_grad_(False)
        for module in list(transformer.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Dropout):
                    setattr(module, name, Dropout(child.p))
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size

    def forward(self, pieces: Tensor, added: Tensor, mask: Tensor | None) -> Tensor:
        """pieces [batch, length] and added [batch, length, width] -> [batch, length, width]."""
        words = self.transformer.get_input_embeddings()(pieces)
        states: Tensor = self.transformer(inputs_embeds=words + added, attention_mask=mask)[0]
        return states

    def describe(self) -> str:
        """The JSON from which `EncoderSource.rebuild` makes this architecture with no hub."""
        config = self.transformer.config.to_dict()
        config.pop("_name_or_path", None)
        return json.dumps(config, indent=2, sort_keys=True)


class EncoderSource:
    """Makes encoders of a given depth, pretrained or empty."""

    def __init__(self, *, layers: int, dropout: float) -> None:
        self.layers = layers
        self.dropout = dropout

    def pretrained(self, name: str) -> tuple[TransformerEncoder, str]:
        """The encoder of this hub name or folder, and its `tokenizer.json`."""
        try:
            config = AutoConfig.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise DdieError(
                f"Cannot load the encoder {name!r}: give a Hugging Face name or a local folder."
            ) from error
        config.num_hidden_layers = self.layers
        config.hidden_dropout_prob = self.dropout
        config.attention_probs_dropout_prob = 0.0
        transformer = AutoModel.from_pretrained(name, config=config, attn_implementation=_ATTENTION)
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
        return TransformerEncoder(transformer), tokenizer.backend_tokenizer.to_str()

    def rebuild(self, description: str) -> TransformerEncoder:
        config = AutoConfig.for_model(**json.loads(description))
        return TransformerEncoder(AutoModel.from_config(config, attn_implementation=_ATTENTION))
