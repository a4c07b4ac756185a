"""PaddlePaddle: the losses of sequences, distributions and margins."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.subnormals import has_subnormals

FAMILY = Family(
    spellings={
        "ctc_loss": """F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'),
        target_lengths.astype('int64'), blank, reduction, zero_infinity=zero_infinity)""",
        "poisson_nll_loss": "F.poisson_nll_loss(x, target, log_input, full, eps, reduction)",
        "gaussian_nll_loss": "F.gaussian_nll_loss(x, target, var, full, eps, reduction)",
        "cosine_embedding_loss": "F.cosine_embedding_loss(x, other, target, margin, reduction)",
        "multi_margin_loss": "F.multi_margin_loss(x, target, p, margin, weight, reduction)",
        "multilabel_margin_loss": "F.multi_label_margin_loss(x, target, reduction)",
        "multilabel_soft_margin_loss": "F.multi_label_soft_margin_loss(x, target, weight, reduction)",
    },
    variants={
        "triplet_margin_loss": [
            Variant(
                "with a distance function",
                """F.triplet_margin_with_distance_loss(
                x, positive, negative, paddle.nn.PairwiseDistance(p, eps), margin, swap, reduction)""",
            )
        ]
    },
    exemptions=(
        Gap(
            "gaussian_nll_loss",
            lambda a: not (a.var.values > 0).all(),
            "a static graph asserts that the variance is positive",
            modes="!eager",
            source="F.gaussian_nll_loss: variance",
        ),
        Refusal(
            "of AssertOp must be true",
            "a predictor reads a subnormal variance as zero",
            "gaussian_nll_loss",
            has_subnormals,
            modes="inference",
            source="F.gaussian_nll_loss: variance, and https://github.com/PaddlePaddle/Paddle/pull/29924",
        ),
        Gap(
            "cosine_embedding_loss multi_margin_loss multilabel_margin_loss",
            lambda a: a.x.ndim < 2,
            "the labels must have a batch axis",
            source="F.cosine_embedding_loss, F.multi_margin_loss and F.multi_label_margin_loss: label",
        ),
        Gap(
            "cosine_embedding_loss gaussian_nll_loss",
            dtypes="float16 bfloat16",
            reason="it takes float32 and float64",
            source="F.cosine_embedding_loss: input1, and F.gaussian_nll_loss: input",
        ),
    ),
)
