"""The boxes of detectors: SSD's priors and their coding, and YOLO's predictions. None has a gradient.

A box is (left, top, right, bottom).
"""

import math
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import Array
from fuzzops.core.op import Op, Selector, require, require_size
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import between, composed, one_in, pick
from .._shapes import sizes
from .._tensors import operand
from .joining import cat
from .operands import Arguments, alike
from .steps import absolute, attribute
from .tempering import Changed, tempered

Numbers = tuple[float, ...]
Four = tuple[float, float, float, float]
_DTYPES = ("float32", "float64")
# The attributes are float32, and a corner is a few steps from them.
_CORNER_ROUNDINGS = 8


def _last(x: Ball, start: int, stop: int | None) -> Ball:
    return x.move(lambda a: a[..., start:stop])


def _attributes(x: Ball, numbers: Array | Numbers) -> Ball:
    value = np.array(numbers, x.value.dtype)
    return Ball(value, x.dtype, bounds.jitter(value, "float32"))


def prior_box(
    x: Ball,
    image: Ball,
    min_sizes: Numbers,
    max_sizes: Numbers = (),
    aspect_ratios: Numbers = (1.0,),
    variance: Four = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: tuple[float, float] = (0.0, 0.0),
    offset: float = 0.5,
    squares_first: bool = False,
) -> tuple[Ball, Ball]:
    """Boxes around each pixel of `x`, in units of the image, and their variances. Only shapes are read."""
    require(x.ndim == alike(x, image).ndim == 4, "both must be batches of images", "rank")
    require(x.size and image.size and min_sizes and aspect_ratios, "there must be pixels, sizes and ratios")
    numbers = (*min_sizes, *max_sizes, *aspect_ratios, *variance)
    require(
        all(1e-3 < n < 1e4 for n in numbers) and all(0 <= n < 1e4 for n in (*steps, offset)), "out of range"
    )
    require(len(max_sizes) in (0, len(min_sizes)), "each least size needs a largest")
    require(all(a < b for a, b in zip(min_sizes, max_sizes, strict=False)), "the largest must be larger")
    ratios = [1.0]
    for ratio in aspect_ratios:
        if min(abs(ratio - known) for known in ratios) > 1e-6:
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    extents = []
    for place, least in enumerate(min_sizes):
        own = [(least * ratio**0.5, least / ratio**0.5) for ratio in ratios]
        if max_sizes:
            own.insert(1 if squares_first else len(own), (math.sqrt(least * max_sizes[place]),) * 2)
        extents += own
    require_size((*x.shape[2:], len(extents), 4))
    whole, halves = np.array(image.shape[:1:-1]), np.array(extents) / 2
    step = np.array(steps) if all(steps) else whole / x.shape[:1:-1]
    centres = (np.moveaxis(np.indices(x.shape[2:])[::-1], 0, -1)[:, :, None] + offset) * step
    corners = np.concatenate([(centres - halves) / whole, (centres + halves) / whole], -1)
    error = _CORNER_ROUNDINGS * bounds.jitter(np.tile((centres + halves) / whole, 2), "float32")
    boxes = Ball((corners.clip(0, 1) if clip else corners).astype(x.value.dtype), x.dtype, error)
    return boxes, _attributes(x, np.broadcast_to(variance, corners.shape))


def _centred(boxes: Ball, margin: int) -> tuple[Ball, Ball]:
    """The centres and the extents. A box in pixels has a `margin` of 1, since it includes its last."""
    start = _last(boxes, 0, 2).jittered()
    extent = _last(boxes, 2, 4).jittered() - start + margin
    # The mean of the corners is as right, and differs for an infinity.
    return (start + extent * 0.5).undecided(~np.isfinite(extent.value)), extent


