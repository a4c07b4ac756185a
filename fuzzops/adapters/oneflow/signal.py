"""OneFlow: the Hann window and the short-time Fourier transform."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "hann_window": "flow.hann_window(window_length, periodic, dtype=getattr(flow, dtype), device=device)",
        "stft": """flow.stft(x, n_fft, hop_length, win_length, window, center, pad_mode, normalized,
        onesided is not False, return_complex)""",
    },
    exemptions=(
        Gap(
            "stft",
            lambda a: a.return_complex,
            "there are no complex tensors",
            source="the dtypes that oneflow exports",
        ),
        Gap(
            "stft",
            lambda a: a.center and a.pad_mode == "circular",
            "there is no circular padding",
            source="F.pad: Padding mode",
        ),
    ),
)
