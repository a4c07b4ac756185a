"""Findings as lines of plain text."""

import math
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fuzzops.adapters import registry
from fuzzops.checks import symptoms
from fuzzops.checks.registry import BY_NAME
from fuzzops.core import batching, catalogue
from fuzzops.core.case import Case, members
from fuzzops.core.changing_number import number_of
from fuzzops.core.compile_options import CompileOptions
from fuzzops.core.directions import directions
from fuzzops.core.finding import CONFIRMED, UNBOUNDED, UNCONFIRMED, UNEXAMINED, Finding, Rate
from fuzzops.core.literals import shortest
from fuzzops.core.probes import (
    FORWARD_AD,
    INVALID,
    OUT,
    PURITY,
    SECOND_DERIVATIVE,
    VMAP,
)
from fuzzops.core.stack import Stack
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import shipped
from fuzzops.corpus.compaction import pattern_of
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.script import call_source
from fuzzops.corpus.store import DEFAULT_CORPUS

_MOST_VALUES, _MOST_PATCHES, _MOST_CALLS_SHOWN = 12, 4, 4
_MOST_FRAMES_SHOWN = 3
_NOTES = {
    CONFIRMED: "time ran out before this case was fully shrunk",
    UNCONFIRMED: "it failed in a run, but no script was found that shows it again",
    UNEXAMINED: "the run ended before this failure was examined. The next run examines it first",
}
_PLACES = {"finding": "in new findings", "known": "in known ones"}


def printable(text: str) -> str:
    """Text from frameworks and files cannot move a terminal's cursor or break an XML document."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def how_often(rate: Rate) -> str:
    return f"failed in {rate.failed:,} of {counted(rate.runs, 'call')}"


def ledger(counts: Mapping[str, int]) -> str:
    parts = (f"{count:,} {_PLACES.get(place, place)}" for place, count in counts.items() if count)
    return f"Failed cases: {', '.join(parts)}."


def aligned(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Indented lines of a label and a value, with the values lined up."""
    width = max((len(label) for label, _ in rows), default=0)
    return (f"  {label:<{width}}  {value}" for label, value in rows)


def _tensor(tensor: Tensor) -> str:
    words = [f"{tensor.dtype}{list(tensor.shape)}"]
    if 0 < tensor.size <= _MOST_VALUES:
        words.append(
            str(shortest(tensor.values if tensor.ndim <= 2 else tensor.values.ravel(), tensor.dtype))
        )
    elif (pattern := pattern_of(flat := tensor.values.flatten(), tensor.dtype)) and pattern.step is None:
        words.append(f"all {shortest(pattern.start[0], tensor.dtype)}")
        patches = [
            f"{shortest(flat[index], tensor.dtype)} at {index}" for index in pattern.patched[:_MOST_PATCHES]
        ]
        if pattern.patched.size > _MOST_PATCHES:
            patches.append("...")
        if patches:
            words.append(f"but {', '.join(patches)}")
    if tensor.strides is not None:
        words.append(f"strides {tensor.strides}" + (f" offset {tensor.offset}" if tensor.offset else ""))
    if tensor.lazy:
        words.append(f"as a {tensor.lazy} view")
    if tensor.requires_grad:
        words.append("requires grad")
    return " ".join(words)


def call(finding: Finding) -> str:
    if finding.call:
        return finding.call
    framework = finding.target.framework
    if catalogue.has(finding.case) and framework in registry.declared():
        adapter = registry.adapter(framework)
        if finding.op in adapter.spellings and not adapter.gap(finding.case):
            return call_source(finding, adapter)
    given = members(finding.case.args)
    args = (name if isinstance(value, Tensor) else f"{name}={value!r}" for name, value in given.items())
    return f"{finding.op}({', '.join(args)})"


def _compile_options(compile_options: CompileOptions) -> Iterator[tuple[str, str]]:
    if compile_options.stored:
        yield "weights", ", ".join(compile_options.stored)
    for dimension in compile_options.dynamic:
        axes = ", ".join(f"axis {axis} of {name}" for name, axis in dimension.axes)
        yield "dynamic", f"{axes}; built with length {dimension.first}"
    for option, value, tensor in compile_options.choices:
        shown = ", ".join(value) if isinstance(value, tuple) else str(value)
        yield option, f"{shown} for {tensor}" if tensor else shown


def _other_call(case: Case) -> str:
    if case.is_graph:
        return f"a graph of {case.op}"
    args = members(case.args).items()
    shown = (f"{name}={_tensor(value) if isinstance(value, Tensor) else repr(value)}" for name, value in args)
    return f"{case.op}({', '.join(shown)})"


def _other_calls(label: str, cases: Sequence[Case]) -> Iterator[tuple[str, str]]:
    yield from ((label, _other_call(case)) for case in cases[:_MOST_CALLS_SHOWN])
    if more := len(cases[_MOST_CALLS_SHOWN:]):
        yield label, f"and {more:,} more"


def _stack(stack: Stack) -> Iterator[tuple[str, str]]:
    """The telling frame and its callers, or else the innermost frames."""
    if stack.frame:
        yield "frame", stack.frame
    name = stack.frame.partition(" ")[0].rpartition("::")[2]
    start = next((place for place, line in enumerate(stack.native) if f"{name} (" in line), 0) if name else 0
    for label, lines in (("native", stack.native[start:]), ("python", stack.python)):
        others = [line for line in lines if line != stack.frame][:_MOST_FRAMES_SHOWN]
        yield from (("" if place else label, line) for place, line in enumerate(others))


