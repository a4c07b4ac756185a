"""Values for a call that has none: in their recorded range, or else ordinary ones in its op's domain."""

import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, with_members
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.made_values import MAKER_OF, Args, by_parameter
from fuzzops.workloads.plan import Plan

Domain = Callable[[Array, Args], Array]
"""From normally distributed values to those that an argument may have."""

STYLES = 3
"""A later style is simpler, for a call that no bound could decide with the one before."""
_UPSTREAM_LENGTH = 61
# The standard deviations from zero to either end of a recorded range.
_SPREADS = 4
# It hides a sixth of the positions, and so seldom a whole row.
_HIDDEN_BELOW = -1.0
_LARGEST_WHOLE = 2**62


def _adjoint(values: Array) -> Array:
    return values.conj().swapaxes(-1, -2)


def _regular(values: Array, _: Args) -> Array:
    """A diagonal of distinct values that outweighs the rest."""
    rows, columns = values.shape[-2:]
    diagonal = np.eye(rows, columns) * np.linspace(2, 1, columns)
    return np.asarray(diagonal + values / (4 * max(rows, columns, 1)))


def _definite(values: Array, args: Args) -> Array:
    return np.asarray(((half := _regular(values, args)) + _adjoint(half)) / 2)


def _triangular(values: Array, args: Args) -> Array:
    whole = _regular(values.real.astype(values.dtype), args)
    return np.triu(whole) if args["upper"] else np.tril(whole)


def _distribution(values: Array, _: Args) -> Array:
    """Rows of one class each, which add up to 1 in any dtype."""
    axis = min(values.ndim - 1, 1)
    return np.asarray(values.argsort(axis) == 0)


def _positive(values: Array, _: Args) -> Array:
    return np.asarray(np.abs(values) + 0.25)


def _probability(values: Array, _: Args) -> Array:
    return np.asarray(0.5 + 0.45 * np.tanh(values))


_DOMAINS: dict[str, Domain] = {
    "x of sqrt rsqrt log log2 log10 log1p lgamma digamma pow": _positive,
    "running_var of batch_norm, weight of nll_loss cross_entropy": _positive,
    "exp_avg_sq of adam adamw, max_exp_avg_sq of adam adamw, state_sum of adagrad": _positive,
    "running_var of native_batch_norm native_batch_norm_backward": _positive,
    "save_invstd of native_batch_norm_backward": _positive,
    "rstd of native_layer_norm_backward native_group_norm_backward": _positive,
    "weight of nll_loss_backward, total_weight of nll_loss_backward": _positive,
    "output of sigmoid_backward softmax_backward_data, x of bernoulli multinomial": _probability,
    "other of div floor_divide remainder, x of reciprocal": lambda v, _: (
        v + np.where(v.real < 0, -0.25, 0.25)
    ),
    "x of asin acos atanh erfinv, grid of grid_sample": lambda v, _: 0.95 * np.tanh(v),
    "x of logit binary_cross_entropy": _probability,
    "target of binary_cross_entropy binary_cross_entropy_with_logits kl_div": _probability,
    "x of acosh": lambda v, _: np.abs(v) + 1.25,
    "x of prod cumprod": lambda v, _: np.exp(v / max(v.size, 1) ** 0.5),
    "target of hinge_embedding_loss soft_margin_loss margin_ranking_loss": lambda v, _: np.where(
        v < 0, -1, 1
    ),
    "probabilities of cross_entropy": _distribution,
    "x of searchsorted": lambda v, _: np.sort(v),
    "x of det slogdet inv solve lu_factor matrix_power qr svd svdvals lstsq": _regular,
    "x of cholesky eigh eigvalsh": _definite,
    "x of pinv": lambda v, args: (_definite if args["hermitian"] else _regular)(v, args),
    "x of solve_triangular cholesky_inverse, factor of cholesky_solve": _triangular,
}
_DOMAIN_OF = by_parameter(_DOMAINS)
_ENDS: dict[Domain, tuple[float, float]] = {_positive: (0, math.inf), _probability: (0, 1)}
"""Of the domains in which a recorded range may lie."""
_SMALL_COUNTS = {"pow", "bitwise_left_shift", "bitwise_right_shift", "ldexp", "bincount", "repeat_interleave"}
_UNPOOLED_AXES = {f"max_unpool{rank}d": rank for rank in (1, 2, 3)}
_WRITES_ONCE = {"scatter", "setitem", "index_put", *_UNPOOLED_AXES}


def _axis_of_item(key: Any, place: int, rank: int) -> int:
    widths = [
        0 if part in (None, "...") else part.ndim if getattr(part, "dtype", "") == "bool" else 1
        for part in key
    ]
    return rank - sum(widths[place:]) if "..." in key[:place] else sum(widths[:place])


