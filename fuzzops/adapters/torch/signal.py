"""PyTorch: window functions and the short-time Fourier transform."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import METADATA, VMAP

_NEW = "dtype=getattr(torch, dtype), device=device"
_FRAMING = "x, n_fft, hop_length, win_length, window, center"
_OPTIONS = {
    "kaiser": "beta=beta, ",
    "gaussian": "std=std, ",
    "exponential": "center=center, tau=tau, ",
    "general_cosine": "a=a, ",
    "general_hamming": "alpha=alpha, ",
}
_ONLY_IN_SIGNAL = ("cosine", "gaussian", "exponential", "general_cosine", "general_hamming", "nuttall")


def _of_signal(name: str) -> str:
    return f"torch.signal.windows.{name}(window_length, {_OPTIONS.get(name, '')}sym=not periodic, {_NEW})"


FAMILY = Family(
    spellings={
        **{
            f"{name}_window": f"torch.{name}_window(window_length, periodic, {_NEW})"
            for name in ("hann", "bartlett", "blackman")
        },
        "hamming_window": f"torch.hamming_window(window_length, periodic, alpha, beta, {_NEW})",
        "kaiser_window": f"torch.kaiser_window(window_length, periodic, beta, {_NEW})",
        **{f"{name}_window": _of_signal(name) for name in _ONLY_IN_SIGNAL},
        "stft": f"torch.stft({_FRAMING}, pad_mode, normalized, onesided, return_complex)",
        "istft": f"torch.istft({_FRAMING}, normalized, onesided, length, return_complex)",
    },
    variants={
        **{
            f"{name}_window": [Variant(f"as torch.signal.windows.{name}", _of_signal(name))]
            for name in ("hann", "bartlett", "blackman", "kaiser")
        },
        "hamming_window": [
            Variant(
                "as torch.signal.windows.hamming",
                _of_signal("hamming"),
                lambda a: (a.alpha, a.beta) == (0.54, 0.46),
            )
        ],
    },
    exemptions=(
        Refusal(
            r"(Batching rule not implemented for aten::|^\w+(Exception|Error): aten(::|\.))equal",
            "whether the windows overlap is a branch on their values",
            "istft",
            probed_by(VMAP, METADATA),
            source="torch.istft: the NOLA condition; the docs of torch.func and of meta tensors",
        ),
    ),
)
