"""Checks on downloaded assets, since `spacy project assets` exits 0 on a bad one."""

import hashlib
from pathlib import Path

from ddie_spacy.errors import DdieError


def verify(path: Path, sha256: str, *, remedy: str) -> None:
    if not path.is_file():
        raise DdieError(f"{path} is missing: {remedy}.")
    found = hashlib.sha256(path.read_bytes()).hexdigest()
    if found != sha256:
        raise DdieError(
            f"{path} has the wrong checksum (SHA-256 {found}, expected {sha256}): "
            f"delete it and {remedy}."
        )
