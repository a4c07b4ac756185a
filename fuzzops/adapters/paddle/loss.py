"""PaddlePaddle: losses."""

from typing import Any

import numpy as np

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Convention, Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.core.dtypes import FORMATS


def _cross_entropy(logits: str, soft_labels: str, axis: str) -> str:
    """The losses of soft labels are documented to keep the axis of the classes."""
    options = f"weight, ignore_index, reduction, axis={axis}, label_smoothing=label_smoothing"
    soft = f"F.cross_entropy({logits}, {soft_labels}, {options}, soft_label=True)"
    return f"""F.cross_entropy({logits}, target, {options}) if target is not None
        else {soft}.squeeze({axis}) if reduction == 'none' else {soft}"""


def _is_no_distribution(call: Any) -> bool:
    if call.probabilities is None:
        return False
    totals = call.probabilities.values.sum(min(call.x.ndim - 1, 1), np.float64)
    return bool((np.abs(totals - 1) > FORMATS[call.x.dtype].eps).any())


FAMILY = Family(
    spellings={
        "mse_loss": "F.mse_loss(x, target, reduction)",
        "l1_loss": "F.l1_loss(x, target, reduction)",
        "smooth_l1_loss": "F.smooth_l1_loss(x, target, reduction, beta, is_huber=False)",
        "huber_loss": "F.smooth_l1_loss(x, target, reduction, delta)",
        "margin_ranking_loss": "F.margin_ranking_loss(x, other, target, margin, reduction)",
        "hinge_embedding_loss": "F.hinge_embedding_loss(x, target, margin, reduction)",
        "soft_margin_loss": "F.soft_margin_loss(x, target, reduction)",
        "triplet_margin_loss": """F.triplet_margin_loss(
        x, positive, negative, margin, p, eps, swap, reduction)""",
        "binary_cross_entropy": "F.binary_cross_entropy(x, target, weight, reduction)",
        "binary_cross_entropy_with_logits": """F.binary_cross_entropy_with_logits(
        x, target, weight, reduction, pos_weight)""",
        "kl_div": "F.kl_div(x, target, reduction, log_target)",
        "nll_loss": "F.nll_loss(x, target, weight, ignore_index, reduction)",
        "cross_entropy": _cross_entropy("x", "probabilities", "1 if x.ndim > 2 else -1"),
    },
    variants={
        "mse_loss": [
            Variant(
                "as F.square_error_cost", "F.square_error_cost(x, target)", lambda a: a.reduction == "none"
            )
        ],
        "cross_entropy": [
            Variant(
                "with classes last",
                _cross_entropy("x.moveaxis(1, -1)", "probabilities.moveaxis(1, -1)", "-1"),
                lambda a: a.x.ndim > 2,
            )
        ],
    },
    exemptions=(
        Leniency(
            "invalid",
            "huber_loss smooth_l1_loss",
            "a delta that is not positive is documented to be ignored",
            breaks("range"),
            source="F.smooth_l1_loss: delta",
        ),
        Gap(
            "smooth_l1_loss",
            lambda a: a.beta == 0,
            "the loss is defined as a quotient by delta",
            source="F.smooth_l1_loss: is_huber",
        ),
        Gap(
            "cross_entropy",
            _is_no_distribution,
            "a sample's soft labels must add up to 1",
            source="F.cross_entropy: label",
        ),
        Gap(
            "cross_entropy",
            lambda a: a.target and a.ignore_index < 0 and (a.target.values == a.ignore_index).any(),
            "a negative ignore_index means that no label is ignored",
            source="F.cross_entropy: ignore_index",
        ),
        Gap(
            "hinge_embedding_loss",
            lambda a: not a.x.ndim,
            "x must have a batch axis",
            source="F.hinge_embedding_loss: input",
        ),
        Gap("nll_loss", lambda a: a.target.dtype != "int64", "classes are int64", source="F.nll_loss: label"),
        Gap(
            "nll_loss cross_entropy",
            lambda a: a.x.ndim < 2,
            "x must have a batch axis",
            source="F.nll_loss and F.cross_entropy: input",
        ),
        Convention(
            "smooth_l1_loss huber_loss triplet_margin_loss cross_entropy",
            lambda _: {"float32_attributes": True},
            "delta, p and the smoothing are declared as float attributes",
            source="paddle/phi/api/include/api.h: huber_loss, p_norm and label_smooth",
        ),
        Convention(
            "cross_entropy",
            lambda _: {"weighs_samples": True},
            "a soft label weighs its whole sample, and the mean divides by those weights",
            lambda a: a.weight is not None,
            source="F.cross_entropy: weight and reduction",
        ),
    ),
)