def box_coder(
    x: Ball,
    variance: Ball | Four,
    target: Ball,
    code_type: Literal["encode_center_size", "decode_center_size"] = "encode_center_size",
    normalized: bool = True,
    axis: int = 0,
) -> Ball:
    """Each target relative to each prior in `x`; or back, with the priors broadcast along `axis`."""
    is_encoded, margin = code_type == "decode_center_size", int(not normalized)
    require(x.ndim == 2 and alike(x, target).ndim == 2 + is_encoded, "the ranks do not suit", "rank")
    require(x.shape[1] == target.shape[-1] == 4, "a box has four coordinates", "shape")
    require(x.size and target.size and axis in (0, is_encoded), "there must be boxes, and such an axis")
    scale = variance if isinstance(variance, Ball) else _attributes(x, variance)
    require(alike(x, scale).shape == (x.shape if scale is variance else (4,)), "each prior needs variances")
    if not is_encoded:
        require_size((len(target.value), *x.shape))
        (centre, extent), (own, span) = _centred(x, margin), _centred(target.reshape((-1, 1, 4)), margin)
        # A target's centre is midway between its corners, with or without a margin.
        return cat(((own - margin / 2 - centre) / extent, absolute(span / extent).log()), -1) / scale
    require(target.shape[1 - axis] == len(x.value), "each target needs a prior", "shape")
    if axis:
        x, scale = x.reshape((-1, 1, 4)), scale.reshape((-1, 1, 4))
    (centre, extent), moves = _centred(x, margin), scale * target
    middle, half = _last(moves, 0, 2) * extent + centre, _last(moves, 2, 4).exp() * extent * 0.5
    return cat((middle - half, middle + half - margin), -1)


def _sigmoid(x: Ball) -> Ball:
    return x.constant(1) / ((-x).exp() + 1)


def yolo_box(
    x: Ball,
    img_size: Selector,
    anchors: Shape,
    class_num: int,
    conf_thresh: float = 0.0,
    downsample_ratio: int = 32,
    clip: bool = True,
    scale_x_y: float = 1.0,
) -> tuple[Ball, Ball]:
    """Boxes in pixels and the scores of their classes, both zero where the confidence is too low.

    For each anchor, `x` has four channels for the box, one for the confidence, and those of the classes.
    """
    require(x.ndim == 4, "x must be a batch of grids", "rank")
    count, rest = divmod(len(anchors), 2)
    require(count and not rest and all(0 < n < 2**15 for n in (*anchors, downsample_ratio)), "out of range")
    batch, channels, rows, columns = x.shape
    require(x.size and class_num > 0, "there must be a cell and a class")
    require(channels == count * (5 + class_num), "each anchor needs a box and the classes", "shape")
    require(img_size.dtype == "int32" and img_size.shape == (batch, 2), "each image needs a size in int32")
    require((img_size.value > 0).all() and 0 <= conf_thresh <= 1 and 0 < scale_x_y <= 2, "out of range")
    cells = x.reshape((batch, count, -1, rows, columns)).move(lambda a: np.moveaxis(a, 2, -1))
    grid, pixels = x.constant([columns, rows]), x.constant(img_size.value[:, None, None, None, ::-1])
    stretch, places = attribute(x, scale_x_y, True), np.moveaxis(np.indices((rows, columns))[::-1], 0, -1)
    centres = (
        (_sigmoid(_last(cells, 0, 2)) * stretch - (stretch - 1) * 0.5 + x.constant(places)) * pixels / grid
    )
    spans = _last(cells, 2, 4).exp() * x.constant(np.reshape(anchors, (count, 1, 1, 2))) * pixels
    halves = spans / (grid * downsample_ratio) * 0.5
    start, end = centres - halves, centres + halves
    if clip:
        # A NaN lies on neither side of an edge.
        start = Ball(np.maximum(start.value, 0), x.dtype, start.radius).undecided(np.isnan(start.value))
        end = Ball(np.minimum(end.value, pixels.value - 1), x.dtype, end.radius).undecided(
            np.isnan(end.value)
        )
    confidence = _sigmoid(_last(cells, 4, 5))
    lead = confidence - attribute(x, conf_thresh, True)
    boxes, scores = (
        part.select(lead.value >= 0, 0).undecided(~(np.abs(lead.value) > lead.radius))
        for part in (cat((start, end), -1), confidence * _sigmoid(_last(cells, 5, None)))
    )
    return boxes.reshape((batch, -1, 4)), scores.reshape((batch, count * rows * columns, -1))


