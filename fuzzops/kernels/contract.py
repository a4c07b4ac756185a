"""Matches a kernel and its torch reference to the inputs that it states. This runs in the server."""

import inspect
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.core.axes import Axis
from fuzzops.core.inputs import Input, Inputs
from fuzzops.kernels import slots
from fuzzops.kernels.slots import Slot, float_parameters, is_module
from fuzzops.kernels.statement import USUAL_DTYPES, Statement, dtype_name, inputs_of

KERNEL, REFERENCE = "KERNEL", "reference"
"""What the two are called in the templates."""
RESERVED = (
    KERNEL,
    REFERENCE,
    "probe",
    "device",
    "dtype",
    "result",
    "storage",
    "upstream",
    "gradients",
    "np",
    "torch",
)
"""Calls and reproducers have variables of these names."""


@dataclass(frozen=True)
class Contract:
    inputs: Inputs
    frozen: tuple[str, ...]
    """The parameters of a module that take no gradient."""
    call: str
    reference_call: str
    digest: int
    """Of the reference's source, to tell whether two kernels have the same."""


def _input_name(path: str, taken: Collection[str]) -> str:
    name = path.replace(".", "_")
    name = name if name.isidentifier() else f"layer_{name}"
    while name in taken or name in RESERVED:
        name += "_"
    return name


def _paired(statement: Statement, kernels: dict[str, Any], references: dict[str, Any]) -> dict[str, str]:
    """For each of the kernel's parameters the reference's: that of its name, or the next of its shape."""
    pairs = {
        path: path
        for path, own in kernels.items()
        if getattr(references.get(path), "shape", None) == own.shape
    }
    for path, own in kernels.items():
        left = (
            other
            for other in references
            if other not in pairs.values() and references[other].shape == own.shape
        )
        if path not in pairs and (other := next(left, None)):
            pairs[path] = other
    for side, paths in (
        ("kernel", kernels.keys() - pairs.keys()),
        ("reference", references.keys() - pairs.values()),
    ):
        for path in sorted(paths):
            shape = tuple((kernels if side == "kernel" else references)[path].shape)
            raise statement.mistake(f"only the {side} has a parameter like {path}, of shape {shape}")
    return pairs


def _matched(
    statement: Statement,
    side: str,
    own: Sequence[Slot],
    tensors: list[str],
    args: list[str],
    spare: Collection[str],
) -> dict[Slot, str]:
    """By name, and the rest in order. The inputs in `spare` need no slot."""
    matched = {slot: slot.name for slot in own if slot.name in (*tensors, *args)}
    for slot in own:
        if (
            slot not in matched
            and (usual := slots.SYNONYMS.get(slot.name)) in args
            and usual not in matched.values()
        ):
            matched[slot] = str(usual)
    for name in (name for name in (*tensors, *args) if name not in matched.values()):
        defaults = (None, "None") if name in tensors else (None,)
        if free := [slot for slot in own if slot not in matched and slot.default in defaults]:
            matched[free[0]] = name
        elif name not in spare:
            raise statement.mistake(f"the {side} has no parameter for {name}", name)
    for slot in own:
        if slot not in matched and slot.default is None:
            raise statement.mistake(f"the {side} has a parameter {slot.name}. Name it in shapes or in args")
    return matched


def _with_parameters(inputs: Inputs, parameters: dict[str, Any], names: dict[str, str]) -> Inputs:
    """Those of a module that is all float32 take the case's dtype, as after `module.to(dtype)`."""
    own = {path: dtype_name(parameter.dtype) for path, parameter in parameters.items()}
    is_mixed = len(set(own.values())) > 1
    tensors = (
        Input(names[path], tuple(Axis(str(n)) for n in parameter.shape), (own[path],) if is_mixed else ())
        for path, parameter in parameters.items()
    )
    narrow = tuple(dtype for dtype in own.values() if dtype != "float32")[:1]
    stated = {tensor.name for tensor in inputs.tensors}
    added = (tensor for tensor in tensors if tensor.name not in stated)
    fallback = narrow or (("float32",) if is_mixed else USUAL_DTYPES)
    return replace(inputs, tensors=(*inputs.tensors, *added), dtypes=inputs.dtypes or fallback)


