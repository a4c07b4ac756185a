"""PaddlePaddle: the kernels of its optimisers."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.optimisers import uses_any

_RATE = "hyperparameter(lr, x)"
_VELOCITY = "paddle.zeros_like(x) if momentum_buffer is None else momentum_buffer"
_DECAY, _RESCALE = "'l2_decay' if weight_decay else ''", "1 / (grad_scale or 1)"
_MOMENTUM = f"""paddle._C_ops.momentum_(
    x, grad, {_VELOCITY}, {_RATE}, None, momentum, nesterov, {_DECAY}, weight_decay, False, {_RESCALE})"""
_MERGED_MOMENTUM = f"""paddle._C_ops.merged_momentum_([x], [grad], [momentum_buffer], [{_RATE}], None,
    momentum, nesterov, [{_DECAY}], [weight_decay], False, {_RESCALE})"""
_POWERS = "hyperparameter(beta1**step, x)", "hyperparameter(beta2**step, x)"
_MOMENTS = f"""x, grad, {_RATE}, exp_avg, exp_avg_sq, max_exp_avg_sq, {", ".join(_POWERS)}, None,
    paddle.full([1], True, 'bool') if found_inf else None, float(beta1), float(beta2), float(eps)"""
_AMSGRAD = "False, False, max_exp_avg_sq is not None"
_OF_ADAM = "x, exp_avg, exp_avg_sq, max_exp_avg_sq"
_MERGED_ADAM = f"""paddle._C_ops.merged_adam_([x], [grad], [{_RATE}], [exp_avg], [exp_avg_sq],
    None if max_exp_avg_sq is None else [max_exp_avg_sq], [{_POWERS[0]}], [{_POWERS[1]}], None,
    float(beta1), float(beta2), float(eps), {_AMSGRAD})"""
_DECLARED = "paddle/phi/api/include/api.h: sgd_, momentum_, adam_, adamw_ and their kin"

FAMILY = Family(
    spellings={
        "sgd": f"""tuple({_MOMENTUM}[: 2 if momentum else 1]) if momentum or weight_decay or grad_scale
        else paddle._C_ops.sgd_(x, {_RATE}, grad, None, False)[0]""",
        "adam": f"written(paddle._C_ops.adam_({_MOMENTS}, False, 1000, {_AMSGRAD}), {_OF_ADAM})",
        "adamw": f"""written(paddle._C_ops.adamw_(
        {_MOMENTS}, 1.0, weight_decay, True, False, 1000, {_AMSGRAD}), {_OF_ADAM})""",
        "adagrad": f"""written(paddle._C_ops.adagrad_(
        x, grad, state_sum, {_RATE}, None, eps, False), x, state_sum)""",
        "rmsprop": f"""written(paddle._C_ops.rmsprop_(x, square_avg, grad, {_VELOCITY}, {_RATE},
        paddle.zeros_like(x) if grad_avg is None else grad_avg, None, eps, alpha, momentum,
        grad_avg is not None, False), x, square_avg, grad_avg, momentum_buffer)""",
        "adadelta": f"""written(paddle._C_ops.adadelta_(
        x, grad, square_avg, acc_delta, {_RATE}, None, rho, eps, False), x, square_avg, acc_delta)""",
        "adamax": f"""written(paddle._C_ops.adamax_(x, grad, {_RATE}, exp_avg, exp_inf, {_POWERS[0]}, None,
        beta1, beta2, eps, False), x, exp_avg, exp_inf)""",
    },
    variants={
        "sgd": [
            Variant(
                "as merged_momentum_",
                f"written({_MERGED_MOMENTUM}, x, momentum_buffer)",
                lambda a: a.momentum_buffer,
            )
        ],
        "adam": [
            Variant("as merged_adam_", f"written({_MERGED_ADAM}, {_OF_ADAM})", lambda a: not a.found_inf)
        ],
    },
    exemptions=(
        Gap("sgd", uses_any("dampening maximize found_inf"), "there is no such option", source=_DECLARED),
        Gap("adamw", uses_any("maximize grad_scale"), "the kernel has no such option", source=_DECLARED),
        Gap(
            "adam adagrad rmsprop adadelta adamax",
            uses_any("maximize grad_scale weight_decay lr_decay"),
            "the kernel takes the gradient and the rate as they are",
            source=_DECLARED,
        ),
        Convention(
            "sgd adam adamw adagrad rmsprop adadelta adamax",
            lambda _: {"held_in": "float32"},
            "hyperparameters are declared as float attributes",
            source=_DECLARED,
        ),
        Convention(
            "rmsprop",
            lambda _: {"eps_under_root": True},
            "epsilon is under the root, and the rate is part of the velocity",
            source="the formulas of paddle.optimizer.RMSProp",
        ),
        Convention(
            "adamax",
            lambda _: {"adds_eps_to": "norm"},
            "epsilon is added to the decayed norm",
            source="the formulas of paddle.optimizer.Adamax",
        ),
    ),
)
