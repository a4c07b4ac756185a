"""Turns a shrunk failure into a finding: its title, its severity, and what every target returned."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.compare import result_in
from fuzzops.checks.registry import check_of
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue, triggers
from fuzzops.core.conformance import named_lengths
from fuzzops.core.dtypes import STORED, Array
from fuzzops.core.finding import CONFIRMED, SEVERAL_CALLS, CallSequence, Counted, Finding, Identity
from fuzzops.core.literals import shortest
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import METADATA, UPSTREAM, variant_of
from fuzzops.corpus.program_script import program_in
from fuzzops.corpus.script import call_source
from fuzzops.execute import mode_blame
from fuzzops.execute.executor import Executor
from fuzzops.frames.telling import stack_of
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.laws import Drawn
from fuzzops.triage.picture import picture_of

# The values that fit on a line. Of a larger tensor only the first wrong one is shown.
_SHOWN = 8
# The end of a log holds its last error, and the entry stays readable.
_LOG_CHARACTERS = 2000


def _values(values: Array, dtype: str, wrong: Array | None = None) -> str:
    if not values.size:
        return f"an empty {dtype} tensor of shape {values.shape}"
    if dtype not in STORED:
        return f"a {dtype} tensor of shape {values.shape}"
    if values.size <= _SHOWN:
        return str(shortest(values if values.ndim <= 2 else values.ravel(), dtype))
    if wrong is None or wrong.shape != values.shape or not wrong.any():
        return f"a {dtype} tensor of shape {values.shape}"
    first = tuple(np.argwhere(wrong)[0].tolist())
    return f"{shortest(values[first], dtype)} at {list(first)}"


def _fault(fault: Fault) -> str:
    if fault.kind == "hang":
        return "no answer"
    if fault.kind == "death":
        words = symptoms.last_words(fault)
        return f"the process ends with {fault.text}" + (f": {words}" if words else "")
    return symptoms.headline(fault.text) + ("; every later call fails" if fault.kind == "poisoned" else "")


def _shown(values: Array, dtype: str, cause: Mismatch | Fault) -> str:
    if isinstance(cause, Fault):
        return _values(values, dtype)
    return (
        _values(values, dtype, cause.wrong)
        if cause.aspect not in ("shape", "dtype")
        else f"{dtype} of shape {values.shape}"
    )


def expected_and_actual(result: Result, expectation: Expectation) -> tuple[str, str]:
    cause = result.failure.cause
    if expectation.broken:
        actual = (
            _fault(cause) if isinstance(cause, Fault) else _values(cause.actual.values, cause.actual.dtype)
        )
        return f"an exception: {expectation.broken}", actual
    if isinstance(cause, Fault):
        if expectation.outputs is None:
            return "any result, or an exception", _fault(cause)
        first = next(iter(expectation.outputs), None)
        if cause.stage != "backward" and isinstance(first, Ball) and not isinstance(first, Drawn):
            return _values(first.value, first.dtype), _fault(cause)
        return "gradients" if cause.stage == "backward" else "a result", _fault(cause)
    if cause.words:
        return cause.words
    expected = _shown(cause.expected.value, cause.expected.dtype, cause)
    if cause.wrong is not None:
        if cause.expected.error is not None and (bound := float(cause.expected.error[cause.wrong].max())):
            expected += f" ± {bound:.1g}"
        if cause.wrong.size > _SHOWN:
            expected += f" ({cause.wrong.sum()} of {cause.wrong.size} elements differ)"
    return expected, _shown(cause.actual.values, cause.actual.dtype, cause)


def _answer(peer: Result, cause: Mismatch | Fault) -> str:
    if peer.verdict.status == "unsupported":
        return f"unsupported: {peer.verdict.reason}"
    if peer.base_result:
        return f"wrong too, as on {peer.base_result.target}"
    if peer.verdict.reason:
        return f"fails too, but {peer.verdict.reason}"
    if check_of(peer.case.probe) and not peer.verdict.failure:
        probed = peer.outcome.other or peer.outcome.changed is not None or peer.outcome.fault
        if not probed:
            # A mode's metadata is held to eager mode's, which the finding gives as what is expected.
            return "" if peer.case.probe.startswith(METADATA) else "has no such form"
        return "rejects it" if peer.outcome.fault else "passes"
    if check_of(peer.case.probe):
        return peer.failure.symptom
    tensor = result_in(peer.outcome, cause.slot if isinstance(cause, Mismatch) else 0)
    if peer.outcome.fault and (peer.verdict.failure or not tensor):
        return _fault(peer.outcome.fault)
    remark = {"passed": " (right)", "failed": " (wrong too)"}.get(peer.verdict.status, "")
    remark = "" if peer.peer_reference else remark
    return _shown(tensor.values, tensor.dtype, cause) + remark if tensor else "no gradient"


def severity(result: Result, trigger: frozenset[str]) -> str:
    if result.is_crash:
        return "crash"
    return "inexact" if result.is_inexact else "edge" if triggers.is_edge(trigger) else "wrong"


def title(result: Result, trigger: frozenset[str]) -> str:
    cause, symptom = result.failure.cause, result.failure.symptom
    if isinstance(cause, Fault):
        if cause.kind == "exception":
            symptom = f"raises {symptoms.headline(cause.text).partition(':')[0]}"
        else:
            symptom = str(symptoms.parse(symptom).without_message())
        if cause.stage == "backward":
            symptom += " in backward"
    elif isinstance(cause.slot, str) and cause.slot != UPSTREAM:
        parsed = symptoms.parse(symptom)
        if parsed.effect == "wrong" and parsed.form:
            symptom = str(replace(parsed, form=f"for {cause.slot} {parsed.form}"))
        else:
            symptom += f"{',' if cause.is_input else ' for'} {cause.slot}"
    probe = result.case.probe
    # The symptom of a mismatch names the probe already.
    named = {variant_of(probe)} if isinstance(cause, Mismatch) and check_of(probe) else set()
    needs = [feature for feature in triggers.notable(trigger) if feature not in named]
    return f"{result.case.op} {symptom}" + (f" ({', '.join(needs)})" if needs else "")


def unshrunk_member(result: Result, entry: Finding, why: str) -> Counted:
    """For a failure that has the fingerprint of `entry`."""
    assert result.signature
    op, target, check, symptom = result.signature
    name, dtype = (
        Identity(result.signature, frozenset()).id,
        catalogue.op_of(result.case).dtype_of(result.case.args),
    )
    return Counted(
        name, op, str(target), check, symptom, None, entry.severity, title(result, frozenset()), dtype, why
    )


def last_output(result: Result) -> str:
    cause = result.failure.cause
    return (cause.log or cause.text).strip()[-_LOG_CHARACTERS:] if isinstance(cause, Fault) else ""


def _circumstance(identity: Identity, sequence: CallSequence) -> str:
    if identity.evidence != CONFIRMED:
        return f", {identity.evidence}"
    if sequence.after:
        return ", which shows in a later call"
    if sequence.before:
        return ", after earlier calls" if sequence.before[1:] else ", after an earlier call"
    return ", in some calls" if SEVERAL_CALLS in identity.trigger else ""


def retitled(entry: Finding, identity: Identity) -> str:
    """The title of a provisional entry with another evidence. Its failure is not at hand, to word it anew."""
    old, new = (_circumstance(given, entry.sequence) for given in (entry.identity, identity))
    return entry.title.replace(old, new)


def outlined(result: Result, identity: Identity, executor: Executor, sequence: CallSequence) -> Finding:
    """With only what can be said without the reference."""
    case, live_target = result.case, executor.workers[result.target].live_target
    return Finding(
        id=identity.id,
        identity=identity,
        severity=severity(result, frozenset()),
        title=f"{case.op} {result.failure.symptom}{_circumstance(identity, sequence)}",
        case=case,
        target=result.target,
        version=live_target.version,
        hardware=live_target.hardware,
        expected="",
        actual="",
        route=result.outcome.route,
        family="" if case.is_graph else catalogue.op_of(case).family,
        found=datetime.now(UTC).date().isoformat(),
        sequence=sequence,
    )


def described(
    result: Result, identity: Identity, needs: frozenset[str], executor: Executor, sequence: CallSequence
) -> Finding:
    """`needs` are the features that its title and its severity go by. Nothing is run."""
    live_target = executor.workers[result.target].live_target
    expected, actual = expected_and_actual(result, executor.expectation(result))
    if result.peer_reference and result.peer_reference.peer != result.target:
        expected += f", as on {result.peer_reference.peer}"
    finding = replace(
        outlined(result, identity, executor, sequence),
        severity=severity(result, needs),
        title=title(result, needs) + _circumstance(identity, sequence),
        expected=expected,
        actual=actual,
        picture=picture_of(result.failure),
        stack=stack_of(result.failure.cause) if isinstance(result.failure.cause, Fault) else None,
    )
    if live_target.adapter.mode or result.case.is_graph:
        body = [line.strip() for line in program_in(finding, live_target.adapter).source.splitlines()[1:]]
        lone = re.fullmatch(r"return (?:\((.*),\)|tuple\((.*)\))|result = (.*)", body[0])
        return replace(finding, call=lone[lone.lastindex or 0] if lone else "; ".join(body))
    if not live_target.kernel:
        return finding
    inputs = live_target.limits.inputs
    lengths = named_lengths(inputs, result.case.args) if inputs and not inputs.rows else []
    sizes = ", ".join(f"{name}={length}" for name, length in lengths)
    return replace(finding, call=call_source(finding, live_target.adapter) + (sizes and f"  # {sizes}"))


def with_others(finding: Finding, result: Result, executor: Executor) -> Finding:
    """With what the other targets give, and the guilty pass. An error there costs only that remark."""
    case, target = result.case, result.target
    live_target = executor.workers[target].live_target
    others = [
        target_workers.live_target
        for peer, target_workers in executor.workers.items()
        if peer != target
        and all(call.op in target_workers.live_target.adapter.spellings for call in case.calls)
    ]
    # A compilation is slow, and says nothing new about a bug that is not in a mode of the same framework.
    others = [
        peer
        for peer in others
        if not peer.transforms or (live_target.transforms and peer.framework == live_target.framework)
    ]
    answers = {}
    for peer in others:
        with executor.isolating(case.calls[-1].op):
            answer = executor.examine(mode_blame.with_options_of(case, peer), peer.target)
            if text := _answer(answer, result.failure.cause):
                answers[str(peer.target)] = text
    culprit = mode_blame.culprit(result, lambda smaller: executor.examine(smaller, target))
    title = f"{finding.title}, after {culprit}" if culprit else finding.title
    return replace(finding, others=answers, culprit=culprit, title=title)
