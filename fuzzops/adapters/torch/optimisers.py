"""PyTorch: the steps of optimisers, each as a loop over tensors, as foreach calls and as a fused kernel."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family


def _keywords(names: str) -> str:
    return ", ".join(f"{name}={name}" for name in f"lr {names} weight_decay maximize".split())


_ADAM = f"exp_avg, exp_avg_sq, max_exp_avg_sq, {_keywords('step beta1 beta2 eps')}"
_ARGUMENTS = {
    "sgd": f"momentum_buffer, {_keywords('momentum dampening nesterov')}",
    **dict.fromkeys(("adam", "adamw"), f"{_ADAM}, amsgrad=max_exp_avg_sq is not None"),
    "adagrad": f"state_sum, {_keywords('step lr_decay eps')}",
    "rmsprop": f"""square_avg, grad_avg, momentum_buffer, {_keywords("alpha eps momentum")}, step=1,
        centered=grad_avg is not None""",
    "adadelta": f"square_avg, acc_delta, {_keywords('rho eps')}, step=1",
    "adamax": f"exp_avg, exp_inf, {_keywords('step beta1 beta2 eps')}",
}
_SCALING = """fused=True, found_inf=torch.tensor(float(found_inf), device=device),
    grad_scale=None if grad_scale is None else torch.tensor(float(grad_scale), device=device)"""
_SCALED, _FUSED = ("sgd", "adam", "adamw"), ("sgd", "adam", "adamw", "adagrad")


def _step(op: str, form: str, grad: str = "grad") -> str:
    return f"optimiser_step({op}.{op}, x, {grad}, {_ARGUMENTS[op]}, {form})"


def _spelling(op: str) -> str:
    plain = _step(op, "foreach=False")
    # Only the fused kernels take a scale, and they store the unscaled gradient.
    scaled = _step(op, _SCALING, "grad.clone()")
    return f"{plain} if grad_scale is None and not found_inf else {scaled}" if op in _SCALED else plain


def _is_unscaled(a: Any) -> bool:
    return getattr(a, "grad_scale", None) is None and not getattr(a, "found_inf", False)


FAMILY = Family(
    runners=("fuzzops.runners.torch_optimisers",),
    spellings={op: _spelling(op) for op in _ARGUMENTS},
    variants={
        op: [
            Variant(f"as {form}", _step(op, f"{form}=True"), _is_unscaled)
            for form in (("foreach", "fused") if op in _FUSED else ("foreach",))
        ]
        for op in _ARGUMENTS
    },
    exemptions=(
        Refusal(
            "fallback doesn't currently support mutable TensorLists",
            "a list that is written to may hold no lazy view",
            [*_ARGUMENTS, "clip_grad_norm", "clip_grad_value", "amp_foreach_non_finite_check_and_unscale"],
            lambda a: any(tensor.lazy for tensor in tensors_of(a)),
            source="the comment on the fallback in torch's header ATen/native/MathBitsFallback.h",
        ),
        Refusal(
            r"^Unsupported: Attempted to call op with non-contiguous `out=` tensor",
            "Dynamo cannot trace a maximum that is written to a strided view",
            "adam adamw adamax",
            modes="compile export",
            source="torch/_dynamo/graph_break_registry.json: GB0242",
        ),
        Refusal(
            r"^Unsupported: Skip calling `torch.compiler.disable\(\)`d function",
            "Dynamo is told not to trace a fused optimiser",
            _SCALED,
            lambda a: not _is_unscaled(a),
            modes="compile export",
            source="torch.compiler.disable, and torch/_dynamo/graph_break_registry.json: GB0098",
        ),
    ),
)
