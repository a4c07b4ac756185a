"""Inputs for a model: generated from its interface and a seed, or read from .npz files."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.dtypes import Array
from fuzzops.core.errors import FuzzopsError, UsageError, unknown
from fuzzops.models.interface import Input, ModelInterface, Shape
from fuzzops.models.service import Tensors

# Sizes for dynamic axes, by sample: 1, powers of two and their odd neighbours take different kernels.
_BATCHES = (1, 2, 3, 1, 4, 2, 5, 1)
_LENGTHS = (16, 7, 33, 1, 64, 12, 3, 49)
_SIDES = (64, 96, 224, 32, 128, 75, 160, 47)
"""Most networks for images halve them five times, and some need whole sizes at each step."""
_IMAGE_RANK = 4
_IMAGE_CHANNELS = 3
_MOST_ELEMENTS = 1 << 30
"""An input is drawn in float64, so this is 8 GiB."""
_POSITIVE_EVERY = 3
"""So many samples have one of positive values, for models that take a root or a logarithm of an input."""
_MASK = re.compile(r"(?i)(^|[^a-z])mask")


@dataclass(frozen=True)
class Hints:
    shapes: Mapping[str, Sequence[Sequence[int | None]]] = field(default_factory=dict)
    """For an input or a named axis, the shapes that it takes in turn. None leaves an axis open."""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)


def spell(shape: Sequence[int | str | None] | None) -> str:
    return "[...]" if shape is None else f"[{', '.join(str('?' if n in (None, '') else n) for n in shape)}]"


def _fits(shape: Sequence[int | None], declared: Shape | None) -> bool:
    return declared is None or (
        len(shape) == len(declared)
        and all(isinstance(d, str) or n in (None, d) for n, d in zip(shape, declared, strict=True))
    )


def _check(interface: ModelInterface, hints: Hints) -> None:
    inputs = {model_input.name: model_input for model_input in interface.inputs}
    axes = {
        size
        for model_input in inputs.values()
        for size in model_input.shape or ()
        if isinstance(size, str) and size
    }
    for name, shapes in hints.shapes.items():
        if name not in inputs and name not in axes:
            raise unknown("input or axis", name, [*inputs, *axes])
        declared = inputs[name].shape if name in inputs else [name]
        for shape in shapes:
            if not _fits(shape, declared):
                raise UsageError(f"--shape {name}: {spell(shape)} does not fit {spell(declared)}.")
    for name, ends in hints.ranges.items():
        if name not in inputs:
            raise unknown("input", name, inputs)
        if not all(dtypes.fits(end, inputs[name].dtype) for end in ends):
            raise UsageError(f"--range {name}: {ends[0]:g} to {ends[1]:g} does not fit {inputs[name].dtype}.")
    for model_input in inputs.values():
        if model_input.shape is None and model_input.name not in hints.shapes:
            raise UsageError(
                f"the model does not say the rank of {model_input.name}. "
                f"Add --shape {model_input.name}=N,N,..."
            )


def _guess(axis: int, rank: int, name: str, sample: int) -> int:
    if "batch" in name.lower() or (axis == 0 and rank > 1 and "seq" not in name.lower()):
        return _BATCHES[sample % len(_BATCHES)]
    is_image = rank >= _IMAGE_RANK and "seq" not in name.lower()
    if is_image and (axis == 1 or "chan" in name.lower()) and not re.search("(?i)height|width", name):
        return _IMAGE_CHANNELS
    sizes = _SIDES if is_image and rank == _IMAGE_RANK else _LENGTHS
    # A model may need two axes to be equal without saying so, so they differ in only half the samples.
    return sizes[(sample + sample % 2 * 2 * (axis % 2 == 0)) % len(sizes)]


def _shapes(interface: ModelInterface, hints: Hints, sample: int) -> dict[str, list[int]]:
    """Axes of one name get one size. So do nameless ones at one place in different inputs."""
    asked = {name: shapes[sample % len(shapes)] for name, shapes in hints.shapes.items()}
    declared = {
        spec.name: [""] * len(asked[spec.name]) if spec.shape is None else spec.shape
        for spec in interface.inputs
    }
    sizes: dict[int | str, int] = {
        name: shape[0] for name, shape in asked.items() if name not in declared and shape[0] is not None
    }
    for name in declared.keys() & asked.keys():
        for axis, (size, given) in enumerate(zip(declared[name], asked[name], strict=True)):
            if isinstance(size, str) and given is not None:
                sizes[size or axis] = max(given, sizes.get(size or axis, 0))
    shapes: dict[str, list[int]] = {name: [] for name in declared}
    for name, shape in declared.items():
        for axis, size in enumerate(shape):
            if isinstance(size, str):
                given = asked[name][axis] if name in asked else None
                shared = sizes.setdefault(size or axis, _guess(axis, len(shape), size, sample))
                size = shared if given is None else given
            shapes[name].append(size)
    return shapes


def _mask(shape: Sequence[int], random: np.random.Generator) -> Array:
    """Ones and then padding: fused attention is documented to need that, and a row of zeros has no answer."""
    if not shape or not shape[-1]:
        return np.ones(shape)
    rows = [shape[0]] if len(shape) > 1 else []
    lengths = random.integers(1, shape[-1] + 1, rows + [1] * (len(shape) - len(rows)))
    lengths[:1] = shape[-1]
    return np.broadcast_to(np.arange(shape[-1]) < lengths, shape)


def _values(spec: Input, shape: list[int], hints: Hints, sample: int, random: np.random.Generator) -> Array:
    is_whole, ends = spec.dtype in dtypes.RANGES, hints.ranges.get(spec.name)
    if not ends and not spec.rows and _MASK.search(spec.name):
        return _mask(shape, random)
    if is_whole or (spec.rows and not ends):
        # An integer of unknown meaning may be an index into anything, and 0 and 1 are the safest.
        top = spec.rows - 1 if spec.rows else 255 if spec.dtype == "uint8" else 1
        low, high = ends or (0, min(top, dtypes.RANGES[spec.dtype][1]) if is_whole else top)
        return random.integers(int(low), int(high), shape, spec.dtype if is_whole else "int64", endpoint=True)
    if ends:
        return random.uniform(*ends, shape)
    return random.uniform(0, 1, shape) if sample % _POSITIVE_EVERY == 1 else random.standard_normal(shape)


def check_dtypes(interface: ModelInterface) -> None:
    for model_input in interface.inputs:
        if model_input.dtype not in dtypes.REAL or model_input.dtype in dtypes.EMULATED:
            raise FuzzopsError(
                f"the input {model_input.name} is a {model_input.dtype}, which fuzzops cannot feed."
            )


def generate(interface: ModelInterface, hints: Hints, seed: int, count: int) -> list[Tensors]:
    _check(interface, hints)
    feeds = []
    for sample in range(count):
        random = np.random.default_rng([seed, sample])
        shapes = _shapes(interface, hints, sample)
        for name, shape in shapes.items():
            if np.prod(shape, dtype=float) > _MOST_ELEMENTS:
                raise UsageError(
                    f"{name} would be {spell(shape)}, which is too large. Give a smaller --shape."
                )
        drawn = [
            (model_input, _values(model_input, shapes[model_input.name], hints, sample, random))
            for model_input in interface.inputs
        ]
        feeds.append(
            {model_input.name: dtypes.convert(values, model_input.dtype) for model_input, values in drawn}
        )
    return feeds


def save(feed: Tensors, path: Path) -> None:
    """As `np.savez` does, which cannot take every name."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            for name, values in feed.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, values, allow_pickle=False)
    except OSError as error:
        raise FuzzopsError(f"{path} cannot be written: {error.strerror}.") from None


def load(path: Path, interface: ModelInterface) -> Tensors:
    try:
        with np.lib.npyio.NpzFile(path.open("rb"), own_fid=True, allow_pickle=False) as archive:
            feed = {name: np.asarray(archive[name]) for name in archive.files}
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror or error}.") from None
    except Exception as error:
        raise UsageError(f"{path} is no .npz file of plain arrays: {error}.") from None
    names = [model_input.name for model_input in interface.inputs]
    if set(feed) != set(names):
        raise UsageError(
            f"{path} holds {', '.join(feed) or 'nothing'}, but the inputs are {', '.join(names)}."
        )
    for model_input in interface.inputs:
        values = feed[model_input.name]
        if values.dtype.name != model_input.dtype or not _fits(values.shape, model_input.shape):
            raise UsageError(
                f"{path}: {model_input.name} is {values.dtype.name}{spell(values.shape)}, "
                f"but the model takes {model_input.dtype}{spell(model_input.shape)}."
            )
    # The file may be in Fortran's order, or in the other byte order.
    return {
        model_input.name: dtypes.convert(feed[model_input.name], model_input.dtype)
        for model_input in interface.inputs
    }
