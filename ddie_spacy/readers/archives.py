"""The files in folders and in zip archives."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.source import STANDARD_INPUT, Allowance, check_exists

MAX_DEPTH = 3

_COMPANIONS = set(".bmp .dtd .eps .gif .jpeg .jpg .key .md5 .png .svg .tif .tiff .xsd .xsl".split())


def is_companion(name: str) -> bool:
    """Whether this path inside a folder or zip is a picture, a checksum, a schema or hidden."""
    path = PurePosixPath(name.lower())
    return (
        path.suffix in _COMPANIONS
        or path.name in ("thumbs.db", "desktop.ini")
        or any(part.startswith((".", "~$", "__macosx")) and part != ".." for part in path.parts)
    )


def list_files(paths: Iterable[Path]) -> tuple[list[Path], int]:
    """These files and those in these folders, and how many companions were left out."""
    files, skipped = [], 0
    for path in paths:
        check_exists(path)
        if path == STANDARD_INPUT or not path.is_dir():
            files.append(path)
            continue
        found = list(_files_in(path))
        kept = [own for own in found if not is_companion(own.relative_to(path).as_posix())]
        if not kept:
            raise DdieError(f"The folder {path} holds no documents: check the name.")
        files += kept
        skipped += len(found) - len(kept)
    return files, skipped


def _files_in(folder: Path) -> Iterator[Path]:
    """At any depth, in order of name. A folder that cannot be listed is given as if a file."""
    seen = {folder.resolve()}
    unlisted: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unlisted.append, followlinks=True):
        yield from (Path(parent, name) for name in sorted(files))
        targets = {Path(parent, name).resolve(): name for name in sorted(folders)}
        folders[:] = [name for target, name in targets.items() if target not in seen]
        seen |= targets.keys()
    yield from (Path(error.filename) for error in unlisted)


def open_zip(file: Any, allowance: Allowance) -> zipfile.ZipFile:
    """Refused by its stated sizes, since `zipfile` never gives more of a member than those."""
    size = file.seek(0, os.SEEK_END)
    try:
        archive = zipfile.ZipFile(file)
    except NotImplementedError as error:  # A version of the format that does not exist.
        raise zipfile.BadZipFile(error) from error
    allowance.check(sum(member.file_size for member in archive.infolist()), size)
    for member in archive.infolist():
        allowance.check(member.file_size, member.compress_size)
    return archive


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Any:
    try:
        # `zipfile` does not bound the memory that one read of bzip2 or LZMA takes.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        return archive.open(member)
    except RuntimeError as error:
        raise DdieError(
            f"{name} has a password or an unusual compression: unpack the zip first."
        ) from error
