import pytest

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import Reader


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Gives a file's passages and faults in order. `read.reader` and `read.notes` tell more."""
    folder = tmp_path_factory.mktemp("inputs")

    def read(name, content, **settings):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        items, read.notes = [], []
        read.reader = Reader(
            folder / name, on_error=items.append, on_note=read.notes.append, **settings
        )
        for passage in read.reader:
            items.append(passage)
        return items

    return read


@pytest.fixture(scope="module")
def texts(read):
    """As `read`, with each passage as (doc_id, section, text) and each fault as its message."""

    def texts(*arguments, **settings):
        items = read(*arguments, **settings)
        return [str(own) if isinstance(own, DdieError) else own[:3] for own in items]

    return texts
