"""PyTorch: the losses of sequences, distributions and margins, and bags of embeddings."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import METADATA, VMAP


def _ctc(targets: str = "targets", lengths: str = "input_lengths, target_lengths") -> str:
    """Its backward is right only as a whole with that of `log_softmax`."""
    return f"F.ctc_loss(x.log_softmax(2), {targets}, {lengths}, blank, reduction, zero_infinity)"


_NEEDS_VALUES = "^(DataDependentOutput|DynamicOutputShape)Exception"
_CONCATENATED = "targets[torch.arange(targets.shape[1], device=device) < target_lengths[:, None]]"

FAMILY = Family(
    spellings={
        "ctc_loss": _ctc(),
        "poisson_nll_loss": "F.poisson_nll_loss(x, target, log_input, full, eps=eps, reduction=reduction)",
        "gaussian_nll_loss": "F.gaussian_nll_loss(x, target, var, full, eps, reduction)",
        "cosine_embedding_loss": "F.cosine_embedding_loss(x, other, target, margin, reduction=reduction)",
        "multi_margin_loss": "F.multi_margin_loss(x, target, p, margin, weight, reduction=reduction)",
        "multilabel_margin_loss": "F.multilabel_margin_loss(x, target, reduction=reduction)",
        "multilabel_soft_margin_loss": """F.multilabel_soft_margin_loss(
        x, target, weight, reduction=reduction)""",
        "embedding_bag": """F.embedding_bag(x, weight if max_norm is None else weight.clone(), offsets,
        max_norm, norm_type, scale_grad_by_freq, mode, False, per_sample_weights, include_last_offset,
        padding_idx)""",
    },
    variants={
        "ctc_loss": [
            Variant("with the targets concatenated", _ctc(_CONCATENATED)),
            Variant(
                "with the lengths as lists", _ctc(lengths="input_lengths.tolist(), target_lengths.tolist()")
            ),
        ],
        "triplet_margin_loss": [
            Variant(
                "with a distance function",
                """F.triplet_margin_with_distance_loss(x, positive, negative, margin=margin, swap=swap,
                distance_function=torch.nn.PairwiseDistance(p, eps), reduction=reduction)""",
            )
        ],
    },
    exemptions=(
        Refusal(
            f"{_NEEDS_VALUES}|on meta tensors|with Meta tensors",
            "the lengths decide a shape, and the sign of a variance a branch",
            "ctc_loss gaussian_nll_loss",
            probed_by(METADATA),
            source="https://pytorch.org/docs/stable/meta.html",
        ),
        Refusal(
            f"{_NEEDS_VALUES}|^Unsupported: (Data.dependent|Dynamic shape)|Could not guard on data-dependent",
            "a trace knows neither the lengths nor the sign of a variance",
            "ctc_loss gaussian_nll_loss",
            modes="export compile passes",
            source="torch.export.export: tracing makes assumptions on shapes, and not on values",
        ),
        Refusal(
            "data-dependent control flow",
            "vmap cannot branch on the sign of a variance",
            "gaussian_nll_loss",
            probed_by(VMAP),
            source="https://pytorch.org/docs/stable/func.ux_limitations",
        ),
    ),
)
