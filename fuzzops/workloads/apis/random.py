"""Paddle's functions that draw random numbers, and its layers that do so in training."""

from functools import partial
from typing import Any

from fuzzops.core.probes import IN_PLACE
from fuzzops.workloads.api_call import Blank, blank
from fuzzops.workloads.apis.api import FLUID, Api, F, aliases, alike, api, channels_first, each_axis, like
from fuzzops.workloads.plan import TENSOR_ARGUMENT, Plan, demand, plan


def _of_shape(shape: Any, dtype: Any) -> Blank:
    """For an op that reads only the shape and dtype of its tensor."""
    return blank(each_axis(shape, 1), dtype or "float32")


def _standard(op: str, shape: Any, dtype: Any = None) -> Plan:
    return plan(op, shape=shape, dtype=dtype or "float32")


def _standard_like(op: str, x: Any, dtype: Any = None) -> Plan:
    return _standard(op, x.shape, dtype or x.dtype)


def _uniform(shape: Any, dtype: Any = None, min: Any = 0.0, max: Any = 1.0, seed: Any = 0) -> Plan:
    return plan("uniform", x=_of_shape(shape, dtype), low=min, high=max)


def _gaussian(shape: Any, mean: Any = 0.0, std: Any = 1.0, seed: Any = 0, dtype: Any = None) -> Plan:
    if (mean, std) == (0, 1):
        return _standard("randn", shape, dtype)
    return plan("gaussian", shape=shape, dtype=dtype or "float32", mean=mean, std=std)


def _normal(mean: Any = 0.0, std: Any = 1.0, shape: Any = None) -> Plan:
    if isinstance(mean, Blank):
        return plan("normal", mean=mean, std=std)
    return _gaussian(shape, mean, std)


def _log_normal(mean: Any = 1.0, std: Any = 2.0, shape: Any = None) -> Plan:
    demand(Blank not in (type(mean), type(std)), TENSOR_ARGUMENT)
    return plan("log_normal", x=_of_shape(shape, None), mean=mean, std=std)


def _randint(low: Any = 0, high: Any = None, shape: Any = (1,), dtype: Any = None) -> Plan:
    low, high = (0, low) if high is None else (low, high)
    return plan("randint", low=low, high=high, shape=shape, dtype=dtype or "int64")


def _dropout(
    x: Any,
    p: Any = 0.5,
    axis: Any = None,
    training: Any = True,
    inplace: Any = False,
    mode: Any = "upscale_in_train",
) -> Plan:
    """The mask varies along `axis`, and is shared along the others."""
    upscale = {"upscale_in_train": True, "downscale_in_infer": False, "downgrade_in_infer": False}[mode]
    if upscale and axis is None:
        return plan("dropout", x=x, p=p, training=training)
    return plan("dropout_nd", x=x, p=p, dims=axis, training=training, upscale=upscale)


def _channel_dropout(op: str, x: Any, p: Any = 0.5, training: Any = True, data_format: Any = None) -> Plan:
    return plan(op, x=channels_first(x, data_format)[0], p=p, training=training)


def _older_dropout(
    x: Any,
    dropout_prob: Any,
    is_test: Any = False,
    seed: Any = None,
    *,
    dropout_implementation: Any = "downgrade_in_infer",
) -> Plan:
    return _dropout(x, dropout_prob, None, not is_test, mode=dropout_implementation)


APIS = {
    **{op: api(partial(_standard, op)) for op in ("rand", "randn")},
    **{f"{op}_like": api(partial(_standard_like, op)) for op in ("rand", "randn")},
    **{f"{F}{op}": api(partial(_channel_dropout, op)) for op in ("dropout2d", "dropout3d")},
    **alike("dropout1d alpha_dropout feature_alpha_dropout", "x p=0.5 training=True", F),
    "uniform": api(_uniform),
    "normal": api(_normal),
    "log_normal": api(_log_normal),
    "randint": api(_randint),
    "randint_like": api(
        lambda x, low=0, high=None, dtype=None: _randint(low, high, x.shape, dtype or x.dtype)
    ),
    "randperm": like("randperm", "n dtype='int64'"),
    "bernoulli": like("bernoulli", "x p=None"),
    "poisson": like("poisson", "x"),
    "multinomial": like("multinomial", "x num_samples=1 replacement=False"),
    "tensor.random.gaussian": api(_gaussian),
    "bernoulli_": like("bernoulli", "x p=0.5"),
    "normal_": api(lambda x, mean=0.0, std=1.0: _gaussian(x.shape, mean, std, dtype=x.dtype)),
    "log_normal_": like("log_normal", "x mean=1.0 std=2.0"),
    "cauchy_": like("cauchy", "x loc:median=0 scale:sigma=1"),
    "geometric_": like("geometric", "x probs:p"),
    "Tensor.exponential_": like("exponential", "x lam:lambd=1.0", IN_PLACE),
    "Tensor.uniform_": api(
        lambda x, min=0.0, max=1.0, seed=0: plan("uniform", IN_PLACE, x=x, low=min, high=max)
    ),
    f"{F}dropout": api(_dropout),
    f"{F}rrelu": like("rrelu", f"x lower=0.125 upper={1 / 3} training=True"),
    f"{F}gumbel_softmax": like("gumbel_softmax", "x temperature:tau=1.0 hard=False axis:dim=-1"),
    f"{FLUID}dropout": api(_older_dropout),
    f"{FLUID}uniform_random": Api({**api(_uniform).defaults, "min": -1.0}, _uniform),
}
ALIASES = {
    **aliases("standard_normal:randn"),
    **aliases("gaussian_random:tensor.random.gaussian", FLUID),
}
