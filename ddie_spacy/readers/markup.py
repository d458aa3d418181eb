"""The text of PubMed, JATS and SPL elements, whose tags differ but seldom clash."""

import re

from ddie_spacy.readers.xml_records import Element

# XML cannot hold these characters, so they can mark breaks until white space has been tidied.
_PARAGRAPH, _LINE, _LIST, _ITEM = "\1", "\2", "\3", "\4"
_BREAKS = re.compile(" ?[\1-\4][ \1-\4]*")
_BLOCKS = frozenset(
    """attrib caption code def-item disp-quote p paragraph preformat sec speech statement subtitle
    text title verse-line""".split()
)
_SPACED = frozenset("def disp-formula given-names label suffix surname term".split())
_UNREAD = frozenset(
    """alt-text annotation annotation-xml object-id permissions ref-list sec-meta
    tex-math""".split()
)
# These may stand in the middle of a sentence, and are read after it.
_FLOATS = frozenset(
    """array boxed-text fig fig-group fn footnote supplementary-material table table-wrap
    table-wrap-group""".split()
)
_NOTE_MARK = re.compile(r"(?:[a-z]|\d{1,3})(?: ?[,–-] ?(?:[a-z]|\d{1,3}))*")
_WORD_END = re.compile(r"[A-Za-z]{5}[.,;]?\Z")


class Prose:
    """Collects text: paragraphs part at a blank line, and list items begin with a bullet."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self.floats: list[Element] = []

    def add_content(self, element: Element) -> "Prose":
        self.add_text(element.text)
        for child in element:
            self.add(child)
            self.add_text(child.tail)
        return self

    def add_text(self, text: str | None) -> None:
        if text:
            self._parts.append(text)

    def add(self, element: Element) -> None:
        tag = element.tag
        if tag in _UNREAD:
            return
        if tag in _FLOATS:
            self.floats.append(element)
        elif tag == "math":
            tokens = element.xpath(".//text()[not(ancestor::annotation|ancestor::annotation-xml)]")
            self.add_text("".join(token.strip() for token in tokens))
        elif tag == "alternatives":
            readable = (
                own for own in element if own.tag not in _UNREAD and "graphic" not in own.tag
            )
            if (first := next(readable, None)) is not None:
                self.add(first)
        elif tag in ("sup", "xref") and self._is_note_mark(element):
            self.add_text(f"[{''.join(element.itertext()).strip('[] ')}]")
        else:
            before, after = _breaks(element)
            self.add_text(before)
            self.add_content(element)
            self.add_text(after)

    def _is_note_mark(self, element: Element) -> bool:
        """A raised mark would else become part of a name: "warfarin12", "Rifampina"."""
        if not (text := "".join(element.itertext()).strip()):
            return False
        if element.tag == "xref":
            return element.get("ref-type") in ("fn", "table-fn") or element.find("sup") is not None
        before = self._parts[-1][-6:] if self._parts else ""
        return element.find("xref") is not None or bool(
            _NOTE_MARK.fullmatch(text) and _WORD_END.search(before)
        )

    def _joined(self) -> str:
        return " ".join("".join(self._parts).split()).rstrip(" \1\2\3\4")

    def text(self) -> str:
        return _BREAKS.sub(_spell_break, self._joined()).strip()

    def line(self) -> str:
        """On one line, as a table cell or a title is."""
        return _BREAKS.sub(_spell_in_line, self._joined().lstrip(" \1\2\3\4"))


def _breaks(element: Element) -> tuple[str, str]:
    tag = element.tag
    if tag in ("br", "break"):
        return _LINE, ""
    if tag == "list":
        return _LIST, _PARAGRAPH
    if tag in ("item", "list-item"):
        return _ITEM, ""
    if tag in _SPACED or (tag == "caption" and element.getparent().tag == "item"):
        return " ", " "
    return (_PARAGRAPH, _PARAGRAPH) if tag in _BLOCKS else ("", "")


def _spell_break(found: re.Match[str]) -> str:
    marks = found[0]
    if _ITEM in marks:  # After a colon, the items may complete the sentence.
        apart = _LIST in marks and not found.string.endswith(":", 0, found.start())
        own_bullet = found.string.startswith("•", found.end())
        return "\n" * (1 + apart) + "• " * (not own_bullet)
    return "\n" if marks.strip() == _LINE else "\n\n"


def _spell_in_line(found: re.Match[str]) -> str:
    punctuated = found.string[found.start() - 1] in ".,;:"
    return " " if punctuated or found[0].strip() == _LINE else "; "


def line_of(element: Element | None) -> str:
    return "" if element is None else Prose().add_content(element).line()


def text_of(element: Element | None) -> str:
    return "" if element is None else Prose().add_content(element).text()
