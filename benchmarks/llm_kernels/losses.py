import math

import torch
import torch.nn.functional as F
from declaring import declare
from torch.autograd.function import once_differentiable

import fuzzops

BLOCK = 32768


def cross_entropy(logits, target, smoothing):
    return F.cross_entropy(logits.float(), target, label_smoothing=smoothing)


def fused_cross_entropy(variant):
    class Fused(torch.autograd.Function):
        @staticmethod
        def forward(ctx, logits, target, smoothing):
            h, kept = logits.float(), target != -100
            labels = torch.where(kept, target % 65536 if variant == "labels_in_16_bits" else target, 0)
            blocks = h.split(BLOCK, 1)
            blocks = blocks[:-1] if variant == "last_block_of_the_vocabulary" and blocks[1:] else blocks
            lse = torch.stack([block.logsumexp(1) for block in blocks]).logsumexp(0)
            if variant == "no_shift":
                lse = h.exp().sum(1).log()
            losses = lse - h.gather(1, labels[:, None])[:, 0]
            if smoothing:
                losses = (1 - smoothing) * losses + smoothing * (lse - h.mean(1))
            count = len(target) if variant == "ignored_rows_counted" else kept.sum()
            spread = 0 if variant == "gradient_without_smoothing" else smoothing
            gradient = (h - lse[:, None]).exp() - spread / h.shape[1]
            gradient[torch.arange(len(h)), labels] -= 1 - spread
            ctx.gradient = torch.where(kept[:, None], gradient, 0) / count
            ctx.dtype = logits.dtype
            return torch.where(kept, losses, 0).sum() / count

        @staticmethod
        @once_differentiable
        def backward(ctx, g):
            if variant == "upstream_taken_for_one":
                return ctx.gradient.to(ctx.dtype).clone(), None, None
            scaled = ctx.gradient.mul_(g) if variant == "scales_what_it_saved" else ctx.gradient * g
            return scaled.to(ctx.dtype).clone(), None, None

    return lambda logits, target, smoothing: Fused.apply(logits, target, smoothing)


declare(
    globals(),
    fused_cross_entropy,
    wrong=(
        "labels_in_16_bits",
        "last_block_of_the_vocabulary",
        "no_shift",
        "ignored_rows_counted",
        "gradient_without_smoothing",
        "upstream_taken_for_one",
        "scales_what_it_saved",
    ),
    right=("fused_cross_entropy",),
    usual={"N": 16, "V": 32000},
    reference=cross_entropy,
    shapes={"logits": "N V", "target": "N"},
    sizes={"V": [5, 100, 32000, 128000]},
    args={"smoothing": [0.0, 0.1]},
    values={"target": fuzzops.indices("V", ignore=-100)},
)


def linear_cross_entropy(x, weight, target):
    return F.cross_entropy(F.linear(x, weight).float(), target)


def chunked(variant):
    def kernel(x, weight, target):
        pairs = zip(x.split(16), target.split(16), strict=True)
        if variant == "mean_of_the_chunks_means":
            return torch.stack([F.cross_entropy((h @ weight.T).float(), t) for h, t in pairs]).mean()
        wide = weight.float()
        total = sum(F.cross_entropy(h.float() @ wide.T, t, reduction="sum") for h, t in pairs)
        return total / (target != -100).sum()

    return kernel


declare(
    globals(),
    chunked,
    wrong=("mean_of_the_chunks_means",),
    right=("chunked_linear_cross_entropy",),
    usual={"N": 64, "D": 64, "V": 1000},
    reference=linear_cross_entropy,
    shapes={"x": "N D", "weight": "V D", "target": "N"},
    values={"target": fuzzops.indices("V", ignore=-100)},
)


def distillation(student, teacher):
    logs = [F.log_softmax(t.float(), -1) for t in (student, teacher)]
    return F.kl_div(*logs, reduction="batchmean", log_target=True)


def fused_distillation(variant):
    def kernel(student, teacher):
        s, t = student.float(), teacher.float()
        weights = torch.exp2((t - t.logsumexp(-1, keepdim=True)) * math.log2(math.e))
        gaps = (t - t.logsumexp(-1, keepdim=True)) - (s - s.logsumexp(-1, keepdim=True))
        return (weights * gaps).sum(-1).mean()

    return kernel


declare(
    globals(),
    fused_distillation,
    right=("fused_distillation",),
    usual={"N": 16, "V": 1000},
    reference=distillation,
    shapes={"student": "N V", "teacher": "N V"},
    no_grad=["teacher"],
)
