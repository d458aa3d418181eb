"""From rows of interactions to one row for each pair of drugs. SQLite keeps memory flat."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import RELATION_LABELS
from ddie_spacy.text.words import name_key

_EVIDENCE = ("score", "label", "sentence", "doc_id", "row_id")
COLUMNS: dict[str, type] = {
    "drug1": str,
    "drug2": str,
    "sentences": int,
    **dict.fromkeys((*RELATION_LABELS, "documents"), int),
    **dict.fromkeys(_EVIDENCE, str),
    "score": float,
}

# With max(), SQLite takes a group's other columns from the row that has the maximum.
_BEST = "key1, key2, name1, name2, max(score) AS score, label, sentence, doc_id, row_id"
_QUERY = f"""
    WITH spelt AS (SELECT {_BEST}, blinded FROM found GROUP BY key1, key2, exact),
    said AS (SELECT {_BEST} FROM spelt GROUP BY key1, key2, blinded),
    pairs AS (
        SELECT {_BEST}, count(*) AS sentences,
            {", ".join(f"sum(label = '{label}') AS '{label}'" for label in RELATION_LABELS)}
        FROM said GROUP BY key1, key2
    ),
    sources AS (SELECT key1, key2, count(DISTINCT doc_id) AS documents FROM found GROUP BY 1, 2)
    SELECT name1, name2, {", ".join(list(COLUMNS)[2:])} FROM pairs JOIN sources USING (key1, key2)
    ORDER BY sentences DESC, documents DESC, score DESC, key1, key2
"""


def drug_key(name: str) -> str:
    """Equal for spellings of one name, and for its plural: "NSAIDs", "NSAID"."""
    return name_key(name).removesuffix("s")


def _digest(text: str) -> bytes:
    return hashlib.blake2b("".join(text.casefold().split()).encode(), digest_size=12).digest()


def _entry(row: dict[str, Any]) -> tuple[Any, ...]:
    """Generic labels say the same with another name in the place of the brand."""
    sentence = blinded = row["sentence"]
    drugs = []
    for drug in sorted(("drug1", "drug2"), key=lambda drug: -len(row[drug])):
        name = row.get(f"{drug}_name") or " ".join(row[drug].split())
        blinded = blinded.replace(row[drug], drug_key(name).upper())
        drugs.append((drug_key(name), name))
    (key1, name1), (key2, name2) = sorted(drugs)
    evidence = map(row.get, _EVIDENCE)
    return key1, key2, name1, name2, _digest(sentence), _digest(blinded), *evidence


def summarize(
    rows: Iterable[dict[str, Any]], drugs: Collection[str] = ()
) -> Iterator[dict[str, Any]]:
    """The pairs with most sentences come first. With `drugs`, only pairs that have one of those."""
    wanted = set(map(drug_key, drugs))

    def is_wanted(row: dict[str, Any]) -> bool:
        names = (row.get(f"drug{n}{part}") or "" for n in (1, 2) for part in ("", "_name"))
        return any(drug_key(own) in wanted for name in names for own in (name, *name.split(" + ")))

    # A database with no name lies in a temporary file.
    with closing(sqlite3.connect("")) as database:
        columns = ["key1", "key2", "name1", "name2", "exact", "blinded", *_EVIDENCE]
        try:
            database.execute(f"CREATE TABLE found ({', '.join(columns)})")
            database.executemany(
                f"INSERT INTO found VALUES ({', '.join('?' * len(columns))})",
                (_entry(row) for row in rows if not wanted or is_wanted(row)),
            )
            for values in database.execute(_QUERY):
                yield dict(zip(COLUMNS, values, strict=True))
        except sqlite3.OperationalError as error:
            raise DdieError(
                f"The summary failed ({error}): point TMPDIR at a roomy disk."
            ) from error
