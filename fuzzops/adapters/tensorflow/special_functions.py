"""TensorFlow: further special functions, windows and the short-time Fourier transform."""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import breaks, is_invalid, tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.subnormals import flushed
from fuzzops.adapters.tapers import has_other_coefficients
from fuzzops.adapters.tensorflow.limits import like, not_promoted
from fuzzops.core.dtypes import COMPLEX
from fuzzops.core.tensor import Tensor

_BINARY = "zeta xlog1py igamma igammac"
_BESSEL = {
    **{f"bessel_{kind}": kind for kind in ("j0", "j1", "y0", "y1")},
    **{f"modified_bessel_{kind}": kind for kind in ("k0", "k1")},
    **{f"scaled_modified_bessel_{kind}": f"{kind}e" for kind in ("k0", "k1")},
}


def _has_zero_times_nan(a: Any) -> bool:
    x, other = (flushed(given).values if isinstance(given, Tensor) else given for given in (a.x, a.other))
    return not is_invalid(a) and bool(np.any((x == 0) & np.isnan(other)))


def _is_more_than_framed(a: Any) -> bool:
    has_option = a.center or a.normalized or a.onesided is False or not a.return_complex
    is_complex = any(tensor.dtype in COMPLEX for tensor in tensors_of(a))
    return has_option or is_complex or a.win_length not in (None, a.n_fft)


FAMILY = Family(
    spellings={
        **{op: f"tf.math.{op}({like('x', 'other')}, {like('other', 'x')})" for op in _BINARY.split()},
        **{op: f"tf.math.special.bessel_{name}(x)" for op, name in _BESSEL.items()},
        "ndtri": "tf.math.ndtri(x)",
        "polygamma": "tf.math.polygamma(tf.cast(n, x.dtype), x)",
        "sgn": "tf.math.sign(x)",
        **{
            op: f"tf.signal.{op}(window_length, periodic, tf.as_dtype(dtype))"
            for op in ("hann_window", "hamming_window")
        },
        "kaiser_window": "tf.signal.kaiser_window(window_length, beta, tf.as_dtype(dtype))",
        "stft": """tf.linalg.matrix_transpose(tf.signal.stft(x, n_fft, n_fft // 4 if hop_length is None else
        hop_length, n_fft, None if window is None else lambda _, dtype: window))""",
    },
    exemptions=(
        not_promoted(_BINARY, "x", "other"),
        Gap(
            "xlog1py",
            _has_zero_times_nan,
            "it is zero wherever x is, next to a NaN too",
            source="tf.math.xlog1py",
        ),
        Gap(
            "hamming_window",
            has_other_coefficients,
            "the coefficients are fixed",
            source="the signature of tf.signal.hamming_window",
        ),
        Gap(
            "kaiser_window",
            lambda a: a.periodic,
            "it is always symmetric",
            source="the signature of tf.signal.kaiser_window",
        ),
        Gap(
            "stft",
            _is_more_than_framed,
            "it gives the complex half spectra of whole real frames, unscaled",
            source="tf.signal.stft",
        ),
        Leniency(
            "invalid",
            "stft",
            "there may be any number of batch axes, and of frames",
            breaks("rank", "shape"),
            source="tf.signal.stft: signals; tf.signal.frame",
        ),
    ),
)
