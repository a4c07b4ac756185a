"""What a target is tested on, and what is left out by its own statement or for lack of a way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fuzzops.adapters.mode import PASSES, pass_name
from fuzzops.core import catalogue, probes
from fuzzops.core.backend import Deviation
from fuzzops.execute.live_target import LiveTarget
from fuzzops.kernels import narrowing


@dataclass(frozen=True)
class Scope:
    ops: tuple[str, ...]
    """Those of the run that the target is meant to have."""
    lacks: tuple[str, ...]
    """Those of them that it has no call for."""
    left_out: tuple[str, ...] = ()
    accuracy: tuple[str, ...] = ()
    deviations: tuple[Deviation, ...] = ()
    is_kernel: bool = False
    is_stated: bool = False
    """Whether a user has said what it supports."""
    passes: tuple[str, ...] = ()
    """Those that it is to test."""
    has_backward: bool = True
    """False for a kernel that is declared to have none."""
    listed: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The sizes that a kernel lists, by axis."""
    stand_ins: tuple[str, ...] = ()
    """What runs in place of the real thing."""
    sources: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Of the exemptions that may cover one of `ops`, by their form and reason."""

    @property
    def has_any(self) -> bool:
        return len(self.lacks) < len(self.ops)


def _sources(live_target: LiveTarget, ops: Sequence[str]) -> dict[tuple[str, str], str]:
    """A graph may have any op."""
    target, found = live_target.target, dict[tuple[str, str], dict[str, None]]()
    for exemption in live_target.adapter.all_exemptions:
        scope = exemption.scope
        if scope.covers_target(target.device, target.mode) and (
            live_target.transforms or any(map(scope.ops.admits, ops))
        ):
            found.setdefault((exemption.form, exemption.reason), {})[exemption.source] = None
    return {key: "; ".join(filter(None, sources)) for key, sources in found.items()}


def scope_of(live_target: LiveTarget, ops: Sequence[str], choices: Mapping[str, Sequence[Any]]) -> Scope:
    backend, limits, kernel = live_target.backend, live_target.limits, live_target.kernel
    meant = {kernel.op} if kernel else set(catalogue.matching(backend.ops))
    own = tuple(op for op in ops if op in meant)
    reasons = [gap.reason for op in own for gap in narrowing.gaps(catalogue.ops()[op], limits)]
    has_backward = not (kernel and kernel.backward is False)
    if not has_backward:
        reasons.append("backward")
    if limits.inputs and limits.inputs.is_moderate:
        reasons.append("NaN, infinities but for masked logits, and magnitudes beyond 2^±20")
    if kernel and not (kernel.variants or kernel.reference_call):
        reasons.append(f"{probes.IN_PLACE} and {probes.OUT} forms")
    if not kernel and len(own) < len(ops):
        reasons.append(f"{len(ops) - len(own)} of {len(ops)} ops")
    stated = bool(kernel or reasons or backend.deviations or limits.accuracy)
    lacks = tuple(op for op in own if op not in live_target.adapter.spellings)
    options = live_target.adapter.mode.options if live_target.adapter.mode else ()
    drawn = (
        text for option in options if option.name == PASSES for text in choices.get(PASSES, option.values)
    )
    passes = tuple(dict.fromkeys(pass_name(str(text)) for text in drawn))
    return Scope(
        own,
        lacks,
        tuple(dict.fromkeys(reasons)),
        limits.accuracy,
        backend.deviations,
        bool(kernel),
        stated,
        passes,
        has_backward,
        tuple(
            (name, tuple(sizes)) for name, sizes in (limits.inputs.listed if limits.inputs else {}).items()
        ),
        ("in Triton's interpreter, and not on a GPU",) if limits.is_interpreted else (),
        _sources(live_target, own),
    )
