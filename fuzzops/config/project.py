"""`[tool.fuzzops]` in the nearest pyproject.toml."""

import os
import tomllib
from pathlib import Path
from typing import Any

from msgspec import field

from fuzzops.config import backends, names, passes, workloads
from fuzzops.config.tables import Table, given, read_table
from fuzzops.core import documents
from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target

WITH_PATHS = ("target", "baseline", "op", "import", "pass", "workload")
"""The lists whose items may be files."""
_PATHS = ("corpus", "json", "junit", "html", "state")


class _ProjectTable(Table):
    budget: str | None = None
    target: list[str] | None = None
    baseline: list[str] | None = None
    op: list[str] | None = None
    dtype: list[str] | None = None
    check: list[str] | None = None
    accuracy: list[str] | None = None
    imports: list[str] | None = field(default=None, name="import")
    option: list[str] | None = None
    passes: list[str] | None = field(default=None, name="pass")
    workload: list[str] | None = None
    disable: list[dict[str, Any]] | None = None
    seed: int | None = None
    max_cases: int | None = None
    jobs: int | None = None
    batch: int | None = None
    corpus: str | None = None
    json: str | None = None
    junit: str | None = None
    html: str | None = None
    state: str | None = None
    fail_on: str | None = None
    nodes: str | None = None
    size: str | None = None
    shard: str | None = None
    ray: str | None = None
    sanitize: bool | None = None
    backends: dict[str, Any] | None = None


def _table(path: Path) -> Any:
    try:
        tools = tomllib.loads(documents.text(path.read_bytes())).get("tool")
    except OSError as error:
        raise UsageError(f"it cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"it is not TOML: {error}.") from None
    return tools.get("fuzzops", {}) if isinstance(tools, dict) else {}


def _path(value: str, folder: Path) -> str:
    value = os.path.expanduser(value)
    return value if os.path.isabs(value) else os.path.relpath(folder / value)


def _target(text: str, folder: Path) -> str:
    text = names.target_text(text)
    if not (file := Target.parse(text).file):
        return text
    return _path(file, folder) + text.rpartition(".py")[2]


def _resolved(key: str, value: Any, folder: Path) -> Any:
    if key in _PATHS:
        return Path(_path(value, folder))
    if key in WITH_PATHS:
        value = names.split_paths(value, folder)
    if key in ("target", "baseline"):
        return [_target(text, folder) for text in value]
    if key == "op":
        return [_path(text, folder) if text.endswith(".py") else text for text in value]
    if key == "workload":
        return [_path(text, folder) for text in value]
    if key == "disable":
        return tuple(map(workloads.ban, value))
    if key == "pass":
        return [passes.parse(text, folder) for text in value]
    if key == "import":
        return [backends.module(text, folder) for text in value]
    return backends.read(value, folder) if key == "backends" else value


def configured(start: Path | None = None) -> dict[str, Any]:
    """The options in the nearest pyproject.toml from `start` upward. Its paths are relative to it."""
    start = (start or Path.cwd()).absolute()
    path = next(
        (file for folder in (start, *start.parents) if (file := folder / "pyproject.toml").is_file()), None
    )
    if not path:
        return {}
    try:
        options = given(read_table(_table(path), _ProjectTable, "[tool.fuzzops]"))
        return {key: _resolved(key, value, path.parent) for key, value in options.items()}
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
