"""How errors pass through each op that may follow another. The tests hold every entry to its kind.

Such an op needs a kind here, and a rule in `nodes.py` or a motif that adds it.
"""

import math
from collections.abc import Mapping

from fuzzops.core.case import Call
from fuzzops.core.grammar import Kind
from fuzzops.core.tensor import Shape

_MOVES = """reshape flatten unflatten squeeze unsqueeze transpose permute movedim narrow select slice getitem
    setitem flip roll pad tril triu diagonal cat stack split chunk unbind expand repeat index_select gather
    gather_nd masked_select pixel_shuffle channel_shuffle"""
_SMOOTH = """add sub mul scale add_n bias_add fused_scale_tril matmul mm bmm linear addmm conv1d conv2d
    conv_transpose2d sum mean cumsum avg_pool2d adaptive_avg_pool2d softmax log_softmax layer_norm
    rms_norm group_norm batch_norm scaled_dot_product_attention"""
ACTIVATIONS = "relu relu6 hardtanh leaky_relu elu hardsigmoid hardswish sigmoid softplus silu mish gelu tanh"
FUNCTIONS = """neg abs square exp expm1 log log1p sqrt rsqrt reciprocal sin cos atan asinh acosh erf floor
    ceil trunc round sign nan_to_num"""
COMPARISONS = "gt lt ge le eq ne"
_POINTWISE = f"""{ACTIVATIONS} {FUNCTIONS} {COMPARISONS} div pow maximum minimum clamp where masked_fill cast
    cast_scale zeros_like ones_like logical_not logical_and logical_or"""
CHOICES = "amax amin argmax argmin max min"

_LISTS: dict[Kind, str] = {
    "moves": _MOVES,
    "smooth": _SMOOTH,
    "pointwise": _POINTWISE,
    "chooses": f"{CHOICES} max_pool2d cummax sort topk",
}
KINDS = {op: kind for kind, ops in _LISTS.items() for op in ops.split()}
VIEWS = frozenset(("transpose", "permute", "narrow", "select", "unsqueeze", "getitem"))
MAY_ALIAS = frozenset(("cast", "cast_scale", "add_n", "floor", "ceil", "trunc", "round"))
REGROUPED = frozenset(("add", "sub", "mul", "div", "scale", "add_n", "bias_add"))
PERIODIC = frozenset(("sin", "cos"))
PLAINEST = (("add", {"other": 1}), ("mul", {"other": 2}))


def is_unordered(call: Call) -> bool:
    return call.op == "topk" and not call.args["sorted"]


def _longest_axis(shapes: Mapping[str, Shape]) -> int:
    return max(length for shape in shapes.values() for length in (1, *shape))


def _filter_size(shapes: Mapping[str, Shape]) -> int:
    return max(shapes["weight"][:2]) * math.prod(shapes["weight"][2:])


CONTRACTIONS = dict.fromkeys(("matmul", "mm", "bmm", "linear", "addmm"), _longest_axis) | dict.fromkeys(
    ("conv1d", "conv2d", "conv_transpose2d"), _filter_size
)
