"""TensorFlow: Fourier transforms and complex numbers."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import along_last
from fuzzops.core.dtypes import INTEGRAL, REAL

_RANK = "len(dim or range(x.ndim))"


def _is_not_innermost(a: Any) -> bool:
    axes = list(range(a.x.ndim) if a.dim is None else a.dim)
    ends = (list(range(-len(axes), 0)), list(range(a.x.ndim - len(axes), a.x.ndim)))
    return len(axes) > 3 or axes not in ends


FAMILY = Family(
    spellings={
        **{op: along_last(f"tf.signal.{op}({{x}})") for op in ("fft", "ifft")},
        **{op: along_last(f"tf.signal.{op}({{x}}, None if n is None else [n])") for op in ("rfft", "irfft")},
        **{
            f"{op}n": f"getattr(tf.signal, '{op}' + ('', '', '2d', '3d')[{_RANK}])(x)"
            for op in ("fft", "ifft", "rfft", "irfft")
        },
        **{op: f"tf.signal.{op}(x, dim)" for op in ("fftshift", "ifftshift")},
        "complex": "tf.complex(x, imag)",
        **{op: f"tf.math.{op}(x)" for op in ("real", "imag", "conj", "angle")},
        "view_as_real": "tf.bitcast(x, x.dtype.real_dtype)",
    },
    exemptions=(
        Gap(
            "rfft rfftn",
            dtypes=INTEGRAL,
            reason="integers are not promoted to floats",
            source="tf.signal.rfft: the types of input",
        ),
        Gap(
            "fft ifft fftn ifftn",
            dtypes=REAL,
            reason="it takes only complex numbers",
            source="tf.signal.fft: the types of input",
        ),
        Gap(
            "fft ifft rfft irfft fftn ifftn rfftn irfftn",
            lambda a: a.norm != "backward",
            "there is no norm",
            source="tf.signal.fft and tf.signal.rfft",
        ),
        Gap("fft ifft", lambda a: a.n is not None, "there is no length", source="tf.signal.fft"),
        Gap(
            "fftn ifftn rfftn irfftn",
            lambda a: a.s is not None or _is_not_innermost(a),
            "it transforms up to three last axes, whole",
            source="tf.signal.fft, fft2d and fft3d",
        ),
    ),
)
