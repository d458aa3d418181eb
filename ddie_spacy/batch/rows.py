"""The rows of `ddie extract`: their columns, and their ids."""

import hashlib
import json
from collections import Counter
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ddie_spacy.schema import Passage

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_MENTION = {"start": int, "end": int, "type": str, "name": str, "smiles": str, "inchikey": str}
_MENTION |= {"unii": str, "drugbank_id": str, "pubchem_cid": int}
COLUMNS: dict[str, type] = {
    **dict.fromkeys(["doc_id", "section", "sentence", "drug1", "drug2", "label"], str),
    "score": float,
    "sentence_start": int,
    "sentence_end": int,
    **{f"drug{n}_{name}": kind for n in (1, 2) for name, kind in _MENTION.items()},
    **dict.fromkeys(["row_id", "file", "model_version"], str),
}


def model_version(nlp: "Language") -> str:
    """The name and version, and a checksum that tells two trainings of one version apart."""
    digest = hashlib.sha256()
    for _, pipe in nlp.pipeline:
        for _, data in sorted(getattr(pipe, "files", dict)().items()):
            digest.update(data)
    return "{lang}_{name}-{version}+".format(**nlp.meta) + digest.hexdigest()[:8]


class RowMaker:
    """Takes the passages of each document in order."""

    def __init__(self, version: str) -> None:
        self._version = version
        self._document: tuple[str, int, str] | None = None
        self._seen: Counter[str] = Counter()

    def __call__(self, passage: Passage, doc: "Doc") -> list[dict[str, Any]]:
        if self._document != passage.document:
            self._document, self._seen = passage.document, Counter()
        rows = []
        for relation in doc._.ddi_relations:
            row = {"doc_id": passage.doc_id, "section": passage.section} | relation.to_dict()
            row |= {
                k: at + passage.offset for k, at in row.items() if k.endswith(("_start", "_end"))
            }
            key = _statement(passage, row)
            self._seen[key] += 1
            # Headers and spanning cells come with each row of their table, but count once.
            if self._seen[key] == 1 or passage.table_row is None:
                row_id = hashlib.sha256(f"{key}{self._seen[key]}".encode()).hexdigest()[:20]
                rows.append(
                    row | {"row_id": row_id, "file": passage.file, "model_version": self._version}
                )
        return rows


def _statement(passage: Passage, row: dict[str, Any]) -> str:
    """What the text says and where, but nothing that another model or folder would change."""
    document = passage.doc_id
    if passage.file and (document == passage.file or document.startswith(f"{passage.file}:")):
        name = PurePath(passage.file).name.removesuffix(".gz")
        document = name + document.removeprefix(passage.file)
    start, sentence = row["sentence_start"], row["sentence"]
    ends = (row[f"drug{n}_{end}"] - start for n in (1, 2) for end in ("start", "end"))
    # Without white space, which differs between the forms in which a file is saved.
    places = [len("".join(sentence[:end].split())) for end in ends]
    return json.dumps([document, row["section"], "".join(sentence.split()), places])
