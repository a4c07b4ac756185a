"""`fuzzops.check_pass`: a compiler pass on its author's own program, as an assertion."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from fuzzops.adapters import registry
from fuzzops.core import dtypes
from fuzzops.core.case import Tensor
from fuzzops.core.errors import UsageError
from fuzzops.worker.framework import Framework

Pass = str | Callable[..., Any]


def _framework_of(passes: Sequence[Pass], inputs: Sequence[Any]) -> str:
    """Paddle's passes are names, and those of torch.fx are functions."""
    are_names = {isinstance(is_name, str) for is_name in passes}
    if len(are_names) != 1:
        raise UsageError("give the names of Paddle passes, or torch.fx passes as functions, and not both.")
    name = "paddle" if are_names.pop() else "torch"
    is_tensor = import_module(name).is_tensor
    if not isinstance(inputs, (list, tuple)) or not all(map(is_tensor, inputs)):
        raise UsageError(f"for these passes the inputs must be a list of {name} tensors.")
    return name


def _wrong_places(before: Tensor, after: Tensor, tolerance: float | None) -> dtypes.Array:
    old, new = before.values, after.values
    if before.dtype not in dtypes.FORMATS:
        return np.argwhere(old != new)
    if tolerance is None:
        tolerance = dtypes.FORMATS[before.dtype].eps ** (2 / 3)
    # A sum that cancels keeps the error of its terms, whose size shows in the other elements.
    sizes = np.abs(old[np.isfinite(old) & (old != 0)])
    typical = float(np.median(sizes)) if sizes.size else 0.0
    wide = np.result_type(old, np.float64)
    close = np.isclose(new.astype(wide), old.astype(wide), tolerance, tolerance * typical, equal_nan=True)
    return np.argwhere(~close)


def _differences(before: Sequence[Tensor], after: Sequence[Tensor], tolerance: float | None) -> list[str]:
    if len(before) != len(after):
        return [f"the number of outputs was {len(before)}, and is {len(after)}"]
    found = []
    for number, (old, new) in enumerate(zip(before, after, strict=True)):
        if (old.dtype, old.shape) != (new.dtype, new.shape):
            found.append(f"output {number} was {old.dtype} {old.shape}, and is {new.dtype} {new.shape}")
        elif len(places := _wrong_places(old, new, tolerance)):
            first = tuple(places[0].tolist())
            found.append(
                f"output {number} differs in {len(places)} of {old.size} elements: "
                f"at {list(first)} it was {old.values[first]!s}, and is {new.values[first]!s}"
            )
    return found


def _miscounts(expected: Mapping[str, int], counts: Counter[str]) -> list[str]:
    present = ", ".join(f"{count} {op}" for op, count in counts.items())
    return [
        f"expected {count} {op}, found {counts[op]} (the program has {present or 'no ops'})"
        for op, count in expected.items()
        if counts[op] != count
    ]


def check_pass(
    passes: Pass | Sequence[Pass],
    program: Callable[..., Any],
    inputs: Sequence[Any],
    *,
    ops: Mapping[str, int] | None = None,
    tolerance: float | None = None,
) -> None:
    """Run `program(*inputs)` before and after Paddle PIR passes or torch.fx passes, in this process.

    Raises AssertionError unless each pass changes the program, the outputs stay equal, and each op in
    `ops` then occurs so many times. `tolerance` is relative, and by default two thirds of the dtype's digits.
    """
    __tracebackhide__ = True
    listed = [passes] if isinstance(passes, str) or callable(passes) else list(passes)
    name = _framework_of(listed, inputs)
    seen = import_module(f"fuzzops.runners.{name}_passes").before_and_after(listed, program, inputs)
    download = Framework(registry.declared()[name].value).download
    signatures = [
        *(f"{name} did not change the program, so it was not tested" for name in seen.idle),
        *_differences([*map(download, seen.before)], [*map(download, seen.after)], tolerance),
        *_miscounts(ops or {}, Counter(seen.ops)),
    ]
    if signatures:
        raise AssertionError("\n".join([*signatures, "", "After the passes:", seen.listing.strip()]))
