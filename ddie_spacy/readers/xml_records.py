"""The records of an XML file, one at a time. Nothing is fetched and no entity is expanded.

Records are found by their tags and parsed apart. So memory is flat, a broken record spoils no
other, and downloads that were joined end to end can be read.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from html.entities import html5
from typing import Any, TypeVar

from lxml import etree

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import MAX_RECORD, too_large
from ddie_spacy.readers.source import Source

Element = Any
Converted = TypeVar("Converted")

_CHUNK = 2**17
# A file with no records that has more bytes than this is in some other format.
_EMPTY_SET = 1_000
_PROLOG = re.compile(
    rb"(?>\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?>[^\[>]|\[.*?\](?=\s*>))*+>)*+"
    rb"(?P<tag><(?P<name>[\w:.-]+)(?:\s[^<>]*)?/?>)",
    re.DOTALL,
)
_QUOTED = {b"<!--": re.compile(rb"-->"), b"<![CDATA[": re.compile(rb"\]\]>")}
_IN_NAMESPACE = etree.XPath("//*[namespace-uri()]")
# The DTDs declare these prefixes, so a file need not.
_WRAPPER = b"<all %s>" % b" ".join(
    b'xmlns:%s="urn:%s"' % (own, own) for own in b"ali mml oasis xlink xsi".split()
)
_NAMED_CHARACTER = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w{1,32};)")
# NCBI puts these in the place of a record that it could not give.
_ERRORS = ("error", "ERROR")


def root_of(name: str, head: bytes) -> re.Match[bytes]:
    """All up to the end of the root's start tag."""
    if found := _PROLOG.match(head):
        return found
    raise DdieError(f"{name} does not begin as XML does: check the file, and --format.")


def _character(found: re.Match[bytes]) -> bytes:
    """JATS names characters as HTML does, in a DTD that is not loaded."""
    characters = html5.get(found[1].decode(), "")
    return b"".join(b"&#%d;" % ord(own) for own in characters) or found[0]


def parse(xml: bytes, encoding: str | None = None) -> Element:
    """The tree, without namespaces. libxml2 refuses one that is over 256 elements deep."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    root: Element = etree.fromstring(_NAMED_CHARACTER.sub(_character, xml), parser)
    for entity in root.iter(etree.Entity):
        raise DdieError(f"the entity {entity.text} is never expanded: write its text in its place.")
    for element in _IN_NAMESPACE(root):
        element.tag = element.tag.rpartition("}")[2]
    return root


@cache
def _tags(*names: str) -> re.Pattern[bytes]:
    choice = "|".join(map(re.escape, names)).encode()
    return re.compile(rb"<(?:!--|!\[CDATA\[|(/?)(%s)(?:\s[^<>]*?)?(/?)>)" % choice)


class _Scanner:
    """Moves through a stream, keeping the bytes from `hold` on while they are within the limit."""

    def __init__(self, stream: Any, head: bytes) -> None:
        self._stream = stream
        self._buffer = bytearray(head)
        self._counted, self._line = 0, 1
        self.at = self.begin = 0
        self.passed = len(head)
        self.hold: int | None = None

    def line(self) -> int:
        """Of the last match."""
        self._line += self._buffer.count(b"\n", self._counted, self.begin)
        self._counted = self.begin
        return self._line

    def held(self) -> bytes | None:
        hold, self.hold = self.hold, None
        fits = hold is not None and self.at - hold <= MAX_RECORD
        return bytes(self._buffer[hold : self.at]) if fits else None

    def _search(self, pattern: re.Pattern[bytes]) -> tuple[bytes, ...] | None:
        while not (found := pattern.search(self._buffer, self.at)):
            # A tag may lie across two chunks.
            self.begin = self.at = max(self.at, len(self._buffer) - _CHUNK // 16)
            if self.hold is not None and self.at - self.hold > MAX_RECORD:
                self.hold = None
            self.line()
            drop = self.at if self.hold is None else self.hold
            del self._buffer[:drop]
            self.at = self.begin = self._counted = self.at - drop
            self.hold = None if self.hold is None else 0
            if not (chunk := self._stream.read1(_CHUNK)):
                return None
            self._buffer += chunk
            self.passed += len(chunk)
        self.begin, self.at = found.span()
        return tuple(bytes(own or b"") for own in (found[0], *found.groups()))

    def next_tag(self, *names: str) -> tuple[str, bool, bool] | None:
        """The next such tag outside comments: its name, whether it opens and whether it closes."""
        while found := self._search(_tags(*names)):
            if found[0] not in _QUOTED:
                return found[2].decode(), not found[1], bool(found[1] or found[3])
            self._search(_QUOTED[found[0]])
        return None


def read_records(
    source: Source, names: Collection[str], convert: Callable[[Element], Converted]
) -> Iterator[Converted | DdieError]:
    """Convert each element that has one of these names. The root may be one itself."""
    stream = source.utf8()
    head = b""
    while (
        not _PROLOG.match(head.lstrip()) and len(head) < _CHUNK and (more := stream.read1(_CHUNK))
    ):
        head += more
    prolog = root_of(source.name, head.lstrip())
    root = prolog["name"].decode()
    # Each record is parsed inside the file's own start, which has its encoding and namespaces.
    start, end, depth = prolog[0][: prolog.start("tag")] + _WRAPPER, b"</all>", "*"
    if root not in names:
        start, end, depth = start + prolog["tag"], b"</%s></all>" % prolog["name"], "*/*"
    encoding = None if source.encoding == "utf-8-sig" else "utf-8"

    scanner = _Scanner(stream, head)
    scanner.at = len(head) - len(head.lstrip()) + prolog.start("tag")
    ended, count = True, 0
    while tag := scanner.next_tag(root, *names, *_ERRORS):
        name, opens, closes = tag
        line = scanner.line()
        if name == root and root not in names:
            ended = closes
            continue
        count += 1
        place = f"{source.name}:{line} (record {count})"
        if not opens:
            yield DdieError(f"{place}: </{name}> has no start tag: mend it, or download it again.")
            continue
        scanner.hold = scanner.begin
        last = tag if closes else scanner.next_tag(name)
        xml = scanner.held()
        if last is None:
            raise DdieError(f"{place}: the file ends inside this record: download it again.")
        if not closes and last[1]:
            scanner.at = scanner.begin
            yield DdieError(f"{place}: <{name}> has no end tag: mend it, or download it again.")
        elif xml is None:
            yield too_large(place)
        else:
            try:
                element = parse(start + xml + end, encoding).find(depth)
                if name in _ERRORS:
                    raise DdieError(f"the download holds an error: {str(element.text)[:200]!r}.")
                yield convert(element)
            except etree.XMLSyntaxError as error:
                line += max(0, error.lineno - 1 - start.count(b"\n"))
                cause = re.sub(r",? line \d+.*|, use XML_PARSE.*", "", error.msg, flags=re.DOTALL)
                yield DdieError(
                    f"{source.name}:{line} (record {count}): broken XML ({cause.strip()}): "
                    "mend it, check its encoding, or download it again."
                )
            except DdieError as error:
                yield DdieError(f"{place}: {error}")
    if not ended:
        raise DdieError(f"{source.name} ends early, after record {count}: download it again.")
    if not count and scanner.passed > _EMPTY_SET:
        raise DdieError(f"{source.name} has no <{next(iter(names))}>: check it, and --format.")
