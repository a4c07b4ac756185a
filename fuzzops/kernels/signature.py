"""Matches a kernel's parameters and keywords to its op, or says how they differ."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from fuzzops.adapters import op_names, template
from fuzzops.adapters.adapter import Adapter
from fuzzops.core import aliases, catalogue, dtypes, probes
from fuzzops.core.errors import UsageError, unknown
from fuzzops.core.limits import Limits
from fuzzops.core.op import REQUIRED, Op
from fuzzops.core.user_files import UserFile
from fuzzops.kernels.binding import Binding
from fuzzops.kernels.contract import KERNEL, REFERENCE
from fuzzops.kernels.formats.origin import Origin
from fuzzops.kernels.inspection import Kernel
from fuzzops.kernels.slots import SYNONYMS, Slot, arguments

_FORMS = {"out": (probes.OUT, "out"), "inplace": (probes.IN_PLACE, "True")}
"""A parameter that gives a kernel a variant, with the variant's name and what is passed for it."""
_SCRIPT_NAMES = "np os sys types importlib runpy pathlib here result gradients upstream storage out device"
_SCRIPT_NAMES += " actual expected bound right first_result attempt size junk error"
_SCRIPT_NAMES += " fuzzops results_of leaves_of module_call compiled opchecked given"


def _mismatch(kernel: Kernel, op: Op, cause: str) -> UsageError:
    return UsageError(f"{cause}\n  the kernel:  {kernel.heading}\n  the op:      {op.heading}")


def _fixed(kernel: Kernel, op: Op) -> dict[str, Any]:
    limits = kernel.declaration.limits
    fixed = {name if name in op.parameters else SYNONYMS.get(name, name): v for name, v in limits.fixed}
    for name, value in fixed.items():
        if name not in op.parameters:
            raise _mismatch(kernel, op, f"fixed names an {unknown('parameter', name, op.parameters)}")
        if not op.parameters[name].accepts(value):
            raise _mismatch(kernel, op, f"{op.name} does not take {value!r} for {name}.")
    if limits.last_axis and not op.row_shape:
        axes = [parameter for parameter in op.parameters.values() if parameter.role == "axis"]
        if len(axes) != 1:
            raise _mismatch(kernel, op, f"last_axis needs one axis argument, and {op.name} has {len(axes)}.")
        fixed[axes[0].name] = -1 if axes[0].accepts(-1) else (-1,)
    return fixed


def _matched(kernel: Kernel, op: Op, implied: set[str]) -> dict[Slot, str]:
    """For each of the kernel's parameters that is passed, the op's. `implied` ones may be missing."""
    names = list(op.parameters)
    slots = kernel.slots
    if slots is None:
        slots = tuple(
            Slot(n, False, None) for n, parameter in op.parameters.items() if parameter.default is REQUIRED
        )
    own = {slot.name for slot in slots}
    matched = {}
    for slot in slots:
        if slot.name in names:
            matched[slot] = slot.name
        elif (usual := SYNONYMS.get(slot.name)) in names and usual not in own:
            matched[slot] = str(usual)
    # A tensor may have any name, if it stands in its place.
    places = [name for name in names if name in matched.values() or name not in implied]
    for slot, name in zip(slots, places, strict=False):
        is_free = slot not in matched and slot.name not in _FORMS and slot.default in (None, "None")
        if is_free and name not in matched.values() and op.parameters[name].takes_tensors:
            matched[slot] = name
    for slot in slots:
        if slot not in matched and slot.default is None and slot.name != "inplace":
            raise _mismatch(
                kernel, op, f"{op.name} has no parameter {slot.name}. Rename it, or give it a default."
            )
    for name, parameter in op.parameters.items():
        if parameter.default is REQUIRED and name not in {*matched.values(), *implied}:
            along = parameter.role == "axis" or name == op.row_shape
            remedy = "last_axis=True" if along else f'fixed={{"{name}": VALUE}}'
            state = "" if parameter.takes_tensors else f", or state {remedy}"
            raise _mismatch(kernel, op, f"the kernel lacks the parameter {name}. Add it{state}.")
    return {slot: matched[slot] for slot in slots if slot in matched}


