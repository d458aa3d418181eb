"""Looks names up in PubChem through PubChemPy, with the care that PubChemPy leaves to callers."""

import hashlib
import json
import logging
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.own_names import describe_structure
from ddie_spacy.schema import Drug
from ddie_spacy.text.words import plain
from ddie_spacy.writers.atomic import replacing

# PubChem allows five requests a second, and 400 a minute.
_INTERVAL = 0.22
_MAX_NAME = 300
# After so many names have failed in a row, PubChem is left alone for so many seconds.
_FAILURES, _REST = 3, 60
# PubChem would give such an abbreviation to some other compound.
_ABBREVIATION = re.compile(r".{0,3}|[A-Z]{4}")


class Lookup(NamedTuple):
    status: Literal["found", "not found", "failed"]
    drug: Drug | None = None
    error: str | None = None


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "en_ddie" / "pubchem"


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """PubChemPy has no time-out, and the socket module's would hold for the whole process."""
    result: Future[Any] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return result.result(seconds)


class PubChem:
    """Answers are kept on disk, "not found" too. Failures are not, and never raise."""

    def __init__(
        self,
        cache: str | Path | None = None,
        *,
        timeout: float = 10.0,
        retries: int = 2,
        backoff: float = 1.0,
    ) -> None:
        if timeout <= 0 or retries < 0 or backoff < 0:
            raise DdieError("PubChem needs a time-out above 0, and no negative retries or backoff.")
        self.cache = Path(cache).expanduser() if cache else default_cache()
        self.timeout = timeout
        self.retries = retries
        self.backoff = backoff
        self.on_failure: Callable[[str], Any] | None = None
        self._failures = 0
        self._resting_until = 0.0

    def lookup(self, name: str) -> Lookup:
        name = " ".join(plain(name.replace("®", "").replace("™", "")).split())
        if _ABBREVIATION.fullmatch(name) or len(name) > _MAX_NAME or not name.isprintable():
            return Lookup("not found")
        path = self.cache / f"{hashlib.sha256(name.lower().encode()).hexdigest()[:32]}.json"
        try:
            stored = json.loads(path.read_bytes())["drug"]
            return Lookup("found", Drug(**stored)) if stored else Lookup("not found")
        except (OSError, ValueError, KeyError, TypeError):
            pass  # Not there, or damaged: ask again.
        result = self._ask(name)
        if result.status == "failed":
            self._report(
                f"The PubChem lookup of {name!r} failed ({result.error}): try again later."
            )
            return result
        try:
            with replacing(path) as draft:
                draft.write_text(
                    json.dumps({"name": name, "drug": result.drug and asdict(result.drug)})
                )
        except OSError as error:
            self._report(f"Cannot write to the PubChem cache ({error}): choose another folder.")
        return result

    def _report(self, message: str) -> None:
        (self.on_failure or logging.getLogger(__name__).warning)(message)

    def _wait_for_turn(self) -> None:
        """All threads and processes that share the cache share the rate limit."""
        from filelock import FileLock

        self.cache.mkdir(parents=True, exist_ok=True)
        with FileLock(self.cache / "turn.lock"):
            time.sleep(_INTERVAL)

    def _ask(self, name: str) -> Lookup:
        import pubchempy

        if time.monotonic() < self._resting_until:
            return Lookup("failed", error=f"not sent, as {_FAILURES} in a row had failed")
        for attempt in range(self.retries + 1):
            time.sleep(self.backoff * (2**attempt // 2))
            try:
                self._wait_for_turn()
                rows = _within(
                    self.timeout,
                    lambda: pubchempy.get_properties(["SMILES", "Title"], name, "name"),
                )
                result = _interpret(name, rows)
            except pubchempy.BadRequestError as error:  # It is about this name, not the service.
                return Lookup("failed", error=str(error))
            except Exception as error:  # Those of urllib, http and json come through unwrapped.
                cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            else:
                self._failures = 0
                return result
        self._failures += 1
        if self._failures >= _FAILURES:
            self._resting_until = time.monotonic() + _REST
        return Lookup("failed", error=cause)


def _interpret(name: str, rows: list[dict[str, Any]]) -> Lookup:
    """A name that several different compounds have counts as not found."""
    found = [(row, describe_structure(row["SMILES"])) for row in rows if row["CID"]]
    skeletons = {((structure or ("", ""))[1] or "")[:14] for _, structure in found}
    if len(skeletons) != 1 or (structure := found[0][1]) is None:
        return Lookup("not found")
    row = found[0][0]
    title = " ".join(str(row.get("Title") or name).split())
    # A title in title case is an ordinary name, and the lexicon has those in lower case.
    preferred = title.lower() if title.istitle() else title
    return Lookup("found", Drug(preferred, *structure, pubchem_cid=int(row["CID"])))
