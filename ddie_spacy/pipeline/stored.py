"""spaCy's four serialisation methods, for a component whose state is a few named files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self, cast

import srsly

from ddie_spacy.errors import DdieError


class StoredAsFiles:
    """Run-time settings are never stored here, so those given to `spacy.load` take effect."""

    name: str

    def files(self) -> dict[str, bytes]:
        """The state, which is empty for a component that has none yet."""
        raise NotImplementedError

    def load(self, files: dict[str, bytes]) -> None:
        raise NotImplementedError

    def _restore(self, files: dict[str, bytes], place: str) -> Self:
        try:
            if files:
                self.load(files)
        except KeyError as error:
            raise DdieError(
                f"{error.args[0]} is missing from {place}: reinstall the pipeline or save it again."
            ) from error
        except DdieError:
            raise
        except Exception as error:  # Each library has its own class, and some use this one.
            raise DdieError(
                f"A file in {place} is damaged ({type(error).__name__}): "
                "reinstall the pipeline or save it again."
            ) from error
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return cast(bytes, srsly.msgpack_dumps(self.files()))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(srsly.msgpack_loads(bytes_data), f"the bytes of {self.name}")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self.files().items():
            (Path(path) / name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = {file.name: file.read_bytes() for file in Path(path).glob("*") if file.is_file()}
        return self._restore(files, str(path))