def _with_a_case_dtype(inputs: Inputs) -> Inputs:
    """If every tensor has dtypes of its own, those of the first that is data are the case's."""
    if any(not tensor.dtypes for tensor in inputs.tensors):
        return inputs
    first = min(inputs.tensors, key=lambda tensor: tensor.is_selector)
    return replace(inputs, dtypes=first.dtypes)


def _digest(reference: Any) -> int:
    text = repr(reference) if is_module(reference) else ""
    with suppress(OSError, TypeError):
        text += inspect.getsource(type(reference) if is_module(reference) else reference)
    return zlib.crc32((text or repr(reference)).encode(errors="replace"))


def contract_of(
    kernel: Any, statement: Statement, dtypes: tuple[str, ...], written: Collection[str]
) -> Contract:
    """`dtypes` are the decorator's, and `written` is what the kernel may write to. Raises `UsageError`."""
    sides = {"reference": statement.reference, "kernel": kernel}
    inputs = inputs_of(statement, map(slots.written_as, sides.values()))
    if not inputs.tensors:
        raise statement.mistake('state the shapes of its tensors, as in shapes={"x": "B S D"}')
    tensors, args = [tensor.name for tensor in inputs.tensors], [name for name, _ in inputs.args]
    for name in (name for name in (*tensors, *args) if name in RESERVED or not name.isidentifier()):
        raise statement.mistake(
            f"an input cannot be called {name!r}. With another name it is matched by position", name
        )

    references, kernels = map(float_parameters, sides.values())
    parameters = references or kernels
    # A parameter that `shapes` names is that input.
    names = {path: path if path in tensors else _input_name(path, [*tensors, *args]) for path in parameters}
    are_modules = all(map(is_module, sides.values()))
    paths = {"reference": {path: path for path in references}, "kernel": {path: path for path in kernels}}
    paths["kernel"] = _paired(statement, kernels, references) if are_modules else paths["kernel"]
    inputs = _with_a_case_dtype(
        _with_parameters(replace(inputs, dtypes=inputs.dtypes or dtypes), parameters, names)
    )

    own_slots = {side: slots.slots_of(function) for side, function in sides.items()}
    # A side that has other names for the tensors takes them in the order of the side that has these.
    orders = ([slot.name for slot in own or ()] for own in own_slots.values())
    tensors = sorted(
        tensors, key=next((order for order in orders if set(tensors) <= set(order)), tensors).index
    )
    calls, used, defaults = {}, set[str](), dict[str, set[str | None]]()
    for (side, function), callee in zip(sides.items(), (REFERENCE, KERNEL), strict=True):
        held = {own: names[path] for own, path in paths[side].items()}
        passed = [name for name in dict.fromkeys([*tensors, *names.values()]) if name not in held.values()]
        own = own_slots[side]
        if own is None:
            own = (*(Slot(name, False, None) for name in passed), *(Slot(name, True, None) for name in args))
        matched = _matched(
            statement, side, own, passed, args, [*args, *(written if side == "reference" else ())]
        )
        used.update(matched.values())
        for slot, name in matched.items():
            defaults.setdefault(name, set()).add(slot.default)
        given = slots.arguments(own, matched)
        if is_module(function):
            table = ", ".join(f"{path!r}: {name}" for path, name in held.items())
            calls[side] = f"module_call({', '.join([callee, f'{{{table}}}', *given])})"
        else:
            calls[side] = f"{callee}{slots.method_of(function)}({', '.join(given)})"
    for name in (name for name in args if name not in used):
        raise statement.mistake(f"neither the kernel nor its reference has a parameter {name}", name)

    optional = {name for name in tensors if defaults.get(name) == {"None"} and name not in names.values()}
    stated = (
        replace(t, is_optional=t.is_optional or t.name in optional - {tensors[0]}) for t in inputs.tensors
    )
    frozen = tuple(names[path] for path, parameter in parameters.items() if not parameter.requires_grad)
    inputs = replace(inputs, tensors=tuple(stated), is_moderate=True)
    return Contract(inputs, frozen, calls["kernel"], calls["reference"], _digest(sides["reference"]))
