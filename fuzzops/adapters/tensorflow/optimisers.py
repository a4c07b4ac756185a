"""TensorFlow: the kernels of its optimisers."""

from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.optimisers import uses_any


def _applied(kernel: str, state: str, options: str, grad: str = "grad") -> str:
    return f"applied(tf.raw_ops.ResourceApply{kernel}, dict(var=x, {state}), {grad}=grad, {options})"


_OPS = "sgd adam adagrad rmsprop adadelta adamax"
_BUFFER = "tf.zeros_like(x) if momentum_buffer is None else momentum_buffer"
_BETAS = "lr=lr, beta1=beta1, beta2=beta2, epsilon=eps, beta1_power=beta1**step"
_ADAM, _MOMENTS = f"{_BETAS}, beta2_power=beta2**step", "m=exp_avg, v=exp_avg_sq"
_MOMENTUM = "lr=lr, momentum=momentum, use_nesterov=nesterov"
_RMSPROP = "lr=lr, rho=alpha, momentum=momentum, epsilon=eps"
_SIGNATURES = "the signatures of tf.raw_ops.ResourceApplyMomentum, ResourceApplyAdam and their kin"

FAMILY = Family(
    runners=("fuzzops.runners.tensorflow_training",),
    spellings={
        "sgd": f"""{_applied("Momentum", f"accum={_BUFFER}", _MOMENTUM)}
        if momentum else {_applied("GradientDescent", "", "alpha=lr", "delta")}""",
        "adam": f"""{_applied("Adam", _MOMENTS, _ADAM)} if max_exp_avg_sq is None
        else {_applied("AdamWithAmsgrad", f"{_MOMENTS}, vhat=max_exp_avg_sq", _ADAM)}""",
        "adagrad": _applied("AdagradV2", "accum=state_sum", "lr=lr, epsilon=eps"),
        "rmsprop": f"""({_applied("RMSProp", f"ms=square_avg, mom={_BUFFER}", _RMSPROP)} if grad_avg is None
        else {_applied("CenteredRMSProp", f"ms=square_avg, mg=grad_avg, mom={_BUFFER}", _RMSPROP)}
        )[: None if momentum else -1]""",
        "adadelta": _applied(
            "Adadelta", "accum=square_avg, accum_update=acc_delta", "lr=lr, rho=rho, epsilon=eps"
        ),
        "adamax": _applied("AdaMax", "m=exp_avg, v=exp_inf", _BETAS),
    },
    exemptions=(
        Gap(
            _OPS,
            uses_any("dampening weight_decay lr_decay maximize grad_scale found_inf"),
            "the kernel takes the gradient and the rate as they are",
            source=_SIGNATURES,
        ),
        Gap(
            _OPS,
            reason="a traced function cannot make variables of its arguments",
            modes="!eager",
            source="tf.function: it may create variables only once, when it is first called",
        ),
        Convention(
            _OPS,
            lambda a: {"held_in": a.x.dtype},
            "hyperparameters have the dtype of the parameter",
            dtypes="float16 bfloat16",
            source=_SIGNATURES,
        ),
        Convention(
            "adam",
            lambda _: {"corrects_eps": True},
            "the bias correction is part of the rate",
            source="the formulas of tf.raw_ops.ResourceApplyAdam",
        ),
        Convention(
            "rmsprop",
            lambda _: {"eps_under_root": True},
            "epsilon is under the root, and the rate is part of the momentum",
            source="the formulas of tf.raw_ops.ResourceApplyRMSProp",
        ),
        Convention(
            "adamax",
            lambda _: {"adds_eps_to": "divisor"},
            "epsilon is no part of the norm",
            source="the formulas of tf.raw_ops.ResourceApplyAdaMax",
        ),
    ),
)
