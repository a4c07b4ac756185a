import math

import torch
import torch.nn.functional as F
from declaring import declare
from torch.autograd.function import once_differentiable

import fuzzops

BLOCK = 32


def attention(q, k, v, causal):
    k, v = (t.repeat_interleave(q.shape[1] // k.shape[1], 1) for t in (k, v))
    scores = q.float() @ k.float().transpose(-1, -2) / math.sqrt(q.shape[-1])
    if causal:
        scores = scores.masked_fill(torch.ones(scores.shape[-2:], dtype=torch.bool).triu(1), -math.inf)
    return (scores.softmax(-1) @ v.float()).to(q.dtype)


def flash(variant):
    def scores_of(q, k, start, causal):
        scale = q.shape[-1] ** -0.5 * (1.01 if variant == "scale_off_by_a_percent" else 1)
        scores = q.float() @ k[:, :, start : start + BLOCK].float().transpose(-1, -2) * scale
        rows, columns = torch.arange(q.shape[2])[:, None], start + torch.arange(scores.shape[-1])
        if variant == "causal_by_blocks":
            rows = torch.where(rows >= BLOCK, rows | (BLOCK - 1), rows)
        hidden = -1e4 if variant == "finite_mask" else -math.inf
        return scores.masked_fill(columns > rows, hidden) if causal else scores

    class Flash(torch.autograd.Function):
        @staticmethod
        def forward(ctx, q, k, v, causal):
            top, total = torch.full((*q.shape[:3], 1), -math.inf), torch.zeros(*q.shape[:3], 1)
            out, length = torch.zeros(q.shape), k.shape[2]
            if variant == "last_keys_dropped" and length > BLOCK:
                length -= length % BLOCK
            for start in range(0, length, BLOCK):
                scores = scores_of(q, k, start, causal)
                new = torch.maximum(top, scores.amax(-1, keepdim=True))
                weights, decay = torch.exp2((scores - new) * math.log2(math.e)), torch.exp(top - new)
                total = total * decay + weights.sum(-1, keepdim=True)
                out = out if variant == "no_rescaling" else out * decay
                out, top = out + weights.to(v.dtype).float() @ v[:, :, start : start + BLOCK].float(), new
            out = (out / total).to(q.dtype)
            ctx.save_for_backward(q, k, v, out, top + total.log())
            ctx.causal = causal
            return out

        @staticmethod
        @once_differentiable
        def backward(ctx, g):
            q, k, v, out, lse = ctx.saved_tensors
            g, causal = g.float(), ctx.causal and variant != "backward_without_mask"
            delta, dq, dk, dv = (g * out.float()).sum(-1, keepdim=True), 0, [], []
            for start in range(0, k.shape[2], BLOCK):
                weights = torch.exp(scores_of(q, k, start, causal) - lse)
                dv.append(weights.to(v.dtype).float().transpose(-1, -2) @ g)
                ds = weights * (g @ v[:, :, start : start + BLOCK].float().transpose(-1, -2) - delta)
                ds = ds * q.shape[-1] ** -0.5
                dq = dq + ds @ k[:, :, start : start + BLOCK].float()
                dk.append(ds.transpose(-1, -2) @ q.float())
            return dq.to(q.dtype), torch.cat(dk, 2).to(q.dtype), torch.cat(dv, 2).to(q.dtype), None

    def kernel(q, k, v, causal):
        if variant == "torchs_fused_attention":
            return F.scaled_dot_product_attention(q, k, v, is_causal=causal, enable_gqa=True)
        heads = torch.arange(q.shape[1])
        shared = heads % k.shape[1] if variant == "heads_tiled" else heads // (q.shape[1] // k.shape[1])
        return Flash.apply(q, k[:, shared], v[:, shared], causal)

    return kernel


declare(
    globals(),
    flash,
    wrong=(
        "scale_off_by_a_percent",
        "causal_by_blocks",
        "finite_mask",
        "last_keys_dropped",
        "no_rescaling",
        "backward_without_mask",
        "heads_tiled",
    ),
    right=("flash_attention", "torchs_fused_attention"),
    usual={"B": 2, "H": 2, "G": 2, "S": 128, "D": 64},
    reference=attention,
    shapes={"q": "B H*G S D", "k": "B H S D", "v": "B H S D"},
    sizes={"G": [1, 2, 4], "D": [16, 64, 128]},
    args={"causal": [False, True]},
)


def decode(q, k, v, lengths, window):
    rows = []
    for b, length in enumerate(lengths.tolist()):
        seen = slice(max(length - window, 0), length)
        weights = (k[b, seen].float() @ q[b].float() * q.shape[-1] ** -0.5).softmax(0)
        rows.append(weights @ v[b, seen].float())
    return torch.stack(rows).to(q.dtype)


def split_decode(variant):
    def kernel(q, k, v, lengths, window):
        places, ends = torch.arange(k.shape[1]), lengths[:, None]
        if variant == "length_of_the_first_sequence":
            ends = ends[:1]
        seen = (places < ends) & (places >= ends - window - int(variant == "window_one_too_wide"))
        scores = torch.einsum("bd,bsd->bs", q.float() * q.shape[-1] ** -0.5, k.float())
        parts, lses = [], []
        scores = scores.masked_fill(~seen, -math.inf)
        for part, values in zip(scores.split(BLOCK, 1), v.split(BLOCK, 1), strict=True):
            lses.append(part.logsumexp(1, keepdim=True))
            weights = (part - lses[-1]).exp()
            weights = weights if variant == "empty_split_is_nan" else weights.nan_to_num(0)
            parts.append(torch.einsum("bs,bsd->bd", weights, values.float()))
        return (torch.stack(parts) * torch.stack(lses).softmax(0)).sum(0).to(q.dtype)

    return kernel


declare(
    globals(),
    split_decode,
    wrong=("length_of_the_first_sequence", "window_one_too_wide", "empty_split_is_nan"),
    right=("split_decode",),
    usual={"B": 4, "S": 128, "D": 64},
    reference=decode,
    shapes={"q": "B D", "k": "B S D", "v": "B S D", "lengths": "B"},
    sizes={"D": [16, 64]},
    args={"window": [4096, 16]},
    values={"lengths": fuzzops.lengths("S")},
    backward=False,
)
