"""The ops whose reference can judge several fills at once, and how their tensors are put together.

An op belongs here only if nothing in one fill can widen the bound of another. The tests hold each to that.
"""

from fuzzops.core.grammar import Stacking

_POINTWISE = """relu relu6 hardtanh threshold leaky_relu elu celu selu softshrink hardshrink hardsigmoid
    hardswish sigmoid logsigmoid softplus silu mish gelu softsign tanhshrink
    i0 i0e i1 i1e erf erfc erfinv lgamma digamma sinc logit
    erfcx ndtr ndtri log_ndtr entr zeta polygamma mvlgamma igamma igammac
    airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 spherical_bessel_j0
    modified_bessel_k0 modified_bessel_k1 scaled_modified_bessel_k0 scaled_modified_bessel_k1
    float_power logaddexp2 xlog1py frexp sgn polar isreal
    add sub mul div floor_divide remainder fmod gcd lcm pow atan2 hypot logaddexp xlogy copysign nextafter
    heaviside ldexp maximum minimum fmax fmin clamp lerp addcmul addcdiv scale
    bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift bitwise_not
    eq ne lt le gt ge logical_and logical_or logical_xor logical_not isclose
    complex real imag conj angle view_as_real cast cast_scale zeros_like ones_like full_like assign
    sqrt rsqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan tanh asinh acosh
    atanh rad2deg deg2rad sinh cosh abs neg square sign signbit floor ceil trunc frac round nan_to_num
    isnan isinf isfinite isposinf isneginf masked_fill where"""
_MATRICES = """matmul cdist pairwise_distance tril triu fused_scale_tril pixel_shuffle pixel_unshuffle
    det slogdet cholesky qr lu_factor inv solve_triangular cholesky_solve cholesky_inverse
    matrix_power eigh eigvalsh svd svdvals pinv"""
_AXES = """sum mean prod nansum nanmean all any count_nonzero amax amin argmax argmin max min median
    var std logsumexp vector_norm normalize cosine_similarity softmax log_softmax glu vecdot cross trace
    cumsum cumprod cummax cummin logcumsumexp diff sort argsort topk kthvalue mode searchsorted gather
    fft fftn ifft ifftn rfft rfftn irfft irfftn hfft hfftn ihfft ihfftn fftshift ifftshift
    diagonal diag_embed cat stack pad flip roll rot90 flatten unflatten squeeze unsqueeze transpose movedim
    narrow select unfold split chunk tensor_split unbind"""
_BATCH = """bmm fold interpolate grid_sample local_response_norm channel_shuffle
    avg_pool1d avg_pool2d avg_pool3d max_pool1d max_pool2d max_pool3d
    adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d
    adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d"""

_LISTS: dict[Stacking, str] = {"pointwise": _POINTWISE, "matrices": _MATRICES, "axes": _AXES, "batch": _BATCH}
STACKINGS = {op: stacking for stacking, ops in _LISTS.items() for op in ops.split()}
