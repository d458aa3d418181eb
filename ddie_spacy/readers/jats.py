"""JATS articles, as PubMed Central gives them: alone, in a set, or through OAI-PMH."""

from collections.abc import Iterator
from itertools import groupby

from ddie_spacy.readers.markup import line_of
from ddie_spacy.readers.records import Block, Fields, Items, Record, best_id
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.tables import read_blocks
from ddie_spacy.readers.xml_records import Element, read_records

ROOTS = ("article", "pmc-articleset", "OAI-PMH")

_PARTS = frozenset(
    """ack app app-group back body floats-group floats-wrap front front-stub notes response sec
    sub-article""".split()
)
_NAMES = {"ack": "acknowledgements", "app": "appendix", "floats-group": "floats"}
_NAMES |= {"floats-wrap": "floats"}


def read(source: Source, _: Fields) -> Items:
    return read_records(source, ["article"], _convert)


def _convert(article: Element) -> Record:
    found = article.iterfind("front/article-meta/article-id")
    ids = {own.get("pub-id-type"): own.text or "" for own in found}
    pmcid = ids.get("pmcid") or ids.get("pmc", "")
    doc_id = best_id(pmid=ids.get("pmid", ""), pmcid=pmcid, doi=ids.get("doi", ""))
    return Record(doc_id, list(_part(article, "body", [])))


def _front(front: Element) -> Iterator[Block]:
    meta = next(front.iterchildren("article-meta"), front)
    for title in meta.xpath("title-group/article-title|title-group/subtitle"):
        if text := line_of(title):
            yield Block("title", text)
    for abstract in meta.iterchildren("abstract"):
        yield from _part(abstract, "abstract", ["abstract"])


def _part(part: Element, name: str, titles: list[str]) -> Iterator[Block]:
    """A section is named by the titles above it, or else by where it stands."""
    for is_part, children in groupby(part, lambda child: child.tag in _PARTS):
        if not is_part:
            yield from read_blocks(" / ".join(titles) or name, children)
            continue
        for child in children:
            if child.tag in ("front", "front-stub"):
                yield from _front(child)
            else:
                title = line_of(child.find("title"))
                own = name if child.tag == "sec" else _NAMES.get(child.tag, child.tag)
                yield from _part(child, own, [*titles, title[:200]] if title else titles)
