"""What the adapters share about ops that come for one, two and three spatial axes."""

from collections.abc import Mapping

from fuzzops.adapters.exemptions import Gap, Leniency

RANKS = (1, 2, 3)


def ranked(templates: Mapping[str, str]) -> dict[str, str]:
    """From `conv` to `conv1d`, `conv2d` and `conv3d`. In a template, `{n}` is the number."""
    return {f"{kind}{n}d": template.format(n=n) for kind, template in templates.items() for n in RANKS}


def names(kinds: str) -> str:
    return " ".join(f"{kind}{n}d" for kind in kinds.split() for n in RANKS)


def needs_batch(ops: str, rank: int) -> Gap:
    return Gap(
        ops,
        lambda a: a.x.ndim == rank + 1,
        "x must have a batch axis",
        source="the API's docstring gives x a batch axis",
    )


def need_batches(kinds: str) -> list[Gap]:
    return [needs_batch(f"{kind}{n}d", n) for kind in kinds.split() for n in RANKS]


ANY_TRANSPOSED_STEP = Leniency(
    "invalid",
    names("conv_transpose"),
    "no lower limit is documented, and the formula still gives a result",
    lambda a: min(*a.stride, *a.dilation) < 1,
    source="the formula for the result's size, as in torch.nn.ConvTranspose2d",
)

NO_WINDOW_FITS = Leniency(
    "invalid",
    names("avg_pool max_pool"),
    "where no window fits, an empty result is as right as an error",
    lambda a: a.probe == "invalid shape",
    source="the formula for the result's size gives no windows",
)

NO_PATCH_FITS = Leniency(
    "invalid",
    "im2col",
    NO_WINDOW_FITS.reason,
    lambda a: a.probe == "invalid shape",
    source=NO_WINDOW_FITS.source,
)

INDICES_OF_POOLING = Gap(
    names("max_unpool"),
    lambda a: a.indices.dtype != "int64",
    "the indices are those that pooling gives, which are int64",
    source="the docstring of nn.MaxUnpool2d: indices",
)
