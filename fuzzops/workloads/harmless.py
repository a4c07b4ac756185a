"""The parameters that a function lacks, and that can be left out without changing what its call computes."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Harmless(NamedTuple):
    names: str
    reason: str
    values: Sequence[Any] = ()
    """Empty for any value."""
    functions: str = ""
    """Without their modules. Empty for all."""

    def is_about(self, function: str, name: str) -> bool:
        short = function.rpartition(".")[2]
        return name in self.names.split() and (not self.functions or short in self.functions.split())

    def allows(self, value: Any) -> bool:
        return not self.values or value in self.values


_SWITCH = (True, False, None)
_KERNEL_CHOICES = "use_cudnn use_mkldnn use_onednn force_cpu exhaustive_search"
_POOLS = " ".join(f"{kind}_pool{rank}d" for kind in ("avg", "max") for rank in (1, 2, 3))
CHANNELS_FIRST = ("NC", "NCL", "NCW", "NCHW", "NCDHW")
IN_CALLS = (
    Harmless("name", "it only labels the op"),
    Harmless("device pin_memory", "the target decides where tensors are"),
    Harmless("requires_grad", "every input that can have a gradient gets one"),
    Harmless("inplace", "a twin in place is checked as its function", _SWITCH),
    Harmless("return_softmax", "there is no second result", [False], "flash_attention"),
    Harmless("correct total", "they only receive the counts", functions="accuracy"),
    Harmless("seed", "it chooses the draw, and not its law"),
    Harmless("out", "there is no tensor to write to", [None]),
)
IN_CONFIGS = (
    *IN_CALLS,
    Harmless("in_place", "a twin in place is checked as its function", _SWITCH),
    Harmless(_KERNEL_CHOICES, "the target decides which kernel runs", _SWITCH),
    Harmless("fix_seed", "it chooses the draw, and not its law", _SWITCH),
    Harmless("stop_gradient", "every input that can have a gradient gets one", _SWITCH),
    Harmless("place", "the target decides where tensors are"),
    Harmless("param_attr weight_attr", "they only say how a weight starts and is trained", [None]),
    Harmless("is_distributed", "the weight is in this process", [False]),
    Harmless("reduce_all flatten", "the axes that are given hold", [False]),
    Harmless("global_pooling adaptive", "the window that is given holds", [False], _POOLS),
    Harmless("exclusive", "padding is never the largest", _SWITCH, "max_pool1d max_pool2d max_pool3d"),
    Harmless("dilation", "the window has no holes", [1, [1, 1], [1, 1, 1]], _POOLS),
    Harmless("threshold", "it is the function's own", [6], "relu6 hardswish"),
    Harmless("scale", "it is the function's own", [6], "hardswish"),
    Harmless("offset", "it is the function's own", [3], "hardswish"),
    Harmless("beta", "it is the function's own", [1], "swish silu"),
    Harmless("threshold", "it only spares the exponential of a large number", [20], "mish"),
    Harmless("data_format data_layout", "it is the layout that the function assumes", CHANNELS_FIRST),
    Harmless("act", "no activation follows", [None]),
    Harmless("cond", "there is no tensor to write to", [None]),
    Harmless("actual_shape", "nothing overrides the shape", [None]),
    Harmless("allow_out_of_range", "the function allows no such index either", [False], "one_hot"),
    Harmless("alpha", "the product is not scaled", [1], "matmul"),
    Harmless("asvector", "the tensor is not flattened", [False], "norm"),
    Harmless("exclusive reverse", "it is the plain running sum", [False], "cumsum"),
    Harmless("overwrite", "the gradients of a repeated index add up", [False], "gather"),
    Harmless("do_model_average_for_mean_and_var", "only an optimiser reads it", _SWITCH, "batch_norm"),
    Harmless("out_shape", "the grid gives the shape, and the script never reads it", functions="grid_sample"),
    Harmless("cached_sin_cos", "the angles are data either way", _SWITCH, "fused_rotary_position_embedding"),
    Harmless("batch_size max_seq_length max_label_length", "they repeat the shapes", functions="ctc_loss"),
    Harmless("y", "the script never reads it", functions="det"),
)


def is_harmless(rules: Sequence[Harmless], function: str, name: str, value: Any) -> bool:
    return any(rule.is_about(function, name) and rule.allows(value) for rule in rules)


def refusal(rules: Sequence[Harmless], function: str, name: str) -> str:
    """Why a call with this parameter is not taken, after `the argument` or `the parameter`."""
    allowed = [str(value) for rule in rules if rule.is_about(function, name) for value in rule.values]
    cause = f"is covered only as {' or '.join(allowed)}" if allowed else "is not covered"
    return f"{name[:40]} of {function} {cause}"
