"""PubMed XML, from efetch or the baseline and update files, before and since 2017."""

from ddie_spacy.readers.markup import text_of
from ddie_spacy.readers.records import Block, Deleted, Fields, Items, Record, best_id
from ddie_spacy.readers.source import Source
from ddie_spacy.readers.xml_records import Element, read_records

_DELETIONS = ("DeleteCitation", "DeleteDocument")
_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument", *_DELETIONS)
_SETS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "BookDocumentSet")
ROOTS = (*_RECORDS, *_SETS, "eFetchResult")


def read(source: Source, _: Fields) -> Items:
    return read_records(source, _RECORDS, _convert)


def _convert(record: Element) -> Record | Deleted:
    if record.tag in _DELETIONS:
        return Deleted(len(record.findall("PMID")))
    citation = next(record.iter("MedlineCitation", "BookDocument"), record)
    article = next(citation.iterchildren("Article"), citation)
    titles = map(text_of, (article.find("ArticleTitle"), article.find("Book/BookTitle")))
    blocks = [Block("title", next(filter(None, titles), ""))]
    others = citation.xpath("OtherAbstract[not(@Language) or @Language='eng']/AbstractText")
    for part in article.findall("Abstract/AbstractText") + others:
        label = part.get("Label", "").strip()
        blocks.append(Block("abstract" if label in ("", "UNLABELLED") else label, text_of(part)))
    ids = {
        own.get("IdType"): own.text or "" for own in record.iterfind("*/ArticleIdList/ArticleId")
    }
    pmid = citation.findtext("PMID") or ids.get("pubmed", "")
    doc_id = best_id(pmid=pmid, pmcid=ids.get("pmc", ""), doi=ids.get("doi", ""))
    return Record(doc_id, [block for block in blocks if block.text])
