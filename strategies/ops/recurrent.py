"""Recurrent cells, and the layers that run them along a sequence.

The error of a state reaches the next step times the sum of a row of `abs(w_hh)`. So most weights are drawn
with small such sums, for which the bound grows slowly.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOATS, Array
from fuzzops.core.op import Op, require, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, weighted
from .._shapes import sizes
from .formulas import detached
from .joining import cat, stack
from .operands import Arguments, alike
from .recurrent_cells import GRU, LSTM, RELU, TANH, Cell, State, part
from .steps import loosely
from .tempering import Changed, tempered

_ROW_SUM, _DAMPED_SHARE = 1.5, 0.9
# A case has many tensors, and one extreme value in any leaves little of it decided.
_MODERATE_SHARE = 0.9
_STEPS = weighted({2: 5, 1: 3, 3: 4, 5: 2, 8: 1, 12: 1})
_LAYERS = weighted({1: 6, 2: 3, 3: 1})
# The reference takes a millisecond or two for each step of each layer and direction.
_MOST_CELLS = 24


def _require_shapes(x: Ball, tensors: Sequence[Ball], shapes: Sequence[Shape]) -> None:
    require(
        [alike(x, tensor).shape for tensor in tensors] == shapes, "a state or a weight has the wrong shape"
    )


def _require_features(x: Ball, w_ih: Ball, state: State) -> None:
    require(w_ih.ndim == 2 and all(tensor.ndim == x.ndim for tensor in state), "a tensor has the wrong rank")
    require(x.shape[-1] == w_ih.shape[1], "the weight does not suit the features of x", "shape")
    require(all(tensor.shape[-1] for tensor in (x, *state)), "there are no features")


def _guarded(results: State, operands: Sequence[Ball]) -> State:
    """Backward multiplies each activation by a gradient, even one of zero, so all must be finite."""
    finite = all(np.isfinite(ball.value + ball.radius).all() for ball in (*results, *operands))
    # The results share their last steps, and their gradients may cancel only at the end.
    return tuple(loosely(result).gradient_undecided(not finite) for result in results)


def _one_step(cell: Cell, x: Ball, state: State, *given: Ball | None) -> State:
    weights = [weight for weight in given if weight is not None]
    require(x.ndim == 2 and len(weights) != 3, "x is a matrix, and the biases come together")
    _require_features(x, weights[0], state)
    size = state[0].shape[1]
    shapes = cell.weight_shapes(x.shape[1], size, size, len(weights) > 2)
    _require_shapes(x, [*state, *weights], [(x.shape[0], size)] * len(state) + shapes)
    return _guarded(cell.step(x, state, weights), [x, *state, *weights])


def lstm_cell(
    x: Ball, hx: Ball, cx: Ball, w_ih: Ball, w_hh: Ball, b_ih: Ball | None = None, b_hh: Ball | None = None
) -> tuple[Ball, ...]:
    return _one_step(LSTM, x, (hx, cx), w_ih, w_hh, b_ih, b_hh)


def _cell(cell: Cell) -> Callable[..., Ball]:
    def reference(
        x: Ball, hx: Ball, w_ih: Ball, w_hh: Ball, b_ih: Ball | None = None, b_hh: Ball | None = None
    ) -> Ball:
        return _one_step(cell, x, (hx,), w_ih, w_hh, b_ih, b_hh)[0]

    return reference


def _parameter_shapes(
    cell: Cell, features: int, hidden: int, size: int, has_biases: bool, layers: int, directions: int
) -> list[Shape]:
    inputs = [features] * directions + [hidden * directions] * (directions * (layers - 1))
    return [shape for count in inputs for shape in cell.weight_shapes(count, hidden, size, has_biases)]


def _shared(weight: Ball, uses: int) -> Ball:
    """A kernel may sum its gradient over all steps and samples at once."""
    return detached(weight).derived(
        (weight, lambda g: g.widened(bounds.carried_term(g.value, uses, g.dtype)))
    )


def _unrolled(
    cell: Cell,
    x: Ball,
    initial: State,
    params: tuple[Ball, ...],
    has_biases: bool,
    layers: int,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
) -> State:
    directions, operands = 1 + bidirectional, [x, *initial, *params]
    require(x.ndim == 3 and 1 <= layers <= len(params), "x has three axes, and each layer has weights")
    _require_features(x, params[0], initial)
    x = x.swapaxes(0, 1) if batch_first else x
    (steps, batch, features), widths = x.shape, [state.shape[2] for state in initial]
    require(steps and widths[0] <= widths[-1], "there are no steps, or the projection widens")
    require(train or not any(ball.tracked for ball in operands), "only training has a backward")
    shapes = _parameter_shapes(cell, features, widths[0], widths[-1], has_biases, layers, directions)
    _require_shapes(x, operands[1:], [(layers * directions, batch, width) for width in widths] + shapes)
    require_size((steps, batch, directions * widths[0]))

    count, final = len(params) // (layers * directions), list[State]()

    def run(inputs: list[Ball]) -> list[Ball]:
        place = len(final)
        weights = [_shared(weight, steps * batch) for weight in params[place * count :][:count]]
        state, outputs = tuple(part(tensor, place) for tensor in initial), []
        for row in inputs:
            state = cell.step(row, state, weights)
            outputs.append(state[0])
        final.append(state)
        return outputs

    rows = [part(x, step) for step in range(steps)]
    for _ in range(layers):
        ahead = run(rows)
        rows = (
            [cat(pair, 1) for pair in zip(ahead, run(rows[::-1])[::-1], strict=True)]
            if bidirectional
            else ahead
        )
    states = (stack(column) for column in zip(*final, strict=True))
    return _guarded((stack(tuple(rows), int(batch_first)), *states), operands)


def lstm(
    x: Ball,
    hx: Ball,
    cx: Ball,
    params: tuple[Ball, ...],
    has_biases: bool = False,
    num_layers: int = 1,
    train: bool = True,
    bidirectional: bool = False,
    batch_first: bool = False,
) -> tuple[Ball, ...]:
    """The last layer's output at every step, then each layer's last states.

    For each layer and direction `params` has w_ih, w_hh, both biases if any, and the weight of a projection
    if `hx` is narrower than `cx`.
    """
    return _unrolled(LSTM, x, (hx, cx), params, has_biases, num_layers, train, bidirectional, batch_first)


def _layer(cell: Cell) -> Callable[..., State]:
    def reference(
        x: Ball,
        hx: Ball,
        params: tuple[Ball, ...],
        has_biases: bool = False,
        num_layers: int = 1,
        train: bool = True,
        bidirectional: bool = False,
        batch_first: bool = False,
    ) -> tuple[Ball, ...]:
        return _unrolled(cell, x, (hx,), params, has_biases, num_layers, train, bidirectional, batch_first)

    return reference


def _damped(values: Array, _: str) -> Array:
    """With no row of a matrix, and no element of a bias, larger than `_ROW_SUM`."""
    values = np.nan_to_num(values).astype(np.float64)
    sums = np.abs(values).sum(tuple(range(1, values.ndim)), keepdims=True)
    return np.asarray(values / np.maximum(sums / _ROW_SUM, 1))


def _weights(draw: st.DrawFn, dtype: str, shapes: list[Shape], train: bool = True) -> tuple[Changed, ...]:
    drawn = (tempered(draw, dtype, shape, _MODERATE_SHARE, differentiable=train) for shape in shapes)
    return tuple(Changed(recipe, _damped, _DAMPED_SHARE) for recipe in drawn)


def _sizes(draw: st.DrawFn, widest: int) -> tuple[int, int, int]:
    """Of the batch, the input and the state."""
    batch = draw(sizes(max_size=17))
    return batch, draw(sizes(min_size=1, max_size=widest)), draw(sizes(min_size=1, max_size=widest))


@composed
def _cell_arguments(draw: st.DrawFn, cell: Cell, dtype: str) -> Arguments:
    batch, features, size = _sizes(draw, 65)
    shapes = {"x": (batch, features)} | dict.fromkeys(cell.states, (batch, size))
    args = {name: tempered(draw, dtype, shape) for name, shape in shapes.items()}
    weights = _weights(draw, dtype, cell.weight_shapes(features, size, size, not draw(one_in(3))))
    return args | dict(zip(("w_ih", "w_hh", "b_ih", "b_hh"), weights, strict=False))


@composed
def _layer_arguments(draw: st.DrawFn, cell: Cell, dtype: str) -> Arguments:
    (batch, features, size), steps, directions = _sizes(draw, 33), draw(_STEPS), 1 + draw(one_in(3))
    layers = min(draw(_LAYERS), _MOST_CELLS // (steps * directions))
    hidden = draw(between(1, size)) if cell is LSTM and draw(one_in(6)) else size
    has_biases, train, batch_first = not draw(one_in(3)), not draw(one_in(4)), draw(one_in(3))
    shapes = {"x": (batch, steps, features) if batch_first else (steps, batch, features)}
    shapes |= {name: (layers * directions, batch, hidden if name == "hx" else size) for name in cell.states}
    weight_shapes = _parameter_shapes(cell, features, hidden, size, has_biases, layers, directions)
    return {
        **{
            name: tempered(draw, dtype, shape, _MODERATE_SHARE, differentiable=train)
            for name, shape in shapes.items()
        },
        "params": _weights(draw, dtype, weight_shapes, train),
        "has_biases": has_biases,
        "num_layers": layers,
        "train": train,
        "bidirectional": directions == 2,
        "batch_first": batch_first,
    }


_CELLS = {"lstm": LSTM, "gru": GRU, "rnn_tanh": TANH, "rnn_relu": RELU}
OPS = (
    *(
        Op(name, "recurrent", partial(_layer_arguments, cell), lstm if cell is LSTM else _layer(cell), FLOATS)
        for name, cell in _CELLS.items()
    ),
    *(
        Op(
            f"{name}_cell",
            "recurrent",
            partial(_cell_arguments, cell),
            lstm_cell if cell is LSTM else _cell(cell),
            FLOATS,
        )
        for name, cell in _CELLS.items()
    ),
)