def _call(callee: str, own: tuple[Slot, ...], given: dict[Slot, str]) -> str:
    return f"{callee}({', '.join(arguments(own, given, list(_FORMS)))})"


def _alias(name: str, parameters: Collection[str], framework: Adapter) -> str:
    taken = {*parameters, REFERENCE, *_SCRIPT_NAMES.split(), *re.findall(r"\w+", framework.imports)}
    # A kernel may well be called `sum` or `abs`, which templates and reproducers call too.
    taken |= {"abs", "sum", "max", "min", "all", "any", "len", "range", "slice", "print"}
    while name in taken:
        name += "_"
    return name


def _with_roles(kernel: Kernel, limits: Limits, names: Mapping[str, str]) -> Limits:
    """With `writes`, `clobbers` and `no_grad` under the names that the op has for the kernel's tensors."""

    def renamed(keyword: str, *more: str) -> tuple[str, ...]:
        known = {**{name: name for name in (*names.values(), *more)}, **names}
        for name in (name for name in getattr(limits, keyword) if name not in known):
            raise kernel.declaration.statement.mistake(
                f"{keyword} names an {unknown('tensor', name, known)}", name
            )
        return tuple(known[name] for name in getattr(limits, keyword))

    return replace(
        limits,
        writes=renamed("writes"),
        clobbers=renamed("clobbers", probes.UPSTREAM),
        no_grad=renamed("no_grad"),
    )


def _with_inputs(kernel: Kernel, op: Op, limits: Limits, matched: Mapping[Slot, str]) -> Limits:
    """With the inputs that a kernel states beside `like`."""
    if not kernel.inputs:
        return limits
    names, mistake = {slot.name: name for slot, name in matched.items()}, kernel.declaration.statement.mistake
    inputs = replace(kernel.inputs.renamed(names), dtypes=kernel.inputs.dtypes or limits.dtypes)
    tensors = {tensor.name: tensor for tensor in inputs.tensors}
    for name in (name for name in (*tensors, *dict(inputs.args)) if name not in names.values()):
        raise mistake(f"it states an {unknown('parameter', name, names)}", name)
    for name, choices in inputs.args:
        for value in (value for value in choices if not op.parameters[name].accepts(value)):
            raise mistake(f"{op.name} does not take {value!r} for {name}", name)
    for slot, name in matched.items() if tensors and op.in_balls else ():
        parameter = op.parameters[name]
        if parameter.takes_tensors and slot.default is None and name not in (*tensors, *dict(inputs.args)):
            raise mistake(f"shapes lacks the tensor {slot.name}")
        if name in tensors and parameter.role == "selector" and not tensors[name].is_selector:
            raise mistake(f'say what {slot.name} holds, as in values={{"{slot.name}": fuzzops.indices("V")}}')
    return replace(limits, inputs=inputs, dtypes=inputs.dtypes)


def _check_declaration(kernel: Kernel, framework: Adapter, known_dtypes: Collection[str]) -> None:
    if kernel.mistake:
        raise UsageError(kernel.mistake)
    for dtype in kernel.declaration.limits.dtypes:
        aliases.known_dtype(dtype, known_dtypes)
    if kernel.declaration.backward and not framework.backward:
        raise UsageError(f"backward=True cannot be checked, since {framework.name} has no gradients.")
    if kernel.is_class and not kernel.method:
        raise UsageError("it is a class, but no autograd function. Decorate a function, or an instance.")


