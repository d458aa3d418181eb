"""Principal component analysis, of BiGGT (equation 2)."""

import numpy as np

from ddie_spacy.errors import DdieError
from ddie_spacy.features.window import Floats


def principal_axes(vectors: Floats, energy: float | None) -> Floats:
    """[width, kept]: the fewest axes that hold this share of the variance. None turns PCA off."""
    if energy is None:
        return np.eye(vectors.shape[1], dtype=np.float32)
    if not 0 < energy <= 1:
        raise DdieError(f"The PCA energy is {energy}: use a share above 0 and up to 1, or null.")
    variances, axes = np.linalg.eigh(np.cov(vectors, rowvar=False))
    held = np.cumsum(variances[::-1].clip(0))
    kept = np.searchsorted(held, energy * held[-1]) + 1
    return axes[:, ::-1][:, :kept].astype(np.float32)
