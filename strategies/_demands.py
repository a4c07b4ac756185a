"""The ops of which more is demanded than their bound says, or less than of their kind."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# torch documents each as a sum of terms, and says of `round` that its scaling may overflow.
STEPWISE = _names("add sub addcmul addcdiv lerp scale cast_scale round")

SUMS = _names(
    """sum nansum mean nanmean var std logsumexp vector_norm cumsum logcumsumexp trace add_n
    dot vecdot inner mv mm bmm matmul linear addmm baddbmm addmv addbmm vdot dist pdist
    softmax log_softmax layer_norm rms_norm group_norm batch_norm instance_norm
    normalize cosine_similarity pairwise_distance cdist
    mse_loss l1_loss smooth_l1_loss huber_loss kl_div nll_loss cross_entropy
    binary_cross_entropy binary_cross_entropy_with_logits"""
)

# IEEE 754 and C's Annex F fix these. They leave it open for maximum and minimum, and so for activations.
SIGNED_ZEROS = _names(
    """add sub mul div fmod neg abs square sqrt rsqrt reciprocal pow hypot copysign ldexp
    exp exp2 expm1 log log2 log10 log1p sin tan asin acos atan atan2 sinh tanh asinh acosh atanh erf erfinv
    rad2deg deg2rad floor ceil trunc round cast where masked_fill zeros zeros_like full full_like"""
)
