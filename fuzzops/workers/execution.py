"""The inside of a worker: takes batches of cases, or one script, and answers for each."""

import os
import runpy
import socket

import numpy as np

from fuzzops.case import Case
from fuzzops.outcome import Fault
from fuzzops.workers import confinement
from fuzzops.workers.channel import Channel
from fuzzops.workers.framework import Framework
from fuzzops.workers.trial import Trial


def _run_case(framework: Framework, case: Case, careful: bool, channel: Channel) -> None:
    trial = Trial(framework, case, careful, channel.send)
    try:
        last = trial.run()
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        fault = Fault("exception" if framework.is_healthy() else "poisoned", trial.stage, text)
        last = "ends", {"fault": fault}
    # A damaged heap often shows only when the case's tensors are freed, and is this case's fault.
    del trial
    channel.send(last)


def _run_script(path: str, channel: Channel) -> None:
    try:
        runpy.run_path(path, run_name="__main__")
    except SystemExit as request:
        channel.send(("exit", request.code or 0))
    except Exception as error:
        channel.send(("exception", f"{type(error).__name__}: {error}"))
    else:
        channel.send(("exit", 0))


def serve(framework: Framework, channel: Channel) -> None:
    confinement.die_quickly()
    kind, subject = channel.receive()
    if kind == "script":
        channel.send("ready")
        confinement.cap_memory()
        _run_script(subject, channel)
        return
    framework.use(subject)
    confinement.cap_memory()
    np.seterr(all="ignore")
    channel.send("ready")
    while True:
        cases, careful = channel.receive()
        os.ftruncate(2, 0)
        for case in cases:
            _run_case(framework, case, careful, channel)


def main(location: str, descriptor: int) -> None:
    serve(Framework(location), Channel(socket.socket(fileno=descriptor)))