def bind_to_reference(
    kernel: Kernel, source: UserFile, framework: Adapter, op: str, origin: Origin | None
) -> Binding:
    """For a kernel with a reference of its own, whose op is to be called `op`. Raises `UsageError`."""
    _check_declaration(kernel, framework, dtypes.STORED)
    declaration, contract = kernel.declaration, kernel.contract
    assert contract
    if declaration.limits.fixed or declaration.limits.last_axis:
        raise declaration.statement.mistake("fixed and last_axis go with like. With a reference, use args")
    inputs = contract.inputs
    tensors = [tensor.name for tensor in inputs.tensors]
    limits = _with_roles(kernel, declaration.limits, dict(zip(tensors, tensors, strict=True)))
    alias = _alias(kernel.name, [*tensors, *dict(inputs.args)], framework)
    return Binding(
        source=source,
        name=kernel.name,
        alias=alias,
        op=op,
        call=template.substituted(contract.call, KERNEL, alias),
        variants=(),
        limits=replace(limits, inputs=inputs, no_grad=(*limits.no_grad, *contract.frozen)),
        required=(),
        backward=declaration.backward,
        strict=declaration.strict,
        reference_call=contract.reference_call,
        origin=origin,
        calls_library_ops=kernel.calls_library_ops,
    )


def bind(kernel: Kernel, source: UserFile, framework: Adapter) -> Binding:
    """Raises `UsageError` if the kernel does not fit its op."""
    _check_declaration(kernel, framework, dtypes.ALL)
    declaration = kernel.declaration
    like = op_names.resolve(declaration.op, framework.name)
    # A glob is no name, even if it matches only one op.
    if like not in catalogue.ops() or re.search(r"[*?\[]", declaration.op):
        raise unknown("op", declaration.op, catalogue.ops())
    op, limits = catalogue.ops()[like], declaration.limits
    if limits.dtypes and not set(limits.dtypes) & set(op.dtypes):
        raise UsageError(f"{op.name} takes {', '.join(op.dtypes)}, and none of those is among its dtypes.")
    fixed = _fixed(kernel, op)
    implied = {*fixed, *([op.row_shape] if limits.last_axis else [])}
    matched = _matched(kernel, op, implied)
    absent = op.parameters.keys() - {*matched.values(), *implied}
    fixed |= {name: parameter.default for name, parameter in op.parameters.items() if name in absent}

    tensors = {slot.name: name for slot, name in matched.items() if op.parameters[name].takes_tensors}
    limits = _with_inputs(kernel, op, _with_roles(kernel, limits, tensors), matched)
    has_shapes = bool(limits.inputs and limits.inputs.tensors)

    named_dtype = f"({framework.named_dtype}) if dtype else None"
    given = {slot: named_dtype if name == "dtype" else name for slot, name in matched.items()}
    slots, alias = kernel.slots or tuple(matched), _alias(kernel.name, op.parameters, framework)
    forms = [slot for slot in slots if slot.name in _FORMS and slot not in matched]
    given |= {slot: "False" for slot in forms if slot.name == "inplace"}
    callee = alias + kernel.method
    variants = [(_FORMS[s.name][0], _call(callee, slots, given | {s: _FORMS[s.name][1]})) for s in forms]
    nullable = [
        n
        for n, parameter in op.parameters.items()
        if parameter.accepts(None) and (op.in_balls or parameter.default is None)
    ]
    required = [name for slot, name in matched.items() if slot.default != "None" and name in nullable]
    return Binding(
        source=source,
        name=kernel.name,
        alias=alias,
        op=op.name,
        call=_call(callee, slots, given),
        variants=tuple(variants),
        limits=replace(
            limits,
            fixed=tuple(fixed.items()),
            sentinel=op.sentinel not in absent,
            seldom_none=tuple(
                name
                for name in required
                if op.parameters[name].takes_tensors and not (declaration.strict or has_shapes)
            ),
        ),
        required=tuple(required),
        calls_library_ops=kernel.calls_library_ops,
        backward=declaration.backward,
        strict=declaration.strict,
    )
