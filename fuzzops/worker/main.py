"""The inside of a worker: takes batches of cases, or one script, and answers for each."""

import faulthandler
import itertools
import os
import pkgutil
import re
import signal
import socket
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fuzzops.adapters.program import Program
from fuzzops.core.callees import Tracing
from fuzzops.core.case import Case
from fuzzops.core.errors import described
from fuzzops.core.outcome import EXIT_CALL, Fault, Outcome, Stage
from fuzzops.core.probes import is_invalid
from fuzzops.core.stack import MOST_FRAMES, PythonFrame, RawStack
from fuzzops.worker import crash_dump, reference, rlimits, timer
from fuzzops.worker.channel import Channel
from fuzzops.worker.framework import Framework, with_source
from fuzzops.worker.loaded_frameworks import LoadedFrameworks
from fuzzops.worker.progress import Progress
from fuzzops.worker.run_case import CaseRun
from fuzzops.worker.run_compiled import CompiledRun
from fuzzops.worker.tracer import Tracer
from fuzzops.worker.transfer import BatchedTransfer, Transfer

_REPORT_SECONDS = 0.1
"""A batch sends its outcomes at least this often, so that a long one does not look like a hang."""


def _is_ours(error: Exception) -> bool:
    """A slip of programming, on whose way there is no template, no runner and no kernel."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return isinstance(error, (LookupError, NameError, AssertionError)) and all(
        name.startswith("fuzzops.")
        and not name.startswith("fuzzops.runners")
        and name != Framework.__module__
        for name in modules
    )


def _python_frames(error: Exception) -> tuple[PythonFrame, ...]:
    frames = list(traceback.walk_tb(error.__traceback__))[-MOST_FRAMES:]
    return tuple(
        PythonFrame(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in reversed(frames)
    )


def _last_message(
    transfer: Transfer,
    case: Case,
    program: Program | None,
    verify: bool,
    send: Callable[[Any], None],
    tracer: Tracer | None = None,
) -> tuple[str, Any]:
    framework, given = transfer.framework, (transfer, case, verify, send)
    case_run = CompiledRun(*given, program) if program else CaseRun(*given)
    if tracer:
        case_run.trace(tracer)
    try:
        return case_run.run()
    except SystemExit as request:
        return "ends", {"fault": Fault("death", case_run.stage, EXIT_CALL, described(request))}
    except Exception as error:
        text, call = described(error), case_run.blamed(error)
        raw_stack = RawStack(framework.adapter.name, _python_frames(error))
        if _is_ours(error):
            return "ends", {
                "fault": Fault("exception", case_run.stage, text, traceback.format_exc(), is_ours=True)
            }
    if case.upstream and framework.may_lack_backward and re.search(framework.adapter.no_backward, text):
        send(("begins", ("forward", {})))
        forward = program and replace(program, seeded=(), key=f"{program.key}f")
        return _last_message(transfer, case.forward_only(), forward, verify, send, tracer)
    if framework.adapter.has_margins(case):
        # Amid canaries a storage cannot grow, and a kernel may object to being watched.
        send(("begins", ("forward", {})))
        kind, fields = _last_message(transfer, replace(case, guard=""), program, verify, send, tracer)
        # A poisoned device takes no inputs any more.
        if "fault" not in fields or fields["fault"].stage != "inputs" or case_run.stage == "inputs":
            return kind, fields
    return "ends", {"fault": Fault("exception", case_run.stage, text, call=call, raw_stack=raw_stack)}


def _stepwise(
    framework: Framework, case: Case, program: Program | None, verify: bool, traces: Tracing, channel: Channel
) -> None:
    """Every stage is told as it begins, so that a lost worker is pinned on it."""
    # A damaged heap often shows only when the case's tensors are freed, and is this case's fault.
    # So the last message waits until they are.
    began = time.monotonic()
    tracer = Tracer(framework, traces) if traces else None
    kind, fields = _last_message(Transfer(framework), case, program, verify, channel.send, tracer)
    if tracer:
        fields["callees"] = tracer.callees()
    fault = fields.get("fault")
    # A device may tell of an error only after the results are read, and then the next case is not to blame.
    if (fault or framework.device != "cpu") and (device_error := framework.device_error()):
        stage: Stage = "backward" if "gradients" in fields else "probe" if "other" in fields else "forward"
        # A library may word the first error in its own way, and only the second names the cause.
        poisoned = fault and replace(fault, kind="poisoned", text=f"{fault.text}\n{device_error}")
        fields = {"fault": poisoned or Fault("poisoned", stage, device_error)}
    channel.send((kind, fields | {"seconds": time.monotonic() - began}))


def _gathered(transfer: Transfer, case: Case, place: int, progress: Progress) -> Outcome:
    gathered: dict[str, Any] = {}

    def gather(message: tuple[str, Any]) -> None:
        kind, fields = message
        if kind == "begins":
            stage, fields = fields
            progress.note(place, stage)
        gathered.update(fields)

    progress.note(place, "forward")
    gather(_last_message(transfer, case, None, False, gather))
    return Outcome(**gathered)


def _transfer(framework: Framework, cases: Sequence[Case]) -> Transfer:
    if framework.device != "cpu" and framework.adapter.joined:
        # Alone, the inputs that cannot be moved are pinned on their case.
        with suppress(Exception):
            return BatchedTransfer(framework, cases)
    return Transfer(framework)


def _end_if_poisoned(framework: Framework, channel: Channel) -> None:
    if device_error := framework.device_error():
        channel.send(Fault("poisoned", "forward", device_error))
        os._exit(1)


def _quickly(framework: Framework, cases: Sequence[Case], channel: Channel, progress: Progress) -> None:
    """Outcomes are told many at a time. Whatever goes wrong ends the worker, and is then run stepwise."""
    transfer = _transfer(framework, cases)
    # An invalid call may damage the results that are still on the device.
    valid = next((place for place, case in enumerate(cases) if is_invalid(case.probe)), 0)
    outcomes, due = [], time.monotonic() + _REPORT_SECONDS
    for place, case in enumerate(cases):
        outcomes.append(_gathered(transfer, case, place, progress))
        if place + 1 in (valid, len(cases)) or time.monotonic() > due:
            try:
                transfer.deliver()
            except Exception:
                _end_if_poisoned(framework, channel)
                # A result cannot be joined to the others, as when it is on another device.
                places = range(place + 1 - len(outcomes), place + 1)
                outcomes = [_gathered(Transfer(framework), cases[own], own, progress) for own in places]
            if framework.device != "cpu" or any(outcome.fault for outcome in outcomes):
                _end_if_poisoned(framework, channel)
            if place + 1 == len(cases):
                # Once these are answered, a death is seen by the next batch.
                progress.note(0, "forward")
            channel.send(outcomes)
            outcomes, due = [], time.monotonic() + _REPORT_SECONDS


def _run_script(text: str, path: str) -> tuple[str, Any]:
    try:
        exec(with_source(text, path), {"__name__": "__main__", "__file__": path})
    except SystemExit as request:
        return "exit", request.code or 0
    except Exception as error:
        return "exception", described(error)
    return "exit", 0


def serve(frameworks: LoadedFrameworks, channel: Channel) -> None:
    rlimits.die_quickly()
    # The client asks for the stack of a silent worker, to tell a compiler from a hang.
    faulthandler.register(signal.SIGUSR1, file=2, all_threads=False)
    channel.send(os.getpid())
    kind, *subject = channel.receive()
    if kind == "service":
        channel.send(None)
        pkgutil.resolve_name(subject[0])(channel)
        return
    if kind == "script":
        channel.send(None)
        rlimits.cap_memory()
        text, path, is_huge = subject
        with rlimits.roomy() if is_huge else nullcontext():
            channel.send(_run_script(text, path))
        return
    name, binding, device, mode, share, folder = subject
    framework = frameworks.framework(name, binding)
    try:
        crash_dump.install(Path(folder, f"{os.getpid()}.crash"))
        framework.enter(mode)
        framework.use(device, share)
        progress = Progress(Path(folder, f"{os.getpid()}.progress"))
    except Exception as error:
        channel.send(described(error))
        return
    rlimits.cap_memory()
    np.seterr(all="ignore")
    channel.send(None)
    if kind == "timer":
        timer.serve(framework, channel)
    if kind == "reference":
        reference.serve(framework, binding, channel)
    while True:
        cases, programs, verify, traces, quick = channel.receive()
        os.ftruncate(2, 0)
        if quick:
            _quickly(framework, cases[:quick], channel, progress)
        for case, program in itertools.zip_longest(cases[quick:], programs):
            _stepwise(framework, case, program, verify, traces, channel)


def main(settings: dict[str, Any], descriptor: int) -> None:
    serve(LoadedFrameworks(settings), Channel(socket.socket(fileno=descriptor)))
