"""ONNX Runtime: window functions and the short-time Fourier transform."""

from typing import Any

from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.tapers import has_other_coefficients
from fuzzops.core.dtypes import COMPLEX

_WINDOWS = ("hann", "hamming", "blackman")


def _is_more_than_framed(a: Any) -> bool:
    has_option = a.center or a.normalized or a.return_complex or a.win_length not in (None, a.n_fft)
    return has_option or a.x.ndim != 2 or any(tensor.dtype in COMPLEX for tensor in tensors_of(a))


FAMILY = Family(
    spellings={
        **{
            f"{name}_window": f"""op.{name.capitalize()}Window(window_length, periodic=int(periodic),
            output_datatype=type_code(dtype))"""
            for name in _WINDOWS
        },
        "stft": """op.Transpose(op.STFT(op.Unsqueeze(x, [2]),
        n_fft // 4 if hop_length is None else hop_length, window, n_fft, onesided=int(onesided is not False)),
        perm=[0, 2, 1, 3])""",
    },
    exemptions=(
        Gap(
            "hamming_window",
            has_other_coefficients,
            "the coefficients are fixed",
            source="ONNX HammingWindow-17",
        ),
        Convention(
            "hamming_window",
            lambda _: {"alpha": 25 / 46, "beta": 21 / 46},
            "the coefficients are specified to be 25/46 and 21/46",
            source="ONNX HammingWindow: those of HammingWindow-17",
        ),
        Gap(
            " ".join(f"{name}_window" for name in _WINDOWS),
            lambda a: a.window_length in (0, 1),
            "the length must be positive, and a single point is no special case: it is an edge, or 0 / 0",
            source="ONNX HammingWindow: its size and formula; ONNX HannWindow: periodic",
        ),
        Gap(
            "stft",
            _is_more_than_framed,
            "it gives the parts of the spectra of a batch's whole frames, unscaled",
            source="ONNX STFT",
        ),
    ),
)
