"""The options that fit a run into a CI runner: its shard, its state and its sanitizer."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fuzzops.core.errors import UsageError
from fuzzops.execute import environments

SANITIZER = "compute-sanitizer"
NO_SANITIZER = f"{SANITIZER} is not on PATH, nor in CUDA_HOME, so --sanitize does nothing."


def shard(text: str) -> tuple[int, int]:
    """Its place, from 0, and the number of shards."""
    match = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text.strip(), re.ASCII)
    number, count = map(int, match.groups()) if match else (0, 0)
    if not 1 <= number <= count:
        raise UsageError(f"{text!r} is not a shard. Write I/N with I from 1 to N, as in 2/4.")
    return number - 1, count


def state(options: Mapping[str, Any], corpus: Path) -> Path | None:
    """Each corpus and shard has a file of its own. A run that is to be repeatable has none unless asked."""
    if "state" in options or "max-cases" in options:
        return options.get("state")
    return _own_file("state", f"{corpus.resolve()} {options.get('shard', '')}")


def last_run(corpus: Path) -> Path:
    """Where the JSON report of the latest run on a corpus is kept for `fuzzops report`."""
    return _own_file("runs", str(corpus.resolve()))


def _own_file(folder: str, owner: str) -> Path:
    return environments.home() / folder / f"{hashlib.sha256(os.fsencode(owner)).hexdigest()[:16]}.json"


def sanitizer() -> str:
    """Empty if it is not installed."""
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "bin")
    return shutil.which(SANITIZER) or shutil.which(SANITIZER, path=toolkit) or ""
