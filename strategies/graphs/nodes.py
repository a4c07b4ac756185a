"""Rules that add one call to a graph. Each takes the builder and a tensor, and gives the new tensor."""

import math
from collections.abc import Callable
from typing import Any

from fuzzops.core import dtypes
from fuzzops.core.tensor import Shape

from .._choices import between
from .._shapes import draw_broadcastable
from .._tensors import index_operand
from ..ops.placing import stretches
from .builder import Builder, Node, Stuck
from .kinds import ACTIVATIONS, CHOICES, COMPARISONS, FUNCTIONS

Rule = Callable[[Builder, Node], Node]

_SCALARS = (2, 1, -1, 3, 0, 0.5, 0.125, 1.5, -0.1, 1 / 3, 10.0)


def scalar(b: Builder, x: Node) -> float:
    return b.pick(_SCALARS if x.dtype in dtypes.FLOATS else _SCALARS[:5])


def axis(b: Builder, x: Node) -> int:
    return b.pick(range(x.ndim - 1, -1, -1)) - x.ndim * b.one_in(2)


def constant(b: Builder, dtype: str, shape: Shape) -> Node:
    """Made inside the graph, where a compiler may fold it."""
    op = b.op("full ones zeros arange")
    if op == "arange":
        return b.call(op, start=0, end=shape[-1] if shape else 1, dtype=dtype)
    return b.call(
        op, shape=shape, dtype=dtype, **({"fill_value": b.pick((2, -1, 3))} if op == "full" else {})
    )


def partner(b: Builder, x: Node) -> Node:
    """A second operand: an earlier tensor, a constant, a weight or a new input."""
    earlier = [n for n in b.nodes if n.dtype == x.dtype and stretches(n.shape, x.shape) and not n.varies]
    way = b.pick(("earlier", "earlier", "earlier", "input", "input", "weight", "constant"))
    if way == "earlier" and (len(earlier) > 1 or b.one_in(3)):
        return b.pick(earlier)
    if way != "earlier" and {"zeros_like", "ones_like"} & set(b.vocabulary.ops) and b.one_in(5):
        # A compiler drops a call with such an operand, as if it changed nothing.
        return b.call(b.op("zeros_like zeros_like ones_like"), x=x)
    shape = draw_broadcastable(b.draw, x.shape)
    return {"weight": b.weight, "constant": lambda *args: constant(b, *args)}.get(way, b.input)(
        x.dtype, shape
    )


def _other(b: Builder, x: Node) -> Node | float:
    return scalar(b, x) if x.varies or b.one_in(3) else partner(b, x)


def activation(b: Builder, x: Node) -> Node:
    op = b.op(f"relu relu gelu {ACTIVATIONS}")
    return b.call(op, x=x, **({"approximate": "tanh"} if op == "gelu" and b.one_in(3) else {}))


def function(b: Builder, x: Node) -> Node:
    return b.call(b.op(FUNCTIONS), x=x)


def arithmetic(b: Builder, x: Node) -> Node:
    op = b.op("add add add sub sub mul mul mul div scale pow maximum minimum clamp")
    if op == "scale":
        return b.call(op, x=x, scale=scalar(b, x), bias=scalar(b, x), bias_after_scale=not b.one_in(3))
    if op == "clamp":
        return b.call(op, x=x, min=b.pick((0, -1, None)), max=b.pick((1, 6)))
    if op == "pow":
        return b.call(op, x=x, other=b.pick((2, 3, 1, 0.5, -1)))
    other = partner(b, x) if op in ("maximum", "minimum") else _other(b, x)
    return b.call(op, x=other, other=x) if b.one_in(5) else b.call(op, x=x, other=other)


def cast(b: Builder, x: Node) -> Node:
    usual = (*dtypes.FLOATS, "float32", "float16", "int32", "int64", "bool")
    usual += ("int8", "uint8", "int16") if b.one_in(4) else ()
    return b.call("cast", x=x, dtype=b.pick([dtype for dtype in usual if dtype in b.vocabulary.dtypes]))


def selection(b: Builder, x: Node) -> Node:
    op = b.op("where masked_fill")
    if b.one_in(3):
        mask = b.input("bool", draw_broadcastable(b.draw, x.shape))
    else:
        mask = b.call(b.op(COMPARISONS), x=x, other=_other(b, x))
    if op == "masked_fill":
        return b.call(op, x=x, mask=mask, value=scalar(b, x))
    return b.call(op, condition=mask, x=x, other=partner(b, x))


def reduction(b: Builder, x: Node) -> Node:
    """An index, and a reduction over all axes, depend on the order of the loops that a compiler chooses."""
    op = b.op(f"sum sum sum mean mean argmax argmin {CHOICES}")
    dim = None if not x.ndim or b.one_in(2) else axis(b, x)
    return b.call(op, x=x, dim=dim, keepdim=dim is not None and b.one_in(2))


