"""A trace: the ATen calls that a torch reference has made for one case, as plain data.

A view is no step. A tensor is known by its storage and its layout there, so a write shows in every view.
"""

from typing import Any, NamedTuple

READ = "_local_scalar_dense"
"""The step in which Python reads a tensor's values."""
FILLED = frozenset(
    f"{prefix}{word}{suffix}"
    for word in ("empty", "empty_strided", "zeros", "ones", "full")
    for prefix, suffix in (("", ""), ("new_", ""), ("", "_like"))
) | {"zero"}
"""These read nothing of a tensor but its shape."""
MOVED = ("self", "tensors", "src", "source", "values", "weight", "value")
"""The arguments of a step with `origins` whose elements it moves."""


class View(NamedTuple):
    storage: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    is_tracked: bool
    """Whether a gradient flows back through it."""


class Named(NamedTuple):
    """An attribute of `torch`, such as a dtype."""

    name: str


class Step(NamedTuple):
    name: str
    """Without the underscore of a call in place."""
    operator: str
    """Its path in `torch.ops`."""
    args: dict[str, Any]
    """By the names of its schema, with the defaults. A tensor is a `View`."""
    results: tuple[View, ...]
    spoiled: tuple[View, ...]
    """What it writes to besides."""
    is_pointwise: bool
    recorded: tuple[Any, ...]
    """For each result what torch gave, if that involves no rounding of an operand. Else None."""
    origins: Any
    """If it only moves elements: the number of each among those of `MOVED`, from 1, and 0 for a zero."""

    @property
    def operands(self) -> list[View]:
        parts = (value if type(value) is tuple else (value,) for value in self.args.values())
        return [part for own in parts for part in own if isinstance(part, View)]


class Trace(NamedTuple):
    inputs: dict[str, View]
    constants: dict[int, Any]
    """The storages that it did not make, such as a module's buffers, as vectors."""
    steps: list[Step]
    results: list[View]
    form: str
    """Of what it returned: "tensor", "tuple" of tensors, or "nested"."""
    has_own_backward: bool
    """Whether an autograd class has a part in it, whose gradient does not follow from the steps."""
