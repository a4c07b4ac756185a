"""Six of Liger-Kernel's kernels: `fuzzops run --target examples/liger.py`. It needs `liger-kernel`.

Without a GPU they run in Triton's interpreter. With one, the target is `examples/liger.py:cuda`.
"""

import torch
import torch.nn.functional as F
from liger_kernel.transformers import functional as liger

import fuzzops

WIDTHS = {"D": [8, 100, 4096]}
VOCABULARY = {"V": [5, 100, 128000]}
CLASSES = {"y": fuzzops.indices("V", ignore=-100)}


def rms_reference(x, weight):
    h = x.float()
    return weight * (h * torch.rsqrt(h.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


@fuzzops.kernel(
    reference=rms_reference, shapes={"x": "B S D", "weight": "D"}, sizes=WIDTHS, clobbers="upstream"
)
def rms_norm(x, weight):
    return liger.liger_rms_norm(x, weight, 1e-6)


def layer_norm_reference(x, weight, bias):
    return F.layer_norm(x, x.shape[-1:], weight, bias, 1e-5)


@fuzzops.kernel(reference=layer_norm_reference, shapes={"x": "N D", "weight": "D", "bias": "D"}, sizes=WIDTHS)
def layer_norm(x, weight, bias):
    return liger.liger_layer_norm(x, weight, bias, 1e-5)


def rope_reference(q, k, cos, sin):
    cos, sin = cos.repeat(1, 1, 2)[:, None], sin.repeat(1, 1, 2)[:, None]
    half = q.shape[-1] // 2
    return tuple(x * cos + torch.cat([-x[..., half:], x[..., :half]], -1) * sin for x in (q, k))


@fuzzops.kernel(
    reference=rope_reference,
    shapes={"q": "B H S 2*D", "k": "B G S 2*D", "cos": "1 S D", "sin": "1 S D"},
    no_grad="cos, sin",
    clobbers="q, k, upstream",
)
def rope(q, k, cos, sin):
    return liger.liger_rope(q, k, cos.repeat(1, 1, 2), sin.repeat(1, 1, 2))


@fuzzops.kernel(reference=lambda a, b: F.silu(a) * b, shapes={"a": "N D", "b": "N D"}, clobbers="a, b")
def swiglu(a, b):
    return liger.liger_swiglu(a, b)


@fuzzops.kernel(
    reference=F.cross_entropy, shapes={"x": "N V", "y": "N"}, sizes=VOCABULARY, values=CLASSES, clobbers="x"
)
def cross_entropy(x, y):
    return liger.liger_cross_entropy(x, y)


def linear_reference(x, weight, y):
    return F.cross_entropy(F.linear(x, weight).float(), y)


@fuzzops.kernel(reference=linear_reference, shapes={"x": "N D", "weight": "V D", "y": "N"}, values=CLASSES)
def fused_linear_cross_entropy(x, weight, y):
    return liger.liger_fused_linear_cross_entropy(x, weight, y)
