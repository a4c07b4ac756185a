"""`fuzzops.check_pass`: a compiler pass on its author's own program, as an assertion."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from fuzzops.adapters import registry
from fuzzops.api.pass_tolerance import Outputs, PassTolerance
from fuzzops.core.errors import UsageError
from fuzzops.core.tensor import Tensor
from fuzzops.worker.framework import Framework

Pass = str | Callable[..., Any]


def _framework_of(passes: Sequence[Pass], inputs: Sequence[Any]) -> str:
    """Paddle's passes are names, and those of torch.fx are functions."""
    are_names = {isinstance(one_pass, str) for one_pass in passes}
    if len(are_names) != 1:
        raise UsageError("give the names of Paddle passes, or torch.fx passes as functions, and not both.")
    name = "paddle" if are_names.pop() else "torch"
    is_tensor = import_module(name).is_tensor
    if not isinstance(inputs, (list, tuple)) or not all(map(is_tensor, inputs)):
        raise UsageError(f"for these passes the inputs must be a list of {name} tensors.")
    return name


def _differences(before: Sequence[Tensor], after: Sequence[Tensor], tolerance: PassTolerance) -> list[str]:
    if len(before) != len(after):
        return [f"the number of outputs was {len(before)}, and is {len(after)}"]
    found = []
    for number, (old, new) in enumerate(zip(before, after, strict=True)):
        if (old.dtype, old.shape) != (new.dtype, new.shape):
            found.append(f"output {number} was {old.dtype} {old.shape}, and is {new.dtype} {new.shape}")
        elif len(places := np.argwhere(tolerance.wrong(number, new))):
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
    `ops` then occurs so many times. `tolerance` is relative. Without it an output may differ by a floor for
    its dtype, or by the rounding noise that is measured. Only a difference beyond the floor is measured, by
    applying the passes again with nudged inputs and weights.
    """
    __tracebackhide__ = True
    listed = [passes] if isinstance(passes, str) or callable(passes) else list(passes)
    name = _framework_of(listed, inputs)
    seen = import_module(f"fuzzops.runners.{name}_passes").before_and_after(listed, program, inputs)
    framework = Framework(registry.declared()[name].value)

    def download(tensors: Sequence[Any]) -> list[Tensor]:
        return [framework.download(tensor) for tensor in tensors]

    def rerun(others: Sequence[Tensor]) -> tuple[Outputs, Outputs]:
        again = seen.rerun([framework.upload(tensor) for tensor in others])
        return download(again.before), download(again.after)

    before, after = download(seen.before), download(seen.after)
    problems = [
        *(f"{idle} did not change the program, so it was not tested" for idle in seen.idle),
        *_differences(before, after, PassTolerance(lambda: download(seen.tensors), before, rerun, tolerance)),
        *_miscounts(ops or {}, Counter(seen.ops)),
    ]
    if problems:
        raise AssertionError("\n".join([*problems, "", "After the passes:", seen.listing.strip()]))
