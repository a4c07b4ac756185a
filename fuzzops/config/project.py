"""`[tool.fuzzops]` in the nearest pyproject.toml."""

import os
import tomllib
from pathlib import Path
from typing import Any

from fuzzops.config import backends, names, passes, workloads
from fuzzops.config.tables import read_table
from fuzzops.core.errors import UsageError
from fuzzops.core.target import Target

WITH_PATHS = ("target", "baseline", "op", "import", "pass", "workload")
"""The lists whose items may be files."""
_PATHS = ("corpus", "json", "junit", "html", "state")
_KEYS: dict[str, type] = {
    "budget": str,
    **dict.fromkeys(("target", "baseline", "op", "dtype", "check", "import", "option", "pass"), list),
    "workload": list,
    "disable": tuple,
    **dict.fromkeys(("seed", "max-cases", "jobs", "batch"), int),
    **dict.fromkeys((*_PATHS, "fail-on", "nodes", "size", "shard", "ray"), str),
    "sanitize": bool,
    "backends": dict,
}


def _table(path: Path) -> Any:
    try:
        data = path.read_bytes()
        tools = tomllib.loads(
            data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        ).get("tool")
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
        options = read_table(_table(path), _KEYS, "[tool.fuzzops]")
        return {key: _resolved(key, value, path.parent) for key, value in options.items()}
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
