"""Which dtypes of each op were judged on each target, as a table. A pass says nothing about the rest."""

from collections.abc import Iterator

from fuzzops.core import dtypes
from fuzzops.engine.stats import Summary

_GROUPS = (dtypes.FLOATS, dtypes.SIGNED, dtypes.UNSIGNED, ("bool",), dtypes.COMPLEX)
_MOST_SPELT_OUT = 4

Table = tuple[str, list[str], list[list[str]]]
"""A legend, the header and the rows."""


def _spelt_out(summary: Summary) -> Iterator[list[str]]:
    for op in sorted(summary.ops):
        for target in (target for target, scope in summary.scopes.items() if op in scope.ops):
            yield [
                op,
                str(target),
                *(" ".join(names) or "none" for names in summary.tally.dtypes(target, op)),
            ]


def _marks(judged: list[str], unsupported: list[str]) -> str:
    marks = dict.fromkeys(judged, "+") | dict.fromkeys(unsupported, "-")
    return " ".join("".join(marks.get(dtype, ".") for dtype in group) for group in _GROUPS)


def table(summary: Summary) -> Table:
    if len(summary.ops) <= _MOST_SPELT_OUT or all(scope.is_kernel for scope in summary.scopes.values()):
        return "Dtypes:", ["op", "target", "judged", "unsupported"], list(_spelt_out(summary))
    order = " / ".join(" ".join(group) for group in _GROUPS)
    rows = [
        [op, *(_marks(*summary.tally.dtypes(target, op)) for target in summary.versions)]
        for op in sorted(summary.ops)
    ]
    legend = f"Dtypes: + judged, - unsupported, . not met. Their order:\n{order}"
    return legend, ["op", *map(str, summary.versions)], rows
