"""The kernels of Paddle's optimisers.

They take the rate and the powers of the betas as tensors, which like any data get ordinary values here.
"""

from collections.abc import Callable
from typing import Any

from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import KERNELS, Api, api, defaults_of
from fuzzops.workloads.plan import Plan, demand, plan

_RATE, _LOSS_SCALE = 1e-3, 2.0**15
_POWERS = (
    "beta1_pow=None beta2_pow=None master_param=None skip_update=None beta1=0.9 beta2=0.999 epsilon=1e-8"
)
_MOMENTS = f"param grad learning_rate=None moment1=None moment2=None moment2_max=None {_POWERS}"
# The first two matter only for sparse gradients, and the last two only for what is written back.
_ADAM_SWITCHES = """lazy_mode=False min_row_size_to_use_multithread=1000 multi_precision=False
    use_global_beta_pow=False amsgrad=False"""
Given = dict[str, Any]


def _kernel(op: str, signature: str, states: str, numbers: Callable[[Given], Given]) -> Api:
    """A word of `states` is `PADDLES:OURS`. A config may leave them to its script."""

    def build(**given: Any) -> Plan:
        x, rate = given["param"], given["learning_rate"]
        demand(not (given["master_param"] and given["multi_precision"]), "master weights are not covered")
        demand(not given.get("skip_update"), "skip_update is not covered")
        tensors = {ours: given[theirs] or x for theirs, ours in (word.split(":") for word in states.split())}
        rate = _RATE if rate is None or isinstance(rate, Blank) else rate
        return plan(op, x=x, grad=given["grad"], lr=rate, **tensors | numbers(given))

    return Api(defaults_of(signature), build)


def _betas(given: Given) -> Given:
    return {"beta1": given["beta1"], "beta2": given["beta2"], "eps": given["epsilon"]}


def _adam(given: Given) -> Given:
    return _betas(given) | {
        "max_exp_avg_sq": (given["moment2_max"] or given["param"]) if given["amsgrad"] else None
    }


def _adamw(given: Given) -> Given:
    demand(given["lr_ratio"] == 1, "adamw is not covered with another lr_ratio")
    return _adam(given) | {"weight_decay": given["coeff"] if given["with_decay"] else 0.0}


def _momentum(given: Given) -> Given:
    decay = {"": 0.0, "l2_decay": given["regularization_coeff"]}[given["regularization_method"]]
    scale = None if given["rescale_grad"] == 1 else 1 / given["rescale_grad"]
    return {
        "momentum": given["mu"],
        "nesterov": given["use_nesterov"],
        "weight_decay": decay,
        "grad_scale": scale,
    }


def _rmsprop(given: Given) -> Given:
    return {
        "grad_avg": (given["mean_grad"] or given["param"]) if given["centered"] else None,
        "momentum_buffer": (given["moment"] or given["param"]) if given["momentum"] else None,
        "alpha": given["decay"],
        "eps": given["epsilon"],
        "momentum": given["momentum"],
    }


_ADAM_STATES = "moment1:exp_avg moment2:exp_avg_sq"
_KERNELS = {
    "sgd_": _kernel(
        "sgd", "param learning_rate=None grad master_param=None multi_precision=False", "", lambda _: {}
    ),
    "momentum_": _kernel(
        "sgd",
        """param grad velocity=None learning_rate=None master_param=None mu use_nesterov=False
        regularization_method='' regularization_coeff=0.0 multi_precision=False rescale_grad=1.0""",
        "velocity:momentum_buffer",
        _momentum,
    ),
    "adam_": _kernel("adam", f"{_MOMENTS} {_ADAM_SWITCHES}", _ADAM_STATES, _adam),
    "adamw_": _kernel(
        "adamw", f"{_MOMENTS} lr_ratio=1.0 coeff=0.01 with_decay=False {_ADAM_SWITCHES}", _ADAM_STATES, _adamw
    ),
    "adamax_": _kernel(
        "adamax",
        """param grad learning_rate=None moment=None inf_norm=None beta1_pow=None master_param=None beta1=0.9
        beta2=0.999 epsilon=1e-8 multi_precision=False""",
        "moment:exp_avg inf_norm:exp_inf",
        _betas,
    ),
    "adagrad_": _kernel(
        "adagrad",
        "param grad moment=None learning_rate=None master_param=None epsilon=1e-6 multi_precision=False",
        "moment:state_sum",
        lambda given: {"eps": given["epsilon"]},
    ),
    "adadelta_": _kernel(
        "adadelta",
        """param grad avg_squared_grad=None avg_squared_update=None learning_rate=None
        master_param=None rho=0.95 epsilon=1e-6 multi_precision=False""",
        "avg_squared_grad:square_avg avg_squared_update:acc_delta",
        lambda given: {"rho": given["rho"], "eps": given["epsilon"]},
    ),
    "rmsprop_": _kernel(
        "rmsprop",
        """param mean_square=None grad moment=None learning_rate=None mean_grad=None master_param=None
        epsilon=1e-10 decay=0.9 momentum=0.0 centered=False multi_precision=False""",
        "mean_square:square_avg",
        _rmsprop,
    ),
}
APIS = {KERNELS + name: kernel for name, kernel in _KERNELS.items()} | {
    # The scale is a tensor too.
    f"{KERNELS}check_finite_and_unscale_": api(
        lambda x, scale: plan(
            "amp_foreach_non_finite_check_and_unscale",
            grads=x,
            inv_scale=1 / (_LOSS_SCALE if isinstance(scale, Blank) else scale),
        )
    )
}