def corpus_flag(corpus: Path) -> str:
    """To be put at the end of a command."""
    return "" if corpus == DEFAULT_CORPUS else f" --corpus {shlex.quote(str(corpus))}"


def replay_command(finding: Finding, corpus: Path, flags: Sequence[str] = ()) -> str:
    # An entry never chooses code to import, so the command names the file.
    targets = [str(finding.target)] if finding.target.file else []
    if catalogue.has(finding.case) and not catalogue.op_of(finding.case).reference:
        targets = [*finding.others, str(finding.target)]
    named = [word for target in targets for word in ("--target", target)]
    return shlex.join(["fuzzops", "replay", finding.id, *named, *flags]) + corpus_flag(corpus)


def details(
    finding: Finding, corpus: Path, flags: Sequence[str] = (), more: Sequence[tuple[str, str]] = ()
) -> Iterator[str]:
    return aligned([*facts(finding), *more, ("replay", replay_command(finding, corpus, flags))])


def facts(finding: Finding, with_known_bug: bool = True) -> list[tuple[str, str]]:
    """The call, its inputs, and what was expected and returned."""
    route = {"kernel": "  (the fused kernel)", "composition": "  (a composition)"}.get(finding.route, "")
    lines = call(finding).split("; ") if finding.case.is_graph else [call(finding) + route]
    rows = list(_other_calls("earlier", finding.sequence.before))
    rows += [("" if place else "call", line) for place, line in enumerate(lines)]
    rows += [(name, _tensor(tensor)) for name, tensor in finding.case.tensors.items()]
    rows += _compile_options(finding.case.compile_options)
    if number := number_of(finding.case):
        way = "read with item()" if number.is_item else "an input"
        rows.append(("number", f"{way}; in successive calls {', '.join(map(str, number.values))}"))
    if 0 < len(finding.case.upstream) <= _MOST_VALUES:
        rows.append(("upstream", f"{list(finding.case.upstream)}, repeated"))
    if finding.case.seeds_later_results:
        rows.append(("into", f"the results at {list(finding.case.seeded)}"))
    if finding.case.probe.startswith(f"{OUT} "):
        rows.append(("out", finding.case.probe.removeprefix(OUT).strip()))
    if finding.check in (FORWARD_AD, SECOND_DERIVATIVE):
        rows += [("along", f"{name}: {_tensor(tensor)}") for name, tensor in directions(finding.case).items()]
    if finding.check == VMAP:
        axes = batching.axes_of(finding.case).items()
        rows.append(("batched", ", ".join(f"{name} along axis {axis}" for name, axis in axes)))
    rows += _other_calls("later", finding.sequence.after)
    rows += [("expected", finding.expected), ("actual", finding.actual), *finding.others.items()]
    if finding.stack:
        rows += _stack(finding.stack)
    if finding.rate:
        rows.append(("rate", how_often(finding.rate)))
    if finding.log and (last := finding.log.rpartition("\n")[2]) not in finding.actual:
        rows.append(("last said", last))
    if finding.target.device_kind == "cuda" and finding.hardware:
        rows.append(("hardware", finding.hardware))
    if finding.sanitizer:
        rows.append(("sanitizer", finding.sanitizer))
    verdict = (("reason", finding.reason), ("cause", finding.cause), ("issue", finding.issue))
    rows += [row for row in verdict if row[1]]
    if not finding.shrunk:
        rows.append(("note", _NOTES[finding.evidence]))
    if known := with_known_bug and not finding.cause and shipped.same_bug(Heading.of(finding)):
        listed = f"in fuzzops' list of known bugs, as {known.id}. {known.cause} {known.issue}"
        rows.append(("known", listed.strip()))
    return rows


def why_not_rounding(finding: Finding) -> str:
    symptom, picture = symptoms.parse(finding.identity.signature.symptom), finding.picture
    # A hang or a death with no signal to its name is known only by its severity.
    is_fault = symptom.effect in ("raises", "dies") or (symptom.effect, finding.severity) == (
        "other",
        "crash",
    )
    if is_fault and finding.check != INVALID:
        return "The call does not return, so no tolerance is involved."
    if explanation := BY_NAME[finding.check].explanation:
        return explanation
    if symptom.effect == "writes" or (symptom.effect, finding.check) == ("other", PURITY):
        return "Memory is changed that the call must leave alone."
    if symptom.aspect != "values":
        return "It is the form of the result that differs, and not its values."
    if symptom.effect == "different":
        return "It is further from the other target's than a customary tolerance and rounded inputs explain."
    bound = (
        "The bound is worked out for each element from these inputs and a float64 reference. "
        "It allows for the rounding of every step, and for sums in any order."
    )
    if not picture:
        return bound
    count = f"{picture.wrong:,} of {counted(math.prod(picture.shape), 'element')} of {picture.of}"
    if picture.worst >= UNBOUNDED:
        why = "the value is exact, a NaN or an infinity is out of place, or it is 1e9 times the bound"
        return f"The error in {count} is beyond any rounding: {why}."
    return f"The error in {count} is past its bound, by a factor of up to {picture.worst:,g}. {bound}"
