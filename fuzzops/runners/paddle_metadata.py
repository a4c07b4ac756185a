"""The dtypes and shapes that Paddle infers for a static graph."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import paddle


def inferred_metadata(
    program: Callable[..., Any], inputs: Sequence[Any], dynamic: Sequence[Collection[int]]
) -> list[tuple[Any, ...]]:
    pairs = zip(inputs, dynamic, strict=True)
    kinds = [([-1 if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype) for x, axes in pairs]
    # The values are read within the guard, since they do not keep their Program alive.
    with (
        paddle.pir_utils.IrGuard(),
        paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()),
    ):
        results = program(*(paddle.static.data(f"input_{place}", *kind) for place, kind in enumerate(kinds)))
        return [(y.dtype.name.lower(), tuple(None if n == -1 else n for n in y.shape)) for y in results]
