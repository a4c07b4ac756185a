"""The short-time Fourier transform, and its inverse by overlap-add."""

import math

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import COMPLEX, PARTS, Array
from fuzzops.core.op import Op, require, require_size
from fuzzops.reference.ball import Ball

from .._arguments import PadMode, widest_padding
from .._choices import between, composed, one_in, pick, weighted
from .._shapes import sizes
from .._tensors import operand
from .complex_parts import as_complex, view_as_real
from .fourier import Transform, signal
from .movement import pad
from .operands import Arguments
from .promotion import COMPLEX_OF
from .windows import BATCHES, deposited, read

_ENVELOPE_MARGIN = 1e-9
"""The frameworks take an envelope below 1e-11 for zero."""
_WINDOW_SIZES = (2.0**-6, 2.0**6)
"""Between these the envelope of a drawn window is clear of zero and of overflow."""
_BUDGET = 4096
"""About the most elements of the frames of one signal."""


def _framing(n_fft: int, hop_length: int | None, win_length: int | None) -> tuple[int, int]:
    hop = n_fft // 4 if hop_length is None else hop_length
    width = n_fft if win_length is None else win_length
    require(n_fft > 0 and hop > 0, "the frames' length and their distance must be positive", "count")
    require(0 < width <= n_fft, "the window must fit into a frame", "count")
    require_size((n_fft,))
    return hop, width