@composed
def _priors(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, columns = (draw(sizes(min_size=1, max_size=9)) for _ in range(2))
    least = pick(draw, ((2.0,), (4.0, 7.5), (30.0,)))
    image = (1, 1, rows * draw(between(1, 4)), columns + draw(between(0, 9)))
    return {
        "x": operand(draw, dtype, (1, draw(between(1, 2)), rows, columns), differentiable=False),
        "image": operand(draw, dtype, image, differentiable=False),
        "min_sizes": least,
        "max_sizes": tuple(2 * size + 1 for size in least) if draw(one_in(2)) else (),
        "aspect_ratios": pick(draw, ((1.0,), (2.0,), (1.0, 2.0, 3.0), (2.0, 0.5), (0.3, 0.3))),
        "variance": pick(draw, ((0.1, 0.1, 0.2, 0.2), (1.0, 0.5, 2.0, 0.3))),
        "steps": pick(draw, ((0.0, 0.0), (0.0, 3.0), (8.0, 8.0), (1.5, 4.0))),
        "offset": pick(draw, (0.5, 0.0, 0.3)),
    } | {name: draw(one_in(2)) for name in ("flip", "clip", "squares_first")}


def _ordered(values: Array, _: str) -> Array:
    """Corners of boxes that have an area."""
    return np.concatenate(
        [values[:, :2], values[:, :2] + 2 * np.abs(values[:, :2]) + np.abs(values[:, 2:]) + 1], 1
    )


@composed
def _codings(draw: st.DrawFn, dtype: str) -> Arguments:
    def data(*shape: int) -> Changed:
        return tempered(draw, dtype, shape, differentiable=False)

    priors, targets = (draw(sizes(min_size=1, max_size=17)) for _ in range(2))
    variance = pick(draw, ((0.1, 0.1, 0.2, 0.2), (1.0, 1.0, 1.0, 1.0), None))
    args: Arguments = {"x": Changed(data(priors, 4), _ordered), "normalized": not draw(one_in(3))}
    args["variance"] = variance or Changed(data(priors, 4), lambda v, _: np.abs(v) + 0.125)
    if draw(one_in(2)):
        return args | {"target": Changed(data(targets, 4), _ordered)}
    axis = draw(between(0, 1))
    target = data(priors, targets, 4) if axis else data(targets, priors, 4)
    return args | {"target": target, "code_type": "decode_center_size", "axis": axis}


@composed
def _predictions(draw: st.DrawFn, dtype: str) -> Arguments:
    batch, classes, anchors = (
        draw(between(1, 3)),
        draw(between(1, 4)),
        pick(draw, ((10, 13), (16, 30, 33, 23))),
    )
    # The grid is documented to be square.
    shape = (batch, len(anchors) // 2 * (5 + classes), *[draw(between(1, 5))] * 2)
    images = [pick(draw, ((416, 416), (480, 640), (1, 9))) for _ in range(batch)]
    return {
        "x": tempered(draw, dtype, shape, differentiable=False),
        "img_size": Tensor("int32", np.array(images, np.int32)),
        "anchors": anchors,
        "class_num": classes,
        "conf_thresh": pick(draw, (0.01, 0.0, 0.3, 0.7)),
        "downsample_ratio": pick(draw, (32, 8, 1)),
        "clip": not draw(one_in(2)),
        "scale_x_y": pick(draw, (1.0, 1.05, 2.0)),
    }


OPS = (
    Op("prior_box", "regions", _priors, prior_box, _DTYPES),
    Op("box_coder", "regions", _codings, box_coder, _DTYPES),
    Op("yolo_box", "regions", _predictions, yolo_box, _DTYPES),
)
