"""Paddle's windows, and its short-time Fourier transforms."""

from functools import partial
from typing import Any

from fuzzops.workloads.apis.api import api, each_axis, like
from fuzzops.workloads.plan import Plan, demand, plan

# For each window of `get_window`, the numbers that follow its name.
_NUMBERS = {
    **dict.fromkeys(("hann", "hamming", "blackman", "bartlett", "cosine", "nuttall"), ()),
    "kaiser": ("beta",),
    "gaussian": ("std",),
    "exponential": ("center", "tau"),
}


def _window(name: str, window_length: Any, periodic: Any = True, *, dtype: Any = None) -> Plan:
    return plan(f"{name}_window", window_length=window_length, periodic=periodic, dtype=dtype or "float32")


def _hamming(
    window_length: Any, periodic: Any = True, alpha: Any = 0.54, beta: Any = 0.46, *, dtype: Any = None
) -> Plan:
    form = {"window_length": window_length, "periodic": periodic, "dtype": dtype or "float32"}
    return plan("hamming_window", alpha=alpha, beta=beta, **form)


def _kaiser(window_length: Any, periodic: Any = True, beta: Any = 12.0, *, dtype: Any = None) -> Plan:
    return plan(
        "kaiser_window", window_length=window_length, periodic=periodic, dtype=dtype or "float32", beta=beta
    )


def _named_window(window: Any, win_length: Any, fftbins: Any = True, dtype: Any = "float64") -> Plan:
    name, *numbers = each_axis(window, 1)
    demand(name in _NUMBERS, "this window is not in the catalogue")
    given = dict(zip(_NUMBERS[name], numbers, strict=True))
    return plan(f"{name}_window", window_length=win_length, periodic=fftbins, dtype=dtype, **given)


_FRAMES = "x n_fft hop_length=None win_length=None window=None center=True"
APIS = {
    **{f"{name}_window": api(partial(_window, name)) for name in ("hann", "bartlett", "blackman")},
    "hamming_window": api(_hamming),
    "kaiser_window": api(_kaiser),
    "audio.functional.get_window": api(_named_window),
    "signal.stft": like("stft", f"{_FRAMES} pad_mode='reflect' normalized=False onesided=None"),
    "signal.istft": like(
        "istft", f"{_FRAMES} normalized=False onesided=True length=None return_complex=False"
    ),
}
