"""RIS and MEDLINE (.nbib): one tagged field to a line, which further lines may continue.

rispy holds a whole file in memory, and drops a record that lacks its ER line without a word.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import MAX_RECORD, Fields, Items, best_id, citation, too_large
from ddie_spacy.readers.source import Source

RIS = re.compile(r"^TY[ \xa0]{1,2}[-–]\s?[A-Za-z]*\s*$", re.MULTILINE)
MEDLINE = re.compile(r"^(?:PMID- ?\d+|PMC - PMC\d+)\s*^[A-Z]{2,4} *-", re.MULTILINE)

# A word processor may have made no-break spaces and dashes of the separators.
_RIS_FIELD = re.compile(r"([A-Z][A-Z0-9])[ \xa0]{1,2}[-–](?:\s|$)(.*)")
_MEDLINE_FIELD = re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](.*)")
_PUBMED_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed)/(\d+)")


class _Entry:
    def __init__(self, line: int) -> None:
        self.line = line
        self.size = 0
        self.fields: dict[str, list[list[str]]] = defaultdict(list)

    def all(self, *tags: str) -> list[str]:
        """The distinct values of these tags, without the empty ones."""
        values = (" ".join(lines).strip() for tag in tags for lines in self.fields.get(tag, []))
        return list(dict.fromkeys(filter(None, values)))

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


def _entries(
    source: Source, field: re.Pattern[str], begins: Callable[[_Entry, str], bool]
) -> Iterator[_Entry]:
    """What stands between entries, such as Ovid's numbers and link lines, is passed over."""
    entry, lines = None, []
    for number, line in source.lines():
        if found := field.match(line):
            if entry and begins(entry, found[1]):
                yield entry
                entry = None
            entry = entry or _Entry(number)
            lines = [found[2].strip()]
            entry.fields[found[1]].append(lines)
        elif entry and line.strip():
            lines.append(line.strip())
        if entry and "ER" in entry.fields:
            if len(entry.fields) > 1:
                yield entry
            entry = None
        elif entry:
            entry.size += len(line)
            if entry.size > MAX_RECORD:
                raise too_large(f"{source.name}:{entry.line}")
    if entry:
        yield entry


def _wrong_format(source: Source, what: str) -> DdieError:
    return DdieError(f"{source.name} has no {what} record: check the file, and --format.")


def read_ris(source: Source, _: Fields) -> Items:
    entry = None
    for entry in _entries(source, _RIS_FIELD, lambda own, tag: tag == "TY" and tag in own.fields):
        texts = [("title", entry.first("TI", "T1", "CT", "BT"))]
        texts += [("abstract", text) for text in entry.all("AB", "N2")]
        yield citation(_ris_id(entry), texts)
        if "ER" not in entry.fields:
            yield DdieError(
                f"{source.name}:{entry.line}: the record was read, but it has no ER line and may "
                "be cut short: export it again."
            )
    if entry is None:
        raise _wrong_format(source, "RIS")


def _ris_id(entry: _Entry) -> str | None:
    """RIS has no tag for a PMID, and each database puts it in another."""
    origin = " ".join(entry.all("DB", "DP")).lower()
    links = " ".join(entry.all("UR", "L2"))
    tags = ["PM"]
    tags += ["C2"] * ("scopus" in origin or "scopus.com" in links)
    tags += ["C5"] * ("embase" in origin or "medline" in origin)
    if "embase" not in origin and any(name in origin for name in ("medline", "pubmed", "nlm")):
        tags += ["AN", "ID"] if "ovid" in origin else ["AN"]
    candidates = (best_id(pmid=own) for own in entry.all(*tags) + _PUBMED_LINK.findall(links))
    pmcid = next((own for own in entry.all("C2") if own.startswith("PMC")), "")
    doi = " ".join(entry.all("DO", "DI") or entry.all("M3"))
    return next(filter(None, candidates), None) or best_id(pmcid=pmcid, doi=doi)


def read_medline(source: Source, _: Fields) -> Items:
    def begins(entry: _Entry, tag: str) -> bool:
        # PubMed's records begin with PMID, and PubMed Central's with PMC.
        return tag in entry.fields and tag in ("PMID", "TI", next(iter(entry.fields)))

    entry = None
    for entry in _entries(source, _MEDLINE_FIELD, begins):
        texts = [("title", entry.first("TI", "BTI"))]
        languages = ["".join(own) for own in entry.fields.get("OABL", [])]
        others = [
            text for n, text in enumerate(entry.all("OAB")) if languages[n : n + 1] in ([], ["eng"])
        ]
        texts += [("abstract", text) for text in entry.all("AB") + others]
        doi = next((own for own in entry.all("LID", "AID") if own.endswith("[doi]")), "")
        yield citation(best_id(pmid=entry.first("PMID"), pmcid=entry.first("PMC"), doi=doi), texts)
    if entry is None:
        raise _wrong_format(source, "MEDLINE")
