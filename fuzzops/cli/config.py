"""The options of a run: from the command line, else from `[tool.fuzzops]`, else their defaults."""

import os
import re
import secrets
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzzops import catalogue, dtypes
from fuzzops.engine.settings import Settings
from fuzzops.errors import UsageError, unknown
from fuzzops.finding import CHECKS, SEVERITIES
from fuzzops.report.text import DEFAULT_CORPUS
from fuzzops.target import Target
from fuzzops.workers import fleet

DEFAULT_BUDGET = "1m"
_MOST_DEFAULT_JOBS, _MOST_JOBS = 16, 256
_KEYS: dict[str, type] = {
    "budget": str,
    **dict.fromkeys(("target", "op", "dtype", "check"), list),
    **dict.fromkeys(("seed", "max-cases", "jobs"), int),
    **dict.fromkeys(("corpus", "json", "junit"), Path),
    "fail-on": str,
}
_SPELLINGS = {f"{key}s": key for key, kind in _KEYS.items() if kind is list}
_NUMBER = r"(\d{1,9}(?:\.\d+)?)"
_BUDGET = re.compile(rf"(?:{_NUMBER}h)?\s*(?:{_NUMBER}m)?\s*(?:{_NUMBER}s)?", re.ASCII)


def parse_budget(text: str) -> float:
    match = _BUDGET.fullmatch(text.strip())
    hours, minutes, rest = (float(part or 0) for part in match.groups()) if match else (0.0, 0.0, 0.0)
    seconds = 3600 * hours + 60 * minutes + rest
    if not seconds:
        raise UsageError(
            f"{text!r} is not a budget. Give a time above zero with its unit: 90s, 10m, 1h or 1h30m."
        )
    return seconds


def _value(key: str, value: Any, folder: Path) -> Any:
    kind = _KEYS[key]
    if kind is list and isinstance(value, str):
        return [value]
    if kind is Path and isinstance(value, str):
        return (
            Path(os.path.relpath(folder / os.path.expanduser(value)))
            if not os.path.isabs(value)
            else Path(value)
        )
    items = value if isinstance(value, list) else []
    if type(value) is not kind or not all(isinstance(item, str) for item in items):
        wanted = {list: "a list of strings", int: "a whole number"}.get(kind, "a string")
        raise UsageError(f"{key} must be {wanted}, not {value!r}.")
    return value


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
    table = tools.get("fuzzops", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise UsageError("tool.fuzzops must be a table.")
    return table


def configured() -> dict[str, Any]:
    """The options in the nearest pyproject.toml. Its paths are relative to it."""
    files = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    path = next((file for file in files if file.is_file()), None)
    options: dict[str, Any] = {}
    try:
        for spelt, value in (_table(path) if path else {}).items():
            key = _SPELLINGS.get(spelt, spelt.replace("_", "-"))
            if key not in _KEYS:
                raise unknown("key in [tool.fuzzops]", spelt, _KEYS)
            if key in options:
                raise UsageError(f"{key} is set twice.")
            options[key] = _value(key, value, path.parent if path else Path())
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return options


def corpus_path(given: Path | None) -> Path:
    path: Path = given or configured().get("corpus", DEFAULT_CORPUS)
    return path


def targets(names: Sequence[str]) -> tuple[Target, ...]:
    parsed = tuple(dict.fromkeys(map(Target.parse, names)))
    for target in parsed:
        fleet.check(target)
    return parsed


def _among(kind: str, given: Sequence[str], choices: Collection[str]) -> tuple[str, ...]:
    for name in given:
        if name not in choices:
            raise unknown(kind, name, choices)
    return tuple(name for name in choices if name in given or not given)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class RunOptions:
    settings: Settings
    json: Path | None
    junit: Path | None
    fail_on: str


def run_options(flags: Mapping[str, Any]) -> RunOptions:
    options = configured() | {key: value for key, value in flags.items() if value not in (None, [])}
    for key, least in (("seed", 0), ("max-cases", 1), ("jobs", 1)):
        if options.get(key, least) < least:
            raise UsageError(f"{key} must be at least {least}, not {options[key]}.")
    if options.get("jobs", 1) > _MOST_JOBS:
        raise UsageError(f"jobs must be at most {_MOST_JOBS}, not {options['jobs']}.")
    budget = options.get("budget", None if "max-cases" in options else DEFAULT_BUDGET)
    allowed = _among("dtype", options.get("dtype", ()), dtypes.ALL)
    ops = [
        op for op in catalogue.select(options.get("op", ())) if set(allowed) & set(catalogue.ops()[op].dtypes)
    ]
    if not ops:
        raise UsageError(f"none of the chosen ops takes {' or '.join(allowed)}.")
    settings = Settings(
        ops=tuple(ops),
        seed=options.get("seed", secrets.randbelow(2**31)),
        corpus=options.get("corpus", DEFAULT_CORPUS),
        targets=targets(options.get("target", ())),
        budget=None if budget is None else parse_budget(budget),
        max_cases=options.get("max-cases"),
        dtypes=allowed,
        checks=_among("check", options.get("check", ()), CHECKS),
        jobs=options.get("jobs", min(_cores(), _MOST_DEFAULT_JOBS)),
    )
    (fail_on,) = _among("severity", [options.get("fail-on", SEVERITIES[-1])], SEVERITIES)
    return RunOptions(settings, options.get("json"), options.get("junit"), fail_on)
