"""PyTorch: the short formulas that its users write for some of Paddle's ops."""

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "label_smooth": "x * (1 - epsilon) + epsilon * (1 / x.shape[-1] if prior is None else prior[0])",
        "accuracy": "(x.topk(k).indices == target).any(1).float().mean()",
        "multiplex": "torch.stack(inputs)[index[:, 0], torch.arange(len(index), device=device)]",
        "maxout": "x.unflatten(dim, (x.shape[dim] // groups, groups)).amax(dim % 4 + 1)",
        "affine_channel": "torch.addcmul(bias[:, None, None], x, scale[:, None, None])",
        "stanh": "scale_b * torch.tanh(scale_a * x)",
        "clip_by_norm": "x * (max_norm / torch.linalg.vector_norm(x).clamp(min=max_norm))",
        "squared_l2_norm": "x.square().sum().reshape(1)",
        "log_loss": "(target - 1) * torch.log(1 - x + epsilon) - target * torch.log(x + epsilon)",
        "gaussian": "torch.normal(mean, std, shape, dtype=getattr(torch, dtype), device=device)",
    },
    exemptions=(
        Gap(
            "label_smooth multiplex affine_channel",
            is_invalid,
            "it is spelt as a formula, which has a meaning for more arguments than the op",
            source="torch.add, torch.addcmul and the indexing of tensors",
        ),
    ),
)
