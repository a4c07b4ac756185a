"""OneFlow: losses."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Convention, Gap, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "mse_loss": "F.mse_loss(x, target, reduction)",
        "l1_loss": "F.l1_loss(x, target, reduction)",
        "smooth_l1_loss": "F.smooth_l1_loss(x, target, beta, reduction)",
        "margin_ranking_loss": "flow.nn.MarginRankingLoss(margin, reduction)(x, other, target)",
        "triplet_margin_loss": """F.triplet_margin_loss(
        x, positive, negative, margin=margin, p=p, eps=eps, swap=swap, reduction=reduction)""",
        "binary_cross_entropy": "F.binary_cross_entropy(x, target, weight, reduction)",
        "binary_cross_entropy_with_logits": """F.binary_cross_entropy_with_logits(
        x, target, weight, pos_weight, reduction)""",
        "kl_div": "F.kl_div(x, target, log_target, reduction)",
        "nll_loss": "flow.nn.NLLLoss(weight, ignore_index, reduction)(x, target)",
        "cross_entropy": """F.cross_entropy(
        x, probabilities if target is None else target, weight, ignore_index, reduction, label_smoothing)""",
    },
    variants={
        "cross_entropy": [
            Variant(
                "as F.sparse_softmax_cross_entropy",
                "F.sparse_softmax_cross_entropy(target, x)",
                lambda a: (
                    (a.x.ndim, a.probabilities, a.weight, a.label_smoothing) == (2, None, None, 0)
                    and a.reduction == "none"
                    and not (a.target.values == a.ignore_index).any()
                ),
            )
        ]
    },
    exemptions=(
        Gap(
            "nll_loss cross_entropy",
            lambda a: a.x.ndim < 2,
            "x must have a batch axis",
            source="flow.nn.NLLLoss, and F.cross_entropy: input",
        ),
        Gap(
            "kl_div",
            lambda a: not a.x.ndim and a.reduction == "batchmean",
            "x must have a batch axis",
            source="F.kl_div: Shape",
        ),
        Gap(
            "triplet_margin_loss",
            lambda a: a.x.ndim > 2,
            "the operands are documented to be matrices",
            source="F.triplet_margin_loss: Shape",
        ),
        Refusal(
            "pos_weight must be a vector",
            "pos_weight has one element for each class",
            "binary_cross_entropy_with_logits",
            lambda a: a.pos_weight.ndim != 1 or a.pos_weight.shape != a.x.shape[-1:],
            source="F.binary_cross_entropy_with_logits: pos_weight",
        ),
        Convention(
            "smooth_l1_loss margin_ranking_loss triplet_margin_loss",
            lambda _: {"float32_attributes": True},
            "beta, the margin, p and eps are declared as float attributes",
            source="oneflow/core/functional/functional_api.yaml.h",
        ),
    ),
)
