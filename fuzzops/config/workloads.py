"""`--workload`, and `[[tool.fuzzops.disable]]`."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import field

from fuzzops.config import names
from fuzzops.config.tables import Table, read_table
from fuzzops.core import catalogue
from fuzzops.core.errors import UsageError
from fuzzops.workloads import reading
from fuzzops.workloads.reading import Ban, Entry, Workload


class _DisableTable(Table):
    entry: list[str] = field(default_factory=list)
    target: list[str] = field(default_factory=list)
    reason: str = ""


def ban(table: Any) -> Ban:
    fields = read_table(table, _DisableTable, "a table of disable")
    if not (fields.entry and fields.reason.strip()):
        raise UsageError("a table of disable needs an entry and a reason.")
    return Ban(tuple(fields.entry), fields.reason, names.targets(fields.target))


def read(options: Mapping[str, Any]) -> Workload:
    paths: Sequence[str | Path] = options.get("workload", ())
    return reading.read(list(map(Path, paths)), options.get("batch", reading.BATCH))


def narrowed(workload: Workload, globs: Sequence[str], dtypes: Collection[str]) -> tuple[Entry, ...]:
    """The calls of these ops and dtypes, or of all. Raises if none is left."""
    if not workload.entries:
        raise UsageError("the workload has no call that fuzzops can take. `fuzzops import` says why.")
    ops = set(catalogue.select(globs))
    chosen = (entry for entry in workload.entries if entry.plan.op in ops)
    if not (entries := tuple(entry for entry in chosen if not dtypes or entry.plan.dtype in dtypes)):
        raise UsageError("none of the workload's calls is of the chosen ops and dtypes.")
    return entries
