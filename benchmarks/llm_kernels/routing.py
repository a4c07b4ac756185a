import math

import torch
import torch.nn.functional as F
from declaring import declare

import fuzzops


def route(logits, k):
    weights, experts = logits.float().softmax(-1).topk(k)
    return weights / weights.sum(-1, keepdim=True), experts.int()


def fused_route(variant):
    def kernel(logits, k):
        h = logits.float()
        left, chosen = h.detach().clone(), []
        if variant == "ranks_in_bfloat16":
            left = left.bfloat16().float()
        elif variant == "experts_past_128_unseen":
            left[:, 128:] = -math.inf
        for _ in range(k):
            best = left.argmax(1, keepdim=True)
            chosen.append(best)
            if variant == "ties_all_removed":
                left = left.masked_fill(left == left.gather(1, best), -math.inf)
            else:
                left = left.scatter(1, best, 0.0 if variant == "chosen_set_to_zero" else -math.inf)
        experts = torch.cat(chosen, 1)
        return h.gather(1, experts).softmax(-1), experts.int()

    def by_sorting(logits, k):
        """Of equal experts it takes the last, which is as right as the first."""
        values, order = logits.float().flip(1).sort(dim=1, descending=True, stable=True)
        return values[:, :k].softmax(-1), (logits.shape[1] - 1 - order[:, :k]).int()

    return by_sorting if variant == "topk_before_softmax" else kernel


declare(
    globals(),
    fused_route,
    wrong=("ranks_in_bfloat16", "experts_past_128_unseen", "ties_all_removed", "chosen_set_to_zero"),
    right=("topk_before_softmax",),
    usual={"T": 64, "E": 8},
    reference=route,
    shapes={"logits": "T E"},
    sizes={"E": [8, 64, 256]},
    args={"k": [2, 1, 8]},
)


def mixture(x, weights, gates, experts):
    out = torch.zeros_like(x)
    for expert, weight in enumerate(weights):
        tokens, ranks = torch.where(experts == expert)
        out.index_add_(0, tokens, F.linear(x[tokens], weight) * gates[tokens, ranks, None])
    return out


def grouped(variant):
    def kernel(x, weights, gates, experts):
        order = experts.flatten().argsort(stable=True)
        counts = torch.bincount(experts.flatten(), minlength=len(weights)).tolist()
        parts = []
        for weight, tokens in zip(weights, (order // experts.shape[1]).split(counts), strict=True):
            part = x[tokens].float() @ weight.float().T
            parts.append(part * (torch.arange(len(part)) < 32)[:, None] if variant == "capacity" else part)
        back = order if variant == "order_not_inverted" else order.argsort()
        return (torch.cat(parts)[back].view(*experts.shape, -1) * gates[..., None]).sum(1).to(x.dtype)

    return kernel


declare(
    globals(),
    grouped,
    wrong=("capacity", "order_not_inverted"),
    right=("grouped_experts",),
    usual={"T": 32, "D": 64, "E": 8, "K": 2},
    reference=mixture,
    shapes={"x": "T D", "weights": "E D D", "gates": "T K", "experts": "T K"},
    sizes={"E": [2, 8], "K": [1, 2]},
    values={"experts": fuzzops.indices("E"), "gates": (0, 1)},
)
