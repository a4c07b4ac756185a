"""What a model's graph says about its inputs and its arithmetic."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

Shape = Sequence[int | str]
"""A dynamic axis is its name, or an empty string if it has none."""
Node = tuple[str, Sequence[str], Sequence[str]]

_KEEPS_VALUES = re.compile(
    r"(cast|identity|assign|reshape|flatten|(un)?squeeze|transpose|(strided_)?slice|split|expand|tile|gather)"
    r"(2|_v2|_contiguous_range)?",
    re.IGNORECASE,
)
_QUANTISED = re.compile(r"quant|qlinear|integer|nbits", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    name: str
    dtype: str
    shape: Shape | None
    """None if even the rank is unknown."""
    rows: int | None = None
    """Of the smallest table that it indexes."""


@dataclass(frozen=True)
class ModelInterface:
    inputs: tuple[Input, ...]
    precision: str
    """The coarsest arithmetic in the model: float32, float16, bfloat16 or quantised."""
    random_ops: tuple[str, ...]


def read(
    inputs: Sequence[tuple[str, str, Shape | None]],
    nodes: Sequence[Node],
    tables: Sequence[tuple[str, int]],
    dtypes: Collection[str],
    random: Collection[str],
) -> ModelInterface:
    """`nodes` are in order, each with its op, inputs and outputs. `tables` pairs an index with its rows."""
    limits = defaultdict[str, list[int]](list)
    for index, rows in tables:
        if rows > 0:
            limits[index].append(rows)
    for op, operands, results in reversed(nodes):
        if operands and _KEEPS_VALUES.fullmatch(op):
            limits[operands[0]] += {rows for result in results for rows in limits[result]}
    present = {*dtypes, *(dtype for _, dtype, _ in inputs)}
    if any(_QUANTISED.search(op) for op, _, _ in nodes) or any(d.startswith("float8") for d in present):
        present.add("quantised")
    # Nothing counts as finer than float32, in which passes keep the factors that they fold.
    precision = next((word for word in ("quantised", "bfloat16", "float16") if word in present), "float32")
    return ModelInterface(
        tuple(Input(name, dtype, shape, min(limits[name], default=None)) for name, dtype, shape in inputs),
        precision,
        tuple(sorted(set(random))),
    )
