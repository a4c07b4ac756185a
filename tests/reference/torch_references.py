"""Plain torch functions of inexact operands, for each kind of step. Each is checked as its own kernel."""

import math

import torch
import torch.nn.functional as F

import fuzzops

UNARY = "exp expm1 log log1p sqrt rsqrt reciprocal sin cos tanh sigmoid erf abs floor atan"
ACTIVATIONS = "relu relu6 silu gelu mish softplus selu leaky_relu hardswish logsigmoid"
ALONG_ROWS = "sum mean var std amax logsumexp cumsum softmax log_softmax argmax min sort"


def written_in_parts(x, y):
    out = torch.empty(x.shape[1], x.shape[0], dtype=x.dtype).T
    out[:, ::2] = (x * y)[:, ::2]
    out[:, 1::2] = y[:, 1::2]
    out[0].mul_(3).add_(x[-1])
    return out


def rotated_as_complex(x, y):
    pairs = torch.view_as_complex(torch.stack([x, y], -1).float())
    angles = torch.arange(x.shape[1]) * 0.1
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(1).type_as(x)


def masked_by_the_least_number(x, y):
    hidden = torch.ones(x.shape).triu(1)
    return (x * y + (hidden * torch.finfo(x.dtype).min).to(x.dtype)).softmax(-1)


def blind_rows(x, y):
    return (
        (x * y).masked_fill(torch.ones(x.shape, dtype=torch.bool).triu(), -math.inf).softmax(-1).nan_to_num()
    )


def straight_through(x, y):
    scale = (x.abs().amax(-1, keepdim=True) / 7).clamp(min=1e-3).detach()
    return (x + ((x / scale).round() * scale - x).detach()) * y


def packed_int4(x, y):
    whole = ((x * y).clamp(-8, 7).round() + 8).to(torch.uint8)
    return whole << 4 | whole.flip(1)


def routed(x, y):
    chosen = (x.sigmoid() + y).topk(min(2, x.shape[1]), sorted=False).indices
    return x.sigmoid().gather(1, chosen), chosen


def scattered(x, y):
    values, chosen = (x * y).topk(1, dim=0)
    return torch.zeros_like(x).scatter(0, chosen, values)


def by_a_read_number(x, y):
    return y / ((x * x).mean().item() + 1)


def image(x, y):
    return (x * y)[None, None].expand(2, 2, -1, -1)


def vector(x):
    return x[0, 0].expand(2) * torch.tensor([1, -2], dtype=x.dtype)


FUNCTIONS = {
    **{name: lambda x, y, name=name: getattr(torch, name)(x * y) for name in UNARY.split()},
    **{name: lambda x, y, name=name: getattr(F, name)(x * y) for name in ACTIVATIONS.split()},
    **{name: lambda x, y, name=name: getattr(torch, name)(x * y, -1) for name in ALONG_ROWS.split()},
    **{
        function.__name__: function
        for function in (
            written_in_parts,
            rotated_as_complex,
            masked_by_the_least_number,
            blind_rows,
            straight_through,
            packed_int4,
            routed,
            scattered,
            by_a_read_number,
        )
    },
    "powers": lambda x, y: (x + y) ** 3 - (x * x + 1) ** -0.5 + 2 ** y.clamp(-4, 4) + (y.abs() + 1) ** 0.3,
    "kinks": lambda x, y: torch.where(x * y > 0.1, x.maximum(y), (x - y).clamp(-1, 2)),
    "products": lambda x, y: torch.addmm(x[:, :1], x * 0.3, y.T, beta=0.5, alpha=2) @ x,
    "norms": lambda x, y: (F.normalize(x + y), (x * y).norm(1), F.cosine_similarity(x, y)),
    "layer_norm": lambda x, y: F.layer_norm(x * y, x.shape[1:], y[0], x[0]),
    "rms_norm": lambda x, y: F.rms_norm(x + y, x.shape[1:], y[0]),
    "group_norm": lambda x, y: F.group_norm(image(x, y) + 1, 1, vector(x), vector(y)),
    "batch_norm": lambda x, y: F.batch_norm(image(x, y), None, None, vector(x), vector(y), training=True),
    "logits": lambda x, y: (x.log_softmax(-1), x.softmax(-1) * y, x.logsumexp(-1)),
    "attention": lambda x, y: F.scaled_dot_product_attention(x[None, None], y[None, None], x[None, None]),
    "convolution": lambda x, y: F.conv1d((x * y)[None], y[:, :1].expand(2, -1, 3), vector(x), padding=1),
    "pools": lambda x, y: (F.max_pool2d(image(x, y), 2, 1, 1), F.avg_pool2d(image(x, y), 2, 1, 1)),
    "losses": lambda x, y: (F.mse_loss(x * 3, y), F.smooth_l1_loss(x * 3, y, reduction="none")),
    "cross_entropy": lambda x, y: F.cross_entropy(
        x * y, torch.arange(len(x)) % x.shape[1], label_smoothing=0.1
    ),
    "moves": lambda x, y: F.pad(torch.cat([x * y, y.roll(1, 1)]).tril().repeat(1, 2), (1, 2), value=0.3),
    "index_add": lambda x, y: (x * 3).index_add(0, torch.arange(len(x)) // 3, x * y),
    "float8": lambda x, y: ((x * y).clamp(-400, 400).to(torch.float8_e4m3fn), x.to(torch.float8_e5m2)),
    "without_a_rule": lambda x, y: torch.special.i0e(x * y).logcumsumexp(1) * y,
}

for label, body in FUNCTIONS.items():
    # In half precision torch's erf has no relative accuracy near zero, which is a bug in the corpus.
    limits = {"dtypes": ["float32", "float64"]} if label == "erf" else {}
    marker = fuzzops.kernel(reference=body, shapes={"x": "N D", "y": "N D"}, max_size=130, **limits)
    globals()[f"own_{label}"] = marker(lambda x, y, body=body: body(x, y))
