"""NumPy: pooling."""

from fuzzops.adapters.calls import is_invalid
from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.numpy.convolution import NO_SUCH_OP, WIDE, WINDOWS

FAMILY = Family(
    spellings={
        "avg_pool2d": f"""[
        sides := [(0, 0), (0, 0), *zip(padding, padding)],
        totals := lambda t: {WINDOWS}(t, kernel_size, (2, 3))[
            :, :, ::(stride or kernel_size)[0], ::(stride or kernel_size)[1]].sum((4, 5)),
        counts := totals(np.pad(np.ones(x.shape), sides, constant_values=count_include_pad)),
        (totals(np.pad(x.astype({WIDE}), sides)) / (divisor_override or counts)).astype(x.dtype),
    ][-1]""",
    },
    exemptions=(
        Gap(
            "avg_pool2d",
            lambda a: a.ceil_mode,
            "sliding windows do not overhang",
            source="numpy.lib.stride_tricks.sliding_window_view",
        ),
        Gap("avg_pool2d", lambda a: a.x.ndim == 3, "the spelling is for a batch", source=NO_SUCH_OP),
        Gap("avg_pool2d", is_invalid, "the spelling checks no arguments", source=NO_SUCH_OP),
    ),
)