def _centred(window: Ball | None, width: int, n_fft: int, dtype: str) -> Ball:
    """The window in the middle of a frame. `dtype` is the real one."""
    window = window or Ball(np.ones(width), dtype)
    require(window.ndim == 1, "the window must be a vector", "rank")
    require(window.size == width, "the window must have win_length elements", "shape")
    require(PARTS.get(window.dtype, window.dtype) == dtype, "the window must have the signal's precision")
    return pad(window, ((n_fft - width) // 2, (n_fft - width + 1) // 2))


def _places(rows: int, length: int, frames: int, hop: int, n_fft: int) -> Array:
    """Of each element of each frame of each signal, among the signals' elements."""
    require_size((rows, frames, n_fft))
    starts = np.arange(rows)[:, None] * length + np.arange(frames) * min(hop, length)
    return np.asarray(starts[..., None] + np.arange(n_fft))


def stft(
    x: Ball,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Ball | None = None,
    center: bool = True,
    pad_mode: PadMode = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool = True,
) -> Ball:
    require(x.ndim in (1, 2), "x must be a signal or a batch of them", "rank")
    hop, width = _framing(n_fft, hop_length, win_length)
    window = _centred(window, width, n_fft, PARTS.get(x.dtype, x.dtype))
    is_complex = x.is_complex or window.is_complex
    require(not (is_complex and onesided), "the spectrum of complex frames has no symmetry", "shape")
    signals = x.reshape((rows := math.prod(x.shape[:-1]), 1, x.shape[-1]))
    signals = pad(signals, (n_fft // 2, n_fft // 2), pad_mode) if center else signals
    require((length := signals.shape[-1]) >= n_fft, "the signal is shorter than a frame", "shape")
    frames = read(signals, _places(rows, length, 1 + (length - n_fft) // hop, hop, n_fft))
    frames = as_complex(frames) * as_complex(window) if is_complex else frames * window
    transform = Transform(inverse=False, half=None if is_complex or onesided is False else "result")
    spectra = transform.along_one(frames, norm="ortho" if normalized else "backward").swapaxes(1, 2)
    spectra = spectra.reshape((*x.shape[:-1], *spectra.shape[1:]))
    if return_complex:
        return spectra
    parts = view_as_real(spectra)
    return parts.widened(np.broadcast_to(spectra.radius, spectra.shape)[..., None])


def istft(
    x: Ball,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Ball | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Ball:
    """The spectra of a real signal are taken to be symmetric, so only their first halves are read."""
    require(x.ndim in (2, 3), "x must be a spectrogram or a batch of them", "rank")
    require(x.size, "there must be a frame")
    hop, width = _framing(n_fft, hop_length, win_length)
    require(hop <= width, "the windows leave gaps")
    window = _centred(window, width, n_fft, PARTS[x.dtype])
    require(not window.is_complex, "the envelope of a complex window is not documented")
    bins, count = x.shape[-2:]
    is_half = bins != n_fft if onesided is None else onesided
    require(bins == (n_fft // 2 + 1 if is_half else n_fft), "the frequencies must suit n_fft", "shape")
    require(not (is_half and return_complex), "half of a spectrum gives a real signal", "shape")
    start, total = n_fft // 2 if center else 0, n_fft + hop * (count - 1)
    length = total - 2 * start if length is None else length
    require(length > 0, "the signal must have an element")
    require_size((rows := math.prod(x.shape[:-2]), length))
    kept = np.arange(start, min(start + length, total))

    def overlapped(frames: Ball) -> Ball:
        signals = frames.shape[0]
        sums = deposited(frames, _places(signals, total, count, hop, n_fft), (signals, total))
        return sums.move(lambda array: array[:, kept])

    envelope = overlapped((window * window).move(lambda array: np.broadcast_to(array, (1, count, n_fft))))
    require(envelope.value.all(), "the windows are all zero at some point", "range")
    require((envelope.value > _ENVELOPE_MARGIN).all(), "the windows nearly vanish at some point")
    transform = Transform(inverse=True, half=None if return_complex else "input")
    spectra = x.reshape((rows, bins, count)).swapaxes(1, 2)
    frames = transform.along_one(spectra, n_fft, norm="ortho" if normalized else "backward")
    if return_complex:
        window, envelope = as_complex(window), as_complex(envelope)
    signals = pad(overlapped(frames * window) / envelope, (0, length - kept.size))
    return signals.reshape((*x.shape[:-2], length))


def _draw_framing(draw: st.DrawFn, is_plain: bool, overlaps: bool) -> tuple[Arguments, int, int, int]:
    """The arguments, and the lengths of a frame, a hop and a window that they stand for."""
    n_fft = draw(sizes(min_size=1, max_size=513)) if draw(one_in(2)) else pick(draw, (4, 8, 16, 6, 12, 32))
    width = draw(between(1, n_fft)) if not is_plain and draw(one_in(3)) else n_fft
    hop = pick(draw, (n_fft // 4, n_fft // 2, 1, width, draw(between(1, n_fft + 2))))
    hop = max(min(hop, width) if overlaps else hop, 1)
    drawn = {
        "n_fft": n_fft,
        "hop_length": None if hop == n_fft // 4 and draw(one_in(2)) else hop,
        "win_length": None if width == n_fft and not draw(one_in(4)) else width,
        "normalized": not is_plain and draw(one_in(3)),
    }
    return drawn, n_fft, hop, width


def _draw_frames(draw: st.DrawFn, n_fft: int) -> int:
    return draw(sizes(min_size=1, max_size=min(max(_BUDGET // n_fft, 1), 65)))


@composed
def _stfts(draw: st.DrawFn, dtype: str) -> Arguments:
    # Some frameworks only cut a signal into whole frames.
    is_plain = draw(one_in(3))
    drawn, n_fft, hop, width = _draw_framing(draw, is_plain, overlaps=False)
    center = not is_plain and not draw(one_in(5))
    mode = (
        draw(weighted({"reflect": 5, "constant": 3, "replicate": 1, "circular": 1})) if center else "reflect"
    )
    length = n_fft + hop * (_draw_frames(draw, n_fft) - 1) + draw(between(0, hop - 1))
    if center and draw(one_in(6)):
        length = draw(between(1, n_fft))
        length = (
            n_fft if (widest := widest_padding(length, mode)) is not None and widest < n_fft // 2 else length
        )
    batch = (draw(BATCHES),) if draw(one_in(2)) else ()
    other = PARTS[dtype] if dtype in PARTS else COMPLEX_OF[dtype]
    window_dtype = other if draw(one_in(2 if dtype in PARTS else 10)) else dtype
    window = None if draw(one_in(4)) else signal(draw, window_dtype, (width,))
    is_complex = dtype in PARTS or (window is not None and window_dtype in PARTS)
    return drawn | {
        "x": signal(draw, dtype, (*batch, length)),
        "window": window,
        "center": center,
        "pad_mode": mode,
        "onesided": pick(draw, (None, False) if is_complex else (None, None, True, False)),
        "return_complex": not draw(one_in(2 if is_plain else 6)),
    }


def _clear_of_zero(values: Array) -> Array:
    least, most = _WINDOW_SIZES
    return np.where((np.abs(values) > least) & (np.abs(values) < most), values, 1)


@composed
def _istfts(draw: st.DrawFn, dtype: str) -> Arguments:
    drawn, n_fft, hop, width = _draw_framing(draw, False, overlaps=True)
    # Only centring cuts off the zeros around a shorter window.
    center = width < n_fft or not draw(one_in(3))
    if width == 1 and not n_fft % 2:
        drawn["win_length"] = width = 2
    count = _draw_frames(draw, n_fft) + center
    length = None
    if draw(one_in(3)):
        covered = hop * (count - 1) + (n_fft + width) // 2 - (n_fft // 2 if center else 0)
        length = (
            covered + draw(between(1, 9)) if width == n_fft and draw(one_in(3)) else draw(between(1, covered))
        )
    return_complex = draw(one_in(4))
    is_half = not return_complex and not draw(one_in(4))
    batch = (max(draw(BATCHES), 1),) if draw(one_in(2)) else ()
    window = None if draw(one_in(4)) else operand(draw, PARTS[dtype], (width,), restrict=_clear_of_zero)
    return drawn | {
        "x": signal(draw, dtype, (*batch, n_fft // 2 + 1 if is_half else n_fft, count)),
        "window": window,
        "center": center,
        "onesided": pick(draw, (None, is_half)),
        "length": length,
        "return_complex": return_complex,
    }


OPS = (
    Op("stft", "fourier", _stfts, stft, (*COMPLEX_OF, *COMPLEX)),
    Op("istft", "fourier", _istfts, istft, COMPLEX),
)
