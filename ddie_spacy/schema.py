"""Labels and plain records. Offsets count characters, and ends are exclusive."""

from dataclasses import dataclass
from typing import NamedTuple

MENTION_LABELS = ("DRUG", "BRAND", "GROUP", "DRUG_N")
RELATION_LABELS = ("mechanism", "effect", "advise", "int")
CLASSES = ("none", *RELATION_LABELS)
# The types in which one drug acts on the other.
DIRECTED = ("mechanism", "effect")

# The relation network's outputs: the classes, then these two columns.
FIRST_ACTS = len(CLASSES)
DENIED = FIRST_ACTS + 1
PAIR_OUTPUTS = DENIED + 1

# The tagger's outputs: outside, then "begins" and "inside" for each label.
TAGS = ("O", *(f"{place}-{label}" for place in "BI" for label in MENTION_LABELS))

# A span group of this name replaces `doc.ents` as the source of mentions.
MENTIONS_KEY = "ddi_mentions"

Offsets = tuple[int, int]


@dataclass(frozen=True)
class Drug:
    """A lexicon entry. What the lexicon does not know for certain is None."""

    name: str
    smiles: str | None = None
    inchikey: str | None = None
    unii: str | None = None
    drugbank_id: str | None = None
    pubchem_cid: int | None = None


class Mention(NamedTuple):
    """A drug mention. A discontinuous one lists its `parts`; one of them stands for it."""

    start: int
    end: int
    label: str
    parts: tuple[Offsets, ...] = ()


class LabelledPair(NamedTuple):
    """Two mentions by index, first < second, with a probability for each of `CLASSES`."""

    first: int
    second: int
    classes: tuple[float, ...]
    first_acts: float | None = None
    denied: float | None = None

    @property
    def label(self) -> str:
        return CLASSES[self.classes.index(max(self.classes))]


class LabelledSentence(NamedTuple):
    """A training or test sentence, with its mentions in text order."""

    text: str
    mentions: tuple[Mention, ...]
    pairs: tuple[LabelledPair, ...] = ()
    source: str = ""
    document: str = ""


def certain(label: str) -> tuple[float, ...]:
    """The class probabilities of a pair that is known to have this label."""
    return tuple(float(label == name) for name in CLASSES)


@dataclass(frozen=True)
class Product:
    """What a drug label is about."""

    name: str | None
    ingredients: tuple[str, ...]
    set_id: str | None
    version: str | None


@dataclass(frozen=True)
class TableRow:
    """`heading` is the last row above that spans the table. A cell is (column header, text)."""

    caption: str
    heading: str
    cells: tuple[tuple[str, str], ...]


class Passage(NamedTuple):
    """Text to annotate. It begins at `offset` when its section's passages are laid end to end.

    `record` is the document's number in its file.
    """

    doc_id: str
    section: str | None
    text: str
    offset: int = 0
    file: str = ""
    record: int = 1
    table_row: TableRow | None = None
    product: Product | None = None

    @property
    def document(self) -> tuple[str, int, str]:
        """Equal for the passages of one document, even where documents share a `doc_id`."""
        return self.file, self.record, self.doc_id
