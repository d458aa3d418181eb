"""Sentence boundaries for biomedical prose, by rule."""

import re
from collections.abc import Iterator

# A period after these never ends a sentence. Case matters: "Ms." does not, but "20 ms." may.
_NEVER_FINAL = frozenset(
    "cf Cf Dr Drs e.g E.g E.G eg i.e I.E ie incl Mr Mrs Ms Prof St viz vs Vs VS".split()
)
# After these, and after "p.o." and its like, only a word in title case begins a sentence.
_RARELY_FINAL = frozenset(
    """al approx ca co conc corp eq etc fig figs inc ltd no nos ref refs resp sp spp st tab tabs vol
    wt""".split()
)
_UNITS = frozenset("g h hr hrs iu kg mcg mg min ml wk".split())

_SPACE = r"[^\S\r\n\f\u2029]"
_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_BOUNDARY = re.compile(
    rf"(?P<paragraph>{_NEWLINE}{_SPACE}*+{_NEWLINE}|[\f\u2029])\s*+"
    rf"|(?P<stop>[.?!])[\"'”’)\]]{{0,3}}(?:\[[\d,–\- ]{{1,20}}\]|[¹²³⁰⁴-⁹]{{1,3}})?\s++"
    rf"|(?P<line>{_NEWLINE}){_SPACE}*+"
)
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"[\"'“‘(\[]*(\w*)")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_BULLET = re.compile(r"(?:[•◦▪■●*\-–]|\d{1,2}(?:\.\d{1,2})*[.)]?)[ \t]+")
_GLUE = frozenset(
    """a an and as at but by for from in including is nor of on or than that the to when while
    with""".split()
)
# No hard-wrapped line is this long.
_WRAP_LENGTH = 160
_OPENERS = frozenset(
    """After Although An As At Because But Caution Concomitant Concurrent Do For However If In It
    No On Patients The There These They This Thus We When While""".split()
)


def sentence_starts(text: str) -> Iterator[int]:
    """The offset of the first character of each sentence but the first."""
    begun = len(text) - len(text.lstrip())
    for found in _BOUNDARY.finditer(text, begun):
        start = found.end()
        if start == len(text):
            return
        if found["stop"]:
            ends = _is_blank_line(found[0]) or _stop_ends(text, begun, found.start(), start)
        elif found["line"]:
            ends = _line_ends(text, begun, found.start(), start)
        else:
            ends = True
        if ends:
            begun = start
            yield start


def _is_blank_line(gap: str) -> bool:
    return len(f"{gap}.".splitlines()) > 2


def _next_word(text: str, start: int) -> str:
    found = _NEXT_WORD.match(text, start)
    return found[1] if found else ""


def _stop_ends(text: str, begun: int, stop: int, start: int) -> bool:
    found = _LAST_WORD.search(text, max(begun, stop - 24), stop)
    last, following = found[0] if found else "", _next_word(text, start)
    if text[stop] != ".":
        return not following.islower()
    if last in _NEVER_FINAL:
        return False
    if last.replace(".", "").isdigit() and stop - len(last) == begun:
        return False  # The number of a list item or a section.
    if _DOTTED.fullmatch(last) or last.lower() in _RARELY_FINAL:
        return following.istitle() and text[start] not in "([" and not _in_brackets(text, stop)
    if len(last) == 1 and last.isalpha():  # "E. coli", but "vitamin K. The"
        return following[:1].isupper()
    if following.isalpha() and following.islower():
        # "beta-Blockers" and text in lower case, but not "admin. daily" or "5 mg. twice".
        return len(last) > 5 or text.startswith("-", start + len(following))
    return not (text[start] in "([" and last.lower() in _UNITS)


def _in_brackets(text: str, position: int) -> bool:
    before = text[max(0, position - 60) : position + 2]
    return before.rfind("(") > before.rfind(")")


def _line_ends(text: str, begun: int, end: int, start: int) -> bool:
    """A lone line break is a wrap, except after a heading and before a list item or sentence."""
    lines = text[max(begun, end - _WRAP_LENGTH) : end].splitlines()
    words = lines[-1].split() if lines else []
    if not words or words[-1][-1] in ",;(-/" or words[-1].lower() in _GLUE:
        return False
    if bullet := _BULLET.match(text, start):
        # Items of a word or two complete the sentence that leads in to them.
        item = text[bullet.end() : bullet.end() + _WRAP_LENGTH].splitlines()[:1]
        return bool(item) and item[0][:1].isupper() and len(item[0].split()) > 4
    following = _next_word(text, start)
    if following in _OPENERS:
        return True
    if not following.istitle() or len(lines) > 1 or words[-1][-1] == ":":
        return False
    is_heading = all(not word[0].islower() or word in _GLUE for word in words)
    return is_heading or end - begun >= _WRAP_LENGTH
