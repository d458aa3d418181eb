"""A grid file, as the list of training runs that it asks for."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.util import load_config

from ddie_spacy.errors import DdieError
from ddie_spacy.training.folds import check_fold

_KEYS = {"config", "steps", "settings", "folds", "seeds", "dev_sentences", "measure", "variants"}
_SHORT = {
    "relations": "components.ddi_relations",
    "encoder": "components.ddi_relations.model.encoder",
    "network": "components.ddi_relations.model.network",
}
_LOSS_POINTS = 20


class Run(NamedTuple):
    """Scored on its held-out `fold`, or else on the config's development set."""

    grid: str
    variant: str
    measure: str
    config: str
    fold: int | None
    seed: int
    dev_sentences: int | None
    # Equal for runs that would do the same, in whatever grid: see `_fingerprint`.
    key: str


def read_grids(path: Path, only: list[str]) -> list[Run]:
    """Every variant's first fold or seed comes first, so that a run cut short compares them all."""
    try:
        grids = srsly.read_yaml(path)["grids"]
        names = only or list(grids)
    except (ValueError, KeyError, TypeError, srsly.ruamel_yaml.YAMLError) as error:
        raise DdieError(f"{path} is no grid file ({error!r}): see docs/papers.md.") from error
    rounds: list[tuple[int, Run]] = []
    for name in names:
        if name not in grids:
            raise DdieError(f"{path} has no grid {name!r}: it has {', '.join(grids)}.")
        try:
            rounds += _runs(name, grids[name])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = error if isinstance(error, DdieError) else f"{error!r}: see docs/papers.md."
            raise DdieError(f"{path}, grid {name}: {cause}") from error
    return [run for _, run in sorted(rounds, key=lambda item: item[0])]


def _runs(name: str, grid: dict[str, Any]) -> Iterator[tuple[int, Run]]:
    for unknown in sorted(grid.keys() - _KEYS):
        raise DdieError(f"unknown key {unknown!r}: use {', '.join(sorted(_KEYS))}.")
    steps, limit = int(grid["steps"]), grid.get("dev_sentences")
    splits = [(fold, seed) for seed in grid.get("seeds", [0]) for fold in grid.get("folds", [None])]
    for variant, changes in grid["variants"].items():
        for turn, (fold, seed) in enumerate(splits):
            check_fold(fold)
            config = load_config(grid["config"])
            own = {
                "system.seed": seed,
                "corpora.train.held_out_fold": fold,
                "corpora.dev.limit": 0,
                "training.max_steps": steps,
                "training.optimizer.learn_rate.steps": steps,
                "training.eval_frequency": max(1, steps // _LOSS_POINTS),
            }
            for key, value in (own | grid.get("settings", {}) | (changes or {})).items():
                _set(config, key, value)
            key = _fingerprint(config.interpolate(), limit)
            measure = grid.get("measure", "f")
            yield turn, Run(name, str(variant), measure, config.to_str(), fold, seed, limit, key)


def _set(config: dict[str, Any], dotted: str, value: Any) -> None:
    """A misspelt key must not pass for a variant that makes no difference."""
    first, *rest = dotted.split(".")
    *sections, last = [*_SHORT.get(first, first).split("."), *rest]
    for section in sections:
        config = config.get(section) or {}
    if last not in config:
        raise DdieError(f"the config has no setting {dotted}: check its spelling.")
    config[last] = value


def _fingerprint(config: dict[str, Any], limit: int | None) -> str:
    """Of the settings and of the content of the files that they name."""
    paths = [Path(value) for value in config["paths"].values() if value]
    files = [file for path in paths for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    content = [config, limit, [_digest(file, file.stat().st_mtime_ns) for file in files]]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


@cache
def _digest(path: Path, _changed: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
