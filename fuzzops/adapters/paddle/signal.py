"""PaddlePaddle: window functions and the short-time Fourier transform."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

_FRAMING = "x, n_fft, hop_length, win_length, window, center"
_WINDOWS = {
    "cosine": "'cosine'",
    "nuttall": "'nuttall'",
    "gaussian": "('gaussian', std)",
    "exponential": "('exponential', center, tau)",
}
_OPTIONS = {"hann": "", "bartlett": "", "blackman": "", "hamming": "alpha, beta, ", "kaiser": "beta, "}

FAMILY = Family(
    spellings={
        **{
            f"{name}_window": f"paddle.{name}_window(window_length, periodic, {options}dtype=dtype)"
            for name, options in _OPTIONS.items()
        },
        **{
            f"{name}_window": f"paddle.audio.functional.get_window({window}, window_length, periodic, dtype)"
            for name, window in _WINDOWS.items()
        },
        "stft": f"paddle.signal.stft({_FRAMING}, pad_mode, normalized, onesided)",
        "istft": f"""paddle.signal.istft({_FRAMING}, normalized,
        n_fft not in x.shape[-2:-1] if onesided is None else onesided, length, return_complex)""",
    },
    exemptions=(
        Gap(
            "hamming_window",
            lambda a: a.window_length == 1 and a.alpha + a.beta != 1,
            "a single point has no phase, and is not documented to be 1",
            source="paddle.hamming_window; the formula divides by the length less one",
        ),
        Gap(
            "stft",
            lambda a: not a.return_complex or a.pad_mode not in ("reflect", "constant"),
            "the result is always complex, and the padding reflects or is constant",
            source="the signature of paddle.signal.stft",
        ),
    ),
)
