"""What a shrunk case cannot do without, by kind. Shrinking has tried to take each of these away."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.edit import data_tensors
from fuzzops.core.features import LAZY_VIEWS, feature, value_classes
from fuzzops.core.triggers import removable

NAN, INFINITY, NEAR_ZERO = "NaN", "an infinity", "values near zero"
PARTICULAR = "particular values"
"""As two that nearly cancel, whatever their magnitude."""
HIGH_RANK, MANY_ELEMENTS = "rank 5+", "8+ elements"
A_VIEW, HALF_PRECISION = "a view", "half precision"
# The square of exp overflows in float16 at 5.6, which in any other dtype is an ordinary value.
_LARGE_IN_FLOAT16 = 3
# The views, each with those that it accounts for. A view with an offset is often strided by chance.
_VIEWS = ("a storage offset", "an expanded view", "a strided view")
_DTYPE_KINDS = ("integers", HALF_PRECISION, "complex numbers", "float64")


@dataclass(frozen=True)
class Needs:
    structure: frozenset[str]
    """What a call of any op may have: a view, an empty tensor, `out=`, a broken constraint."""
    choices: frozenset[str]
    """The arguments that choose a branch: flags, modes, signs, and the kinds of index."""
    amounts: frozenset[str]
    """The numbers and optional tensors that are not at their defaults. Shrinking may keep one by chance."""
    dtypes: frozenset[str]
    sizes: frozenset[str]
    signs: frozenset[str]
    """The axes and indices that are negative."""

    @property
    def firm(self) -> frozenset[str]:
        """No two cases of one bug differ in these by chance."""
        return self.structure | self.choices

    @property
    def has_view(self) -> bool:
        return bool(self.structure & {*_VIEWS, feature(probes.STRIDED_OUT).group})

    @property
    def coarse_structure(self) -> frozenset[str]:
        """With one kind of view."""
        return frozenset(A_VIEW if name in _VIEWS else name for name in self.structure)


def _structure(case: Case, trigger: frozenset[str]) -> set[str]:
    features = map(feature, trigger - {probes.OUT})
    found = {given.group for given in features if given.group and given.kind not in ("values", "layout")}
    found |= set([view for view in _VIEWS if view in trigger][:1]) | (trigger & {"broadcasting"})
    written = probes.written_input(case) if case.probe in probes.INPUT_OUTS else None
    if written and (view := case.tensors[written].lazy):
        # It is the same need as that of a lazy view which is no input.
        (lazy_out,) = (probe for probe, own in probes.LAZY_OUTS.items() if own == view)
        return found - {feature(LAZY_VIEWS[view]).group, feature(case.probe).group} | {
            feature(lazy_out).group
        }
    if case.probe not in ("", probes.PURITY, probes.DETERMINISM):
        found.add(feature(case.probe).group or probes.variant_of(case.probe))
    return found


def needs_of(case: Case, trigger: frozenset[str]) -> Needs:
    op, structure = catalogue.op_of(case), _structure(case, trigger)
    named = defaultdict[str, set[str]](set)
    of_no_argument = {case.guard, case.probe, probes.variant_of(case.probe), "broadcasting"}
    for name in removable(trigger) - of_no_argument:
        given = feature(name)
        if given.kind == "dtype":
            named["dtypes"] |= {name.rpartition(": ")[2]} & {*_DTYPE_KINDS}
        elif name in op.parameters:
            if op.parameters[name].role not in ("axis", "dtype"):
                named["choices" if isinstance(case.args[name], bool) else "amounts"].add(name)
        elif given.is_a_count:
            named["amounts"].add("several tensors" if name[0].isdigit() else "a number in place of a tensor")
        elif given.kind == "other" and not given.group:
            is_axis = given.implies in op.parameters and op.parameters[given.implies].role == "axis"
            is_soft = given.is_a_sign and (is_axis or given.implies not in op.parameters)
            # A mask is turned into a tensor of indices.
            named["signs" if is_soft else "choices"].add(name.replace("a mask in", "a tensor in"))
    sizes = trigger & {HIGH_RANK, MANY_ELEMENTS}
    choices, amounts, kinds, signs = (
        frozenset(named[kind]) for kind in ("choices", "amounts", "dtypes", "signs")
    )
    return Needs(frozenset(structure), choices, amounts, kinds, sizes, signs)


def _special(values: Array, dtype: str) -> set[str]:
    classes, real = value_classes(values, dtype), dtypes.wide(values).real
    large = classes["large values"] | ((np.abs(real) > _LARGE_IN_FLOAT16) & (dtype == "float16"))
    where = {
        NAN: classes.get("NaN", False),
        INFINITY: classes.get("infinity", False),
        "large positive values": large & (real >= 0),
        "large negative values": large & (real < 0),
        NEAR_ZERO: classes["zero"] | classes.get("small values", False),
    }
    return {name for name, found in where.items() if np.any(found)}


def _kinds(held: Iterable[tuple[Array, str]]) -> frozenset[str]:
    with np.errstate(all="ignore"):
        return frozenset(name for values, dtype in held for name in _special(values, dtype))


def special_scalars(case: Case) -> frozenset[str]:
    """As `special_values`, of the numbers that are data and are not at their defaults."""
    parameters = catalogue.op_of(case).parameters
    return _kinds(
        (np.array(float(value)), "float32")
        for name, value in case.args.items()
        if parameters[name].role == "scalar"
        and type(value) in (int, float)
        and value != parameters[name].default
    )


def special_values(case: Case) -> frozenset[str]:
    """The kinds of value that the case has, coarsely: where a formula overflows depends on the dtype."""
    tensors = (tensor for tensor in data_tensors(case).values() if tensor.dtype != "bool")
    return _kinds((tensor.values, tensor.dtype) for tensor in tensors) | special_scalars(case)
