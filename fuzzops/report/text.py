"""Findings as lines of plain text."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from fuzzops import catalogue
from fuzzops.adapters import registry
from fuzzops.case import Tensor, members
from fuzzops.corpus.compaction import pattern_of
from fuzzops.corpus.script import call_source
from fuzzops.finding import Finding
from fuzzops.literals import shortest
from fuzzops.probes import OUT, STRIDED_OUT, TRANSPOSED_OUT
from fuzzops.staging import Staging

DEFAULT_CORPUS = Path("corpus")
_MOST_VALUES = 12


def printable(text: str) -> str:
    """Text from frameworks and files cannot move a terminal's cursor or break an XML document."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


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
        patches = [f"{shortest(flat[index], tensor.dtype)} at {index}" for index in pattern.patched[:4]]
        words += [f"but {', '.join(patches)}{', ...' * (pattern.patched.size > 4)}"] * bool(patches)
    if tensor.strides is not None:
        words.append(f"strides {tensor.strides}" + (f" offset {tensor.offset}" if tensor.offset else ""))
    return " ".join(words + ["requires grad"] * tensor.requires_grad)


def _call(finding: Finding) -> str:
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


def _staging(staging: Staging) -> Iterator[tuple[str, str]]:
    if staging.stored:
        yield "weights", ", ".join(staging.stored)
    for each in staging.dynamic:
        axes = ", ".join(f"axis {axis} of {name}" for name, axis in each.axes)
        yield "dynamic", f"{axes}; built with length {each.first}"
    for option, value, tensor in staging.choices:
        shown = ", ".join(value) if isinstance(value, tuple) else str(value)
        yield option, shown + f" for {tensor}" * bool(tensor)


def replay_command(finding: Finding, corpus: Path, flags: Sequence[str] = ()) -> str:
    where = [] if corpus == DEFAULT_CORPUS else ["--corpus", str(corpus)]
    # An entry never chooses code to import, so the command names the file.
    targets = [str(finding.target)] * bool(finding.target.file)
    if catalogue.has(finding.case) and not catalogue.op_of(finding.case).reference:
        targets = [*finding.others, str(finding.target)]
    named = [word for target in targets for word in ("--target", target)]
    return shlex.join(["fuzzops", "replay", finding.id, *named, *flags, *where])


def details(finding: Finding, corpus: Path, flags: Sequence[str] = ()) -> Iterator[str]:
    """The call, its inputs, what was expected and returned, and the command that replays it."""
    route = {"kernel": "  (the fused kernel)", "composition": "  (a composition)"}.get(finding.route, "")
    lines = _call(finding).split("; ") if finding.case.is_graph else [_call(finding) + route]
    rows = [("" if place else "call", line) for place, line in enumerate(lines)]
    rows += [(name, _tensor(tensor)) for name, tensor in finding.case.tensors.items()]
    rows += _staging(finding.case.staging)
    if 0 < len(finding.case.upstream) <= _MOST_VALUES:
        rows.append(("upstream", f"{list(finding.case.upstream)}, repeated"))
    if finding.case.probe in (STRIDED_OUT, TRANSPOSED_OUT):
        rows.append(("out", finding.case.probe.removeprefix(OUT).strip()))
    rows += [("expected", finding.expected), ("actual", finding.actual), *finding.others.items()]
    rows += [("hardware", finding.hardware)] * (
        finding.target.device_kind == "cuda" and bool(finding.hardware)
    )
    rows += [("sanitizer", finding.sanitizer)] * bool(finding.sanitizer)
    rows += [("reason", finding.reason)] * bool(finding.reason)
    rows += [("note", "time ran out before this case was fully shrunk")] * (not finding.shrunk)
    rows.append(("replay", replay_command(finding, corpus, flags)))
    return aligned(rows)
