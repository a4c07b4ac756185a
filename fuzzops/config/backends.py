"""`[tool.fuzzops.backends]`: what a vendor says about a device or a build."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import field

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.config import names
from fuzzops.config.names import among
from fuzzops.config.tables import Table, read_table
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend, Deviation
from fuzzops.core.errors import UsageError, unknown
from fuzzops.core.limits import PROFILES, Limits
from fuzzops.core.user_files import UserFile


class _BackendTable(Table):
    imports: list[str] = field(default_factory=list, name="import")
    ops: list[str] | None = None
    dtypes: list[str] | None = None
    accuracy: list[str] = field(default_factory=list)
    deviations: list[dict[str, Any]] = field(default_factory=list)


class _DeviationTable(Table):
    ops: list[str] = field(default_factory=list)
    dtypes: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    when: list[str] = field(default_factory=list)
    reason: str = ""


def module(name: str, folder: Path) -> UserFile:
    """A file, or a module by its name: one in `folder` if it is there, and else an installed one."""
    if name.endswith(".py"):
        if not (file := folder / os.path.expanduser(name)).is_file():
            raise UsageError(f"there is no file {name} to import.")
        return UserFile.of_file(str(file))
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{name!r} is neither the name of a module nor a .py file.")
    stem = folder.absolute().joinpath(*name.split("."))
    local = next((file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()), None)
    return UserFile(name, str(local), str(folder.absolute())) if local else UserFile(name)


def _deviation(table: Any) -> Deviation:
    fields = read_table(table, _DeviationTable, "a deviation")
    if not fields.reason.strip():
        raise UsageError("a deviation needs a reason.")
    if not (fields.ops or fields.dtypes or fields.checks or fields.when):
        raise UsageError("a deviation needs ops, dtypes, checks or when, or it would cover every failure.")
    return Deviation(
        fields.reason,
        tuple(fields.ops),
        names.dtypes_among(fields.dtypes),
        among("check", fields.checks, CHECKS),
        frozenset(fields.when),
    )


def _backend(name: str, table: Any, folder: Path) -> Backend:
    target, fields = names.target(name), read_table(table, _BackendTable, "a backend")
    if target.framework not in registry.declared():
        raise unknown("framework", target.framework or name, registry.declared())
    for key, listed in (("ops", fields.ops), ("dtypes", fields.dtypes)):
        if listed == []:
            raise UsageError(f"{key} is empty, which would leave nothing to check.")
    limits = Limits(
        dtypes=names.dtypes_among(fields.dtypes or ()),
        accuracy=among("accuracy", fields.accuracy, PROFILES),
    )
    imports = tuple(module(path, folder) for path in names.split_paths(fields.imports, folder))
    deviations = tuple(map(_deviation, fields.deviations))
    return Backend(target, imports, tuple(fields.ops or ()), limits, deviations)


def read(tables: dict[str, Any], folder: Path) -> list[Backend]:
    backends = []
    for name, table in tables.items():
        try:
            backends.append(_backend(name, table, folder))
        except UsageError as error:
            raise UsageError(f'backends."{name}": {error}') from None
    return backends


def _op_globs(given: Iterable[str]) -> tuple[str, ...]:
    globs = names.op_globs(given)
    catalogue.select(globs)
    return tuple(globs)


def with_op_names(backend: Backend) -> Backend:
    """With its ops checked and canonical. This waits until the user's own ops are loaded."""
    try:
        deviations = tuple(
            replace(deviation, ops=_op_globs(deviation.ops)) for deviation in backend.deviations
        )
        return replace(backend, ops=_op_globs(backend.ops), deviations=deviations)
    except UsageError as error:
        raise UsageError(f'backends."{backend.target}": {error}') from None
