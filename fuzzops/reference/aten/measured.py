"""A step that has no rule: torch runs it in float64, on operands that are moved within their bounds."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.core.op import Undefined
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds, noise
from fuzzops.reference.aten.call import Call, balls_in, doubtful
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import opaque

Evaluate = Callable[[str, dict[str, Any], tuple[int, Tensor] | None], list[Tensor]]
"""Takes an operator and its arguments. With a result's place and upstream gradient, it gives gradients."""


def _nudged(x: Ball, seed: int, place: int) -> Array:
    """Seed 0 leaves it where it is."""
    if not (seed and x.is_float):
        return x.value
    signs = np.random.default_rng([seed, place]).choice((-1.0, 1.0), x.shape)
    reach = bounds.finite_magnitude(np.asarray(x.radius)) + bounds.jitter(x.value, x.dtype)
    return np.asarray(x.value + signs * reach)


def _tensor(x: Ball, values: Array, tracks: bool = False) -> Tensor:
    return Tensor(values.dtype.name, np.array(values, order="C"), requires_grad=tracks and x.tracked)


def _arguments(args: Mapping[str, Any], seed: int, tracks: bool) -> dict[str, Any]:
    places = iter(range(len(list(balls_in(tuple(args.values()))))))

    def plain(value: Any) -> Any:
        if isinstance(value, Ball):
            return _tensor(value, _nudged(value, seed, next(places)), tracks)
        return tuple(map(plain, value)) if type(value) is tuple else value

    return {name: plain(value) for name, value in args.items()}


def _around(samples: list[Array], dtype: str, scale: float) -> Ball:
    centre, *others = samples
    if dtype not in dtypes.FORMATS:
        differs = [noise.unequal(centre, other) if other.shape == centre.shape else True for other in others]
        return Ball(centre, dtype).undecided(np.any(np.broadcast_arrays(centre != centre, *differs), 0))
    return Ball(centre, dtype, opaque.movement(centre, others) + opaque.tolerance(centre, dtype, scale))


def results(call: Call, evaluate: Evaluate) -> list[Ball]:
    seeds, operator = range(opaque.NUDGES + 1), call.step.operator
    samples = [evaluate(operator, _arguments(call.args, seed, False), None) for seed in seeds]
    floats = [operand for operand in call.operands if operand.is_float]
    # Nothing says which elements of the result depend on one that has no bound.
    is_unknown = any(
        not np.isfinite(operand.radius).all() if operand.is_float else doubtful(operand).any()
        for operand in call.operands
    )
    tracked = [ball for ball in balls_in(tuple(call.args.values())) if ball.tracked]
    gradients: dict[Ball, list[list[Tensor]]] = {}

    def pullback(place: int, number: int, g: Ball) -> Ball:
        if g not in gradients:
            upstreams = [(place, _tensor(g, _nudged(g, seed, len(call.operands)))) for seed in seeds]
            try:
                gradients[g] = [
                    evaluate(operator, _arguments(call.args, s, True), upstreams[s]) for s in seeds
                ]
            except Undefined:
                # Torch has no derivative of the step, so none can be measured.
                return Ball(np.zeros(tracked[number].shape), tracked[number].dtype, np.inf)
        shares = [sample[number].values for sample in gradients[g]]
        share = _around(shares, tracked[number].dtype, opaque.largest([g.value]))
        share = share.widened(opaque.GRADIENT_TOLERANCE * opaque.largest([share.value]))
        return share.undecided(is_unknown or not np.isfinite(g.radius).all())

    balls = []
    for place, view in enumerate(call.step.results):
        dtype = (
            call.dtype if view.dtype in dtypes.FORMATS and view.dtype not in dtypes.COMPLEX else view.dtype
        )
        values = [sample[place].values for sample in samples]
        ball = _around(values, dtype, opaque.largest(x.value for x in floats)).undecided(is_unknown)
        sources = ((x, partial(pullback, place, number)) for number, x in enumerate(tracked))
        balls.append(ball.derived(*sources) if ball.is_float else ball)
    return balls
