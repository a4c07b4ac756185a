"""The inside of a worker: takes batches of cases, or one script, and answers for each."""

import faulthandler
import itertools
import os
import pkgutil
import re
import signal
import socket
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.adapters.program import Program
from fuzzops.case import Case
from fuzzops.outcome import Fault
from fuzzops.workers import confinement
from fuzzops.workers.channel import Channel
from fuzzops.workers.framework import Framework
from fuzzops.workers.staged import StagedTrial, with_source
from fuzzops.workers.stock import Stock
from fuzzops.workers.trial import Trial


def _text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _last_message(
    framework: Framework, case: Case, program: Program | None, careful: bool, channel: Channel
) -> tuple[str, Any]:
    given = framework, case, careful, channel.send
    trial = StagedTrial(*given, program) if program else Trial(*given)
    try:
        return trial.run()
    except Exception as error:
        text, call = _text(error), trial.blamed(error)
    if case.upstream and framework.may_lack_backward and re.search(framework.adapter.no_backward, text):
        channel.send(("begins", ("forward", {})))
        forward = program and replace(program, seeded=(), key=f"{program.key}f")
        return _last_message(framework, case.forward_only(), forward, careful, channel)
    fault = Fault("exception" if framework.is_healthy() else "poisoned", trial.stage, text, call=call)
    return "ends", {"fault": fault}


def _run_script(text: str, path: str) -> tuple[str, Any]:
    try:
        exec(with_source(text, path), {"__name__": "__main__", "__file__": path})
    except SystemExit as request:
        return "exit", request.code or 0
    except Exception as error:
        return "exception", _text(error)
    return "exit", 0


def serve(stock: Stock, channel: Channel) -> None:
    confinement.die_quickly()
    # The client asks for the stack of a silent worker, to tell a compiler from a hang.
    faulthandler.register(signal.SIGUSR1, file=2, all_threads=False)
    kind, *subject = channel.receive()
    if kind == "service":
        channel.send(None)
        pkgutil.resolve_name(subject[0])(channel)
        return
    if kind == "script":
        channel.send(None)
        confinement.cap_memory()
        channel.send(_run_script(*subject))
        return
    name, binding, device, mode = subject
    framework = stock.framework(name, binding)
    try:
        framework.enter(mode)
        framework.use(device)
    except Exception as error:
        channel.send(_text(error))
        return
    confinement.cap_memory()
    np.seterr(all="ignore")
    channel.send(None)
    while True:
        cases, programs, careful = channel.receive()
        os.ftruncate(2, 0)
        for case, program in itertools.zip_longest(cases, programs):
            # A damaged heap often shows only when the case's tensors are freed, and is this case's fault.
            # So the last message waits until they are.
            channel.send(_last_message(framework, case, program, careful, channel))


def main(settings: dict[str, Any], descriptor: int) -> None:
    serve(Stock(settings), Channel(socket.socket(fileno=descriptor)))
