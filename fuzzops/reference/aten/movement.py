"""The rules that move elements, or add them up by their indices."""

from functools import partial

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.reference.aten import precision
from fuzzops.reference.aten.call import Call, NoRule, Rule, balls_in, doubtful
from fuzzops.reference.aten.storages import merged, spread, taken
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import MOVED


def _selectors(call: Call) -> list[Ball]:
    return list(balls_in(tuple(value for name, value in call.args.items() if name not in MOVED)))


def _unsure(call: Call) -> Array:
    """The elements of the result that hinge on an index which rounding may change."""
    selectors, name = _selectors(call), call.step.name
    if not any(doubtful(selector).any() for selector in selectors):
        return np.zeros((), bool)
    where = doubtful(selectors[0])
    if name in ("gather", "embedding"):
        return where if name == "gather" else where[..., None]
    if name in ("scatter", "scatter_add"):
        rows = np.asarray(where.any(call.args["dim"], keepdims=True))
        if all(length in (1, own) for length, own in zip(rows.shape, call.shape, strict=True)):
            return rows
    return np.ones((), bool)


def _decided(call: Call, result: Ball) -> Ball:
    """Another index would send the gradient to another element, which may be any."""
    return result.gradient_undecided(True).undecided(unsure) if (unsure := _unsure(call)).any() else result


def moved(call: Call) -> Ball:
    """For a step with `origins`."""
    origins, start, result = call.step.origins.values.astype(np.int64) - 1, 0, None
    for name in (name for name in MOVED if name in call.args):
        value = call.args[name]
        for part in balls_in(value) if isinstance(value, (Ball, tuple)) else [call[name]]:
            is_own = (start <= origins) & (origins < start + part.size)
            if part.is_complex:
                raise NoRule
            if not part.is_float:
                part = Ball(dtypes.wide(part.value), "float64", part.error)
            own = taken(part.gradient_undecided(_unsure(call).any()), np.where(is_own, origins - start, -1))
            result, start = merged(own, is_own, result) if result else own, start + part.size
    assert result
    padding = call.args.get("padding_idx", -1)
    if padding >= 0 and result.tracked:
        is_live = (call.args["indices"].value != padding)[..., None]
        result = Ball(result.value, result.dtype, result.error).derived(
            (result, lambda g: g.select(is_live, 0))
        )
    return _decided(call, result)


def _accumulated(call: Call, name: str) -> Ball:
    x, terms, args = call["self"], call[name], call.args
    numbers = np.arange(x.size).reshape(x.shape)
    if call.step.name == "index_add":
        places = numbers.take(args["index"].value.reshape(-1), args["dim"])
        terms = terms if args["alpha"] == 1 else terms * call["alpha"]
    elif call.step.name == "scatter_add" and args["index"].shape == terms.shape:
        axes = list(np.indices(terms.shape, sparse=True))
        axes[args["dim"]] = args["index"].value
        places = numbers[tuple(axes)]
    elif args.get("accumulate"):
        places = numbers[tuple(slice(None) if index is None else index.value for index in args["indices"])]
    else:
        raise NoRule
    terms = precision.regrouped(spread(terms.gradient_undecided(_unsure(call).any()), places.shape))
    flat = places.reshape(-1)

    def scattered(values: Array) -> Array:
        return np.bincount(flat, values.reshape(-1), x.size).reshape(x.shape).astype(np.float64)

    # Atomics add in the tensor's own dtype, starting from what it holds.
    counts = scattered(np.ones(places.shape))
    sums = terms.total(scattered, counts, narrow=True).derived((terms, lambda g: taken(g, places)))
    start = x.widened(counts * dtypes.FORMATS[x.dtype].eps * np.abs(x.value))
    return _decided(call, (start + sums).select(counts > 0, x))


RULES: dict[str, Rule] = {
    "index_add": partial(_accumulated, name="source"),
    "scatter_add": partial(_accumulated, name="src"),
    "index_put": partial(_accumulated, name="values"),
}
