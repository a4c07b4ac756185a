"""NumPy: the normalisation family."""

from fuzzops.adapters.adapter import Fused
from fuzzops.adapters.family import Family
from fuzzops.adapters.numpy.convolution import WIDE
from fuzzops.adapters.shared_exemptions import NORMS_BROADCAST

_LOGITS = "x.astype(dtype) if dtype else x"
# NumPy reduces no axis of a 0-d array.
_AXIS = "dim if x.ndim else None"
_KEPT = f"{_AXIS}, keepdims=True"


def _batch_norm(activation: str) -> str:
    return f"""[
        t := np.moveaxis(x, axis, -1).astype({WIDE}),
        mean := t.mean(tuple(range(x.ndim - 1))) if training else running_mean,
        var := t.var(tuple(range(x.ndim - 1))) if training else running_var,
        t := (t - mean) / np.sqrt(var + eps) * (1 if weight is None else weight),
        t := t + (0 if bias is None else bias),
        t := np.moveaxis({activation}, -1, axis).astype(x.dtype),
        count := np.prod(np.delete(x.shape, axis)).item(),
        t if running_mean is None else (t, running_mean, running_var) if not training else (
            t, running_mean * (1 - momentum) + mean * momentum,
            running_var * (1 - momentum) + var * (count / (count - 1)) * momentum),
    ][-1]"""


FAMILY = Family(
    spellings={
        "softmax": f"""[t := {_LOGITS}, e := np.exp(t - t.max({_KEPT}, initial=-np.inf)),
        (e / e.sum({_KEPT}, dtype='float64')).astype(t.dtype)][-1]""",
        "log_softmax": f"""[t := {_LOGITS}, z := t - t.max({_KEPT}, initial=-np.inf),
        (z - np.log(np.exp(z).sum({_KEPT}, dtype='float64'))).astype(t.dtype)][-1]""",
        "layer_norm": f"""[t := x.astype({WIDE}), axes := tuple(range(-len(normalized_shape), 0)),
        ((t - t.mean(axes, keepdims=True)) / np.sqrt(t.var(axes, keepdims=True) + eps)
        * (1 if weight is None else weight) + (0 if bias is None else bias)).astype(x.dtype)][-1]""",
        "batch_norm": _batch_norm("t"),
        "batch_norm_relu": Fused(_batch_norm("np.maximum(t, 0)")),
    },
    exemptions=(NORMS_BROADCAST,),
)
