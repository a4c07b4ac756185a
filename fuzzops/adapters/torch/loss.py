"""PyTorch: losses."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_CLASSES = "weight, ignore_index=ignore_index, reduction=reduction"

FAMILY = Family(
    spellings={
        "mse_loss": "F.mse_loss(x, target, reduction=reduction)",
        "l1_loss": "F.l1_loss(x, target, reduction=reduction)",
        "smooth_l1_loss": "F.smooth_l1_loss(x, target, reduction=reduction, beta=beta)",
        "huber_loss": "F.huber_loss(x, target, reduction, delta)",
        "margin_ranking_loss": "F.margin_ranking_loss(x, other, target, margin, reduction=reduction)",
        "hinge_embedding_loss": "F.hinge_embedding_loss(x, target, margin, reduction=reduction)",
        "soft_margin_loss": "F.soft_margin_loss(x, target, reduction=reduction)",
        "triplet_margin_loss": """F.triplet_margin_loss(
        x, positive, negative, margin, p, eps, swap, reduction=reduction)""",
        "binary_cross_entropy": "F.binary_cross_entropy(x, target, weight, reduction=reduction)",
        "binary_cross_entropy_with_logits": """F.binary_cross_entropy_with_logits(
        x, target, weight, reduction=reduction, pos_weight=pos_weight)""",
        "kl_div": "F.kl_div(x, target, reduction=reduction, log_target=log_target)",
        "nll_loss": f"F.nll_loss(x, target, {_CLASSES})",
        "cross_entropy": f"""F.cross_entropy(
        x, probabilities if target is None else target, {_CLASSES}, label_smoothing=label_smoothing)""",
    },
    exemptions=(
        Gap(
            "nll_loss cross_entropy",
            lambda a: a.target and a.target.dtype != "int64",
            "classes are int64",
            source="torch.nn.CrossEntropyLoss: the target must be long",
        ),
    ),
)
