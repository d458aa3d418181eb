"""The learning rate over a run."""

from typing import Any

from spacy.util import registry
from thinc.api import warmup_linear


@registry.schedules("ddie.WarmupLinear.v1")
def warmup_then_decay(peak: float, warmup_share: float, steps: int) -> Any:
    """Thinc's schedule with the warm-up as a share, so that it follows the length of the run."""
    return warmup_linear(peak, int(warmup_share * steps), steps)
