"""TensorFlow: Fourier transforms and complex numbers."""

from typing import Any

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tensorflow.limits import along_last, needs_floats
from fuzzops.core.dtypes import REAL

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
            for op in ("fft", "ifft", "rfft")
        },
        **{op: f"tf.signal.{op}(x, dim)" for op in ("fftshift", "ifftshift")},
        "complex": "tf.complex(x, imag)",
        **{op: f"tf.math.{op}(x)" for op in ("real", "imag", "conj", "angle")},
    },
    exemptions=(
        needs_floats("rfft rfftn"),
        Gap("fft ifft fftn ifftn", dtypes=REAL, reason="it takes only complex numbers"),
        Gap("fft ifft rfft irfft fftn ifftn rfftn", lambda a: a.norm != "backward", "there is no norm"),
        Gap("fft ifft", lambda a: a.n is not None, "there is no length"),
        Gap(
            "fftn ifftn rfftn",
            lambda a: a.s is not None or _is_not_innermost(a),
            "it transforms up to three last axes, whole",
        ),
    ),
)