def along_rows(b: Builder, x: Node) -> Node:
    op = b.op("softmax softmax softmax log_softmax cumsum layer_norm layer_norm rms_norm cummax sort topk")
    if op in ("layer_norm", "rms_norm"):
        names = ("weight", "bias") if op == "layer_norm" else ("weight",)
        affine = {name: b.weight(x.dtype, x.shape[-1:]) for name in names if not b.one_in(4)}
        return b.call(op, x=x, normalized_shape=x.shape[-1:], **affine)
    dim = axis(b, x)
    return b.call(
        op, x=x, dim=dim, **({"k": b.pick(range(1, min(x.shape[dim], 4) + 1))} if op == "topk" else {})
    )


def key(b: Builder, x: Node) -> tuple[Any, ...]:
    """Integers and slices for the first axes."""
    items: list[Any] = []
    for size in x.shape[: b.pick(range(1, x.ndim + 1))]:
        start = b.pick(range(max(size, 1)))
        items.append(
            b.pick((start, (start, None, None), (None, start + 1, None), (None, None, 2), (None,) * 3))
        )
    return tuple(items)


def permutation(b: Builder, x: Node) -> Node:
    op, dim = b.op("transpose transpose transpose permute"), axis(b, x)
    if op == "transpose":
        return b.call(
            op, x=x, dim0=dim, dim1=b.pick([axis for axis in range(x.ndim) if axis != dim % x.ndim])
        )
    rest = list(range(x.ndim))
    return b.call(op, x=x, dims=tuple(rest.pop(b.pick(range(len(rest)))) for _ in range(x.ndim)))


def view(b: Builder, x: Node) -> Node:
    if x.ndim > 1 and b.one_in(2):
        return permutation(b, x)
    op, dim = b.op("narrow select unsqueeze getitem getitem"), axis(b, x)
    start = b.pick(range(x.shape[dim]))
    if op == "narrow":
        return b.call(op, x=x, dim=dim, start=start, length=b.pick(range(x.shape[dim] - start, 0, -1)))
    if op == "getitem":
        return b.call(op, x=x, key=key(b, x))
    return b.call(op, x=x, dim=dim, **({"index": start} if op == "select" else {}))


def reshaping(b: Builder, x: Node) -> Node:
    op, size = b.op("reshape reshape flatten squeeze expand repeat"), math.prod(x.shape)
    if op == "reshape":
        factor = b.pick([divisor for divisor in range(1, min(size, 64) + 1) if not size % divisor])
        return b.call(
            op, x=x, shape=b.pick(((factor, size // factor), (-1, factor), (size // factor, 1, factor)))
        )
    if op == "expand":
        return b.call(op, x=x, size=(b.pick((2, 3)), *(3 if n == 1 else n for n in x.shape)))
    if op == "repeat":
        return b.call(op, x=x, repeats=tuple(b.pick((1, 2)) for _ in range(max(x.ndim, 1))))
    return b.call(op, x=x, **({"start_dim": axis(b, x)} if op == "flatten" else {}))


def movement(b: Builder, x: Node) -> Node:
    op, dim = (
        b.op("cat cat stack split chunk flip roll pad tril triu diagonal index_select gather"),
        axis(b, x),
    )
    length = x.shape[dim]
    if op in ("cat", "stack"):
        alike = [n for n in b.nodes if (n.shape, n.dtype, n.varies) == (x.shape, x.dtype, False)]
        others = (b.pick(alike) if b.one_in(2) else b.input(x.dtype, x.shape) for _ in range(b.pick((1, 2))))
        return b.call(op, tensors=(x, *others), dim=dim)
    if op in ("index_select", "gather"):
        shape = x.shape if op == "gather" else (b.draw(between(1, 5)),)
        return b.call(op, x=x, dim=dim, index=b.given(index_operand(b.draw, shape, length or b.pick(()))))
    near = b.pick((1, 0, -1, 2))
    args: dict[str, dict[str, Any]] = {
        "split": {"size": max(-(-length // b.pick((2, 3))), 1), "dim": dim},
        "chunk": {"chunks": b.pick((2, 3)), "dim": dim},
        "flip": {"dims": (dim,)},
        "roll": {"shifts": (near,), "dims": (dim,)},
        "pad": {"pad": (abs(near), 1), "value": b.pick((0, 0, 1))},
        "diagonal": {"offset": near},
    }
    return b.call(op, x=x, **args.get(op, {"diagonal": near}))


def write(b: Builder, x: Node) -> Node:
    op = b.pick(
        [
            name
            for name in ("setitem", "setitem", "add", "mul", "relu", "neg")
            if name in b.vocabulary.in_place
        ]
    )
    if op != "setitem":
        return b.write(op, x, **({"other": _other(b, x)} if op in ("add", "mul") else {}))
    return b.write(op, x, key=key(b, x), value=scalar(b, x))


def assignment(b: Builder, x: Node) -> Node:
    if not x.ndim:
        raise Stuck
    return b.call("setitem", x=x, key=key(b, x), value=scalar(b, x))


SHAPE_BLIND: tuple[Rule, ...] = (activation, function, cast)
POINTWISE: tuple[Rule, ...] = (arithmetic, arithmetic, arithmetic, activation, function, cast)
RULES: dict[Rule, int] = {
    arithmetic: 10,
    activation: 4,
    function: 4,
    cast: 3,
    selection: 2,
    reduction: 5,
    along_rows: 3,
    view: 5,
    reshaping: 3,
    movement: 4,
    write: 3,
    assignment: 1,
}
