"""The `ddie` command. A command's module imports its heavy libraries only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from types import ModuleType
from typing import NoReturn

from ddie_spacy.cli import (
    convert,
    evaluate,
    experiment,
    export,
    extract,
    fetch_labels,
    label,
    lexicon,
    read,
    ship,
    summarize,
    vectors,
)
from ddie_spacy.errors import DdieError

_COMMANDS: tuple[ModuleType, ...] = (extract, read, summarize, evaluate, experiment, convert, label)
_COMMANDS += (fetch_labels, lexicon, vectors, export, ship)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    parser = argparse.ArgumentParser("ddie", description="Find drug-drug interactions in text.")
    parser.add_argument("--version", action="version", version=version("en-ddie"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # As after `| head`. Python would complain again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except KeyboardInterrupt:
        status = 130
    except ModuleNotFoundError as error:
        status = f"error: {error.name} is not installed: install en-ddie with its `train` extra."
    except OSError as error:
        status = f"error: {error}: check the path, its permissions and the free space."
    except DdieError as error:
        status = f"error: {error}"
    sys.exit(status or 0)