def _limit(op: str, name: str, args: Args) -> Any:
    """What the indices in the argument `name` must stay below."""
    x, (owner, _, place) = args["x"], name.partition("_")
    if op in _UNPOOLED_AXES:
        return math.prod(x.shape[-_UNPOOLED_AXES[op] :])
    if owner in ("key", "indices"):
        return x.shape[_axis_of_item(args[owner], int(place), x.ndim)]
    if op in ("gather_nd", "scatter_nd_add"):
        return np.array(x.shape[: args[name].shape[-1]], np.int64)
    if op == "embedding":
        return args["weight"].shape[0]
    if op == "one_hot":
        return args["num_classes"] if args["num_classes"] > 0 else 8
    if op in ("nll_loss", "nll_loss_backward", "cross_entropy"):
        return x.shape[min(x.ndim - 1, 1)]
    return x.shape[args["dim"]] if "index" in args and args.get("dim") is not None and x.ndim else x.size


def _indices(op: str, name: str, args: Args, shape: Shape, rng: Generator) -> Array:
    limit = _limit(op, name, args)
    if op not in _WRITES_ONCE or not limit:
        return np.asarray(rng.random(shape) * limit, np.int64)
    # Which of two writes to one place wins is not defined.
    if op == "scatter" and shape:
        places = np.indices(shape, sparse=True)[args["dim"]] + np.zeros(shape, np.int64)
    else:
        places = np.arange(math.prod(shape)).reshape(shape)
    return np.asarray(rng.permutation(limit)[places % limit])


def _within(values: Array, low: float, high: float, dtype: str) -> Array:
    """Normally distributed values, spread over the range that was recorded."""
    largest = FORMATS[dtype].max
    if low < -largest / 2:
        # An additive mask.
        return np.where(values < _HIDDEN_BELOW, -largest, 0)
    share = 0.5 + 0.5 * np.tanh(values.astype(np.float64))
    if low > 0 or high < 0:
        spread = np.sign(low) * abs(low) ** (1 - share) * abs(high) ** share
    else:
        spread = np.where(values < 0, -low or -high, high or low) * (values.astype(np.float64) / _SPREADS)
    return np.asarray(spread.clip(max(low, -largest), min(high, largest)))


def _recorded(blank: Blank, domain: Domain | None) -> tuple[float, float] | None:
    """Its range, if that is of use. A tensor that held only zeros will not do so in the next step."""
    if not (blank.range and any(blank.range)) or blank.dtype in dtypes.COMPLEX:
        return None
    least, most = _ENDS.get(domain, (1, 0)) if domain else (-math.inf, math.inf)
    return blank.range if least <= blank.range[0] <= blank.range[1] <= most else None


def _data(op: str, name: str, blank: Blank, args: Args, rng: Generator, style: int) -> Array:
    shape, domain = blank.shape, _DOMAIN_OF.get((op, name))
    recorded = None if style else _recorded(blank, domain)
    if blank.dtype not in FORMATS:
        if recorded and op not in _SMALL_COUNTS:
            least, most = dtypes.RANGES[blank.dtype]
            low, high = (min(max(int(end), least, -_LARGEST_WHOLE), most, _LARGEST_WHOLE) for end in recorded)
            return rng.integers(low, high, shape, endpoint=True)
        is_count = op in _SMALL_COUNTS and (name != "x" or op == "bincount")
        low = 0 if is_count or blank.dtype.startswith("u") else -9
        whole = rng.integers(low, 4 if is_count else 10, shape, np.int8)
        return domain(2 * whole + (whole == 0), args) if domain else whole
    values = rng.standard_normal(shape, np.float64 if blank.dtype.endswith(("t64", "128")) else np.float32)
    if recorded:
        return _within(values, *recorded, blank.dtype)
    if blank.dtype in dtypes.COMPLEX:
        values = values + 1j * rng.standard_normal(shape)
    values = (values, np.rint(2 * values), np.abs(values) / 4 + 0.5)[style] if style else values
    return domain(values, args) if domain else values


def _tensor(
    plan: Plan, name: str, blank: Blank, rng: Generator, style: int, tracked: Collection[str]
) -> Tensor:
    parameter = catalogue.ops()[plan.op].parameter(name)
    try:
        if maker := MAKER_OF.get((plan.op, parameter.name)):
            values = maker(blank.shape, plan.args, rng)
        elif blank.dtype == "bool":
            values = rng.random(blank.shape, np.float32) < 0.5
        elif parameter.role == "selector" and blank.dtype in dtypes.INTEGERS and plan.op not in _SMALL_COUNTS:
            values = _indices(plan.op, name, plan.args, blank.shape, rng)
        else:
            values = _data(plan.op, name, blank, plan.args, rng, style)
    except (LookupError, ValueError, AttributeError):
        # The shapes do not suit the op, and its reference will say how.
        values = np.zeros(blank.shape, np.int8)
    is_tracked = blank.dtype in FORMATS and parameter.name in tracked
    values = dtypes.convert(values, blank.dtype).reshape(blank.shape)
    return Tensor(blank.dtype, values, blank.strides, 0, is_tracked).with_values(values)


def filled(plan: Plan, rng: Generator, tracked: Collection[str] = (), style: int = 0) -> Case:
    """The parameters in `tracked` get a gradient."""
    with np.errstate(all="ignore"):
        tensors = {
            name: _tensor(plan, name, blank, rng, style, tracked) for name, blank in plan.blanks.items()
        }
    upstream = rng.standard_normal(_UPSTREAM_LENGTH).tolist()
    return Case.of(plan.op, with_members(plan.args, tensors), upstream, plan.probe)
