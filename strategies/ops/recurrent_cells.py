"""One step of a recurrent network. Weights and gates are in torch's order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import composite

from .steps import hinge

State = tuple[Ball, ...]


def _squashed(x: Ball, function: Callable[[Array], Array], slope: Callable[[Ball], Ball]) -> Ball:
    """Fused kernels form the sigmoid and tanh from each other, so both are only as fine as 1."""
    floor = composite.beside_one(x.dtype)
    result = x.apply(function, lambda g, y: g * slope(y.widened(floor)).jittered()).widened(floor)
    # A sum that overflows may be NaN.
    return result.undecided(np.isinf(x.radius) | np.isinf(x.value))


def _sigmoid(x: Ball) -> Ball:
    return _squashed(x, lambda a: 1 / (1 + np.exp(-a)), lambda y: y * (-y + 1))


def _tanh(x: Ball) -> Ball:
    return _squashed(x, np.tanh, lambda y: -(y * y) + 1)


def _gates(x: Ball, count: int) -> list[Ball]:
    size = x.shape[1] // count
    return [part(x, np.s_[:, gate * size : (gate + 1) * size]) for gate in range(count)]


def part(x: Ball, key: int | tuple[slice, ...]) -> Ball:
    return x.move(lambda a: a[key])


def _lstm(from_x: Ball, from_h: Ball, state: State) -> State:
    admitted, kept, candidate, shown = _gates(from_x + from_h, 4)
    cell = _sigmoid(kept) * state[1] + _sigmoid(admitted) * _tanh(candidate)
    return _sigmoid(shown) * _tanh(cell), cell


def _gru(from_x: Ball, from_h: Ball, state: State) -> State:
    (x_reset, x_kept, x_new), (h_reset, h_kept, h_new) = _gates(from_x, 3), _gates(from_h, 3)
    new = _tanh(x_new + _sigmoid(x_reset + h_reset) * h_new)
    kept, old = _sigmoid(x_kept + h_kept), state[0]
    # A kernel may scale the difference instead. That rounds more, but passes on no more of their errors.
    return (
        (kept * old + (-kept + 1) * new).widened(bounds.close(abs(old.value) + abs(new.value), old.dtype)),
    )


@dataclass(frozen=True)
class Cell:
    gates: int
    advance: Callable[[Ball, Ball, State], State]
    """From the projections of the input and of the hidden state, and the state, to the next state."""
    states: tuple[str, ...] = ("hx",)

    def weight_shapes(self, features: int, hidden: int, size: int, has_biases: bool) -> list[Shape]:
        """`hidden` is less than `size` in an LSTM that projects its output."""
        rows = self.gates * size
        biases, projection = (
            [(rows,), (rows,)] if has_biases else [],
            [(hidden, size)] if hidden < size else [],
        )
        return [(rows, features), (rows, hidden), *biases, *projection]

    def step(self, x: Ball, state: State, weights: Sequence[Ball]) -> State:
        terms = x.shape[1] + state[0].shape[1]

        def carried(term: Ball) -> Ball:
            """A kernel may add both products and both biases in one sum."""
            return term.widened(bounds.carried_term(term.value, terms, term.dtype))

        w_ih, w_hh, *rest = weights
        from_x, from_h = carried(x @ w_ih.swapaxes(0, 1)), carried(state[0] @ w_hh.swapaxes(0, 1))
        if len(rest) >= 2:
            from_x, from_h = from_x + carried(rest[0]), from_h + carried(rest[1])
        hidden, *others = self.advance(from_x, from_h, state)
        return hidden @ rest[-1].swapaxes(0, 1) if len(rest) % 2 else hidden, *others


LSTM, GRU = Cell(4, _lstm, ("hx", "cx")), Cell(3, _gru)
TANH = Cell(1, lambda from_x, from_h, _: (_tanh(from_x + from_h),))
RELU = Cell(1, lambda from_x, from_h, _: (hinge(from_x + from_h),))
