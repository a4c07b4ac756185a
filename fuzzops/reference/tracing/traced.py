"""What a traced reference gets in place of an array. What it cannot follow raises."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.lib.stride_tricks import sliding_window_view

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.tracing import elementwise, functions

_MOVES = "reshape ravel transpose swapaxes moveaxis squeeze expand_dims broadcast_to flip roll rot90 tile"
_MOVES += " repeat take take_along_axis diagonal diag tril triu copy atleast_1d atleast_2d"
_MOVEMENTS = {sliding_window_view, *(getattr(np, name) for name in _MOVES.split())}
"""Each element of their result is one of the array's, or zero."""
_JOINS = (np.concatenate, np.stack, np.hstack, np.vstack)
_SPLITS = (np.split, np.array_split)
_FILLS = (np.zeros_like, np.ones_like, np.full_like, np.shape, np.ndim, np.size)


def _only_copies(pad_width: Any, mode: str = "constant", constant_values: Any = 0) -> bool:
    return mode in ("constant", "reflect", "edge", "wrap", "symmetric") and not np.any(constant_values)


class Traced(NDArrayOperatorsMixin):
    def __init__(self, ball: Ball, is_condition: bool = False) -> None:
        self.ball, self.is_condition = ball, is_condition
        self.is_shared = False
        """Whether a real array would share memory with another. A write would then change both."""

    @property
    def shape(self) -> Shape:
        return self.ball.shape

    @property
    def ndim(self) -> int:
        return self.ball.ndim

    @property
    def size(self) -> int:
        return self.ball.size

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(bool if self.is_condition else float)

    @property
    def T(self) -> Traced:
        return self._moved(np.transpose)

    def __len__(self) -> int:
        return len(self.ball.value)

    def __iter__(self) -> Iterator[Traced]:
        return (self[place] for place in range(len(self)))

    def __array__(self, *_: Any, **__: Any) -> Array:
        raise NotImplementedError

    def __bool__(self) -> bool:
        return bool(self._settled())

    def _settled(self) -> Array:
        """A condition that no rounding could flip, as a real array."""
        if not self.is_condition or np.any(self.ball.radius):
            raise NotImplementedError
        return np.asarray(self.ball.value != 0)

    def _operand(self, other: Any) -> Ball:
        if isinstance(other, Traced):
            return other.ball
        if np.iscomplexobj(other):
            raise NotImplementedError
        return self.ball.constant(other)

    def _moved(self, rearrange: Callable[[Array], Any]) -> Traced:
        moved = Traced(self.ball.move(lambda a: np.asarray(rearrange(a))), self.is_condition)
        if np.may_share_memory(moved.ball.value, self.ball.value):
            self.is_shared = moved.is_shared = True
        return moved

    def __getitem__(self, key: Any) -> Traced:
        parts = key if isinstance(key, tuple) else (key,)
        plain = tuple(part._settled() if isinstance(part, Traced) else part for part in parts)
        return self._moved(lambda a: a[plain])

    def astype(self, dtype: Any, **_: Any) -> Traced:
        name = np.dtype(dtype).name
        if name not in FLOATS:
            raise NotImplementedError
        return Traced(self.ball.widened(bounds.jitter(self.ball.value, name)))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """An array's methods are NumPy's functions of the same name."""
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        if name in ("reshape", "transpose", "flatten"):
            return lambda *args: self._moved(lambda a: getattr(a, name)(*args))
        return lambda *args, **options: getattr(np, name)(self, *args, **options)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        out = options.pop("out", (None,))[0]
        if (
            method != "__call__"
            or options
            or not (out is None or (isinstance(out, Traced) and not out.is_shared))
        ):
            raise NotImplementedError
        operands = [self._operand(operand) for operand in inputs]
        if ufunc is np.matmul:
            result = Traced(functions.matmul(*operands))
        else:
            result = Traced(*elementwise.applied(ufunc, operands))
            if not result.is_condition:
                result.ball = elementwise.past_overflow(result.ball, operands)
        if out is None:
            return result
        out.ball = result.ball
        return out

    def _clipped(self, min: Any = None, max: Any = None) -> Any:
        raised = self if min is None else np.maximum(self, min)
        return raised if max is None else np.minimum(raised, max)

    def _joined(self, join: Callable[[Sequence[Array]], Array], parts: Sequence[Any]) -> Traced:
        balls = [self._operand(part) for part in parts]
        owners = join([np.full(ball.shape, place) for place, ball in enumerate(balls)])
        result = self.ball.constant(np.zeros(owners.shape))
        for place, ball in enumerate(balls):

            def placed(own: Array, place: int = place) -> Array:
                return join(
                    [own if n == place else np.zeros(b.shape, own.dtype) for n, b in enumerate(balls)]
                )

            result = ball.move(placed).select(owners == place, result)
        return Traced(result)

    def __array_function__(self, function: Any, _: Any, args: Sequence[Any], options: dict[str, Any]) -> Any:
        first, *rest = args
        if function in _JOINS:
            return self._joined(lambda arrays: function(arrays, *rest, **options), first)
        if function in functions.PRODUCTS or function is np.where:
            combine = functions.PRODUCTS.get(function, elementwise.where)
            return Traced(combine(*map(self._operand, args), **options))
        if function is np.einsum:
            return Traced(functions.einsum(first, *map(self._operand, rest)))
        if first is not self:
            raise NotImplementedError
        if function in functions.FUNCTIONS:
            return Traced(functions.FUNCTIONS[function](self.ball, *rest, **options))
        if function is np.clip:
            return self._clipped(
                *rest, **{name.removeprefix("a_"): option for name, option in options.items()}
            )
        if function in _FILLS:
            return function(self.ball.value.astype(self.dtype), *rest, **options)
        if function in _SPLITS:

            def part(place: int) -> Any:
                return self._moved(lambda a: function(a, *rest, **options)[place])

            return list(map(part, range(len(function(self.ball.value, *rest, **options)))))
        if function in _MOVEMENTS or (function is np.pad and _only_copies(*rest, **options)):
            return self._moved(lambda a: function(a, *rest, **options))
        raise NotImplementedError
