"""The process of a job: takes its config from the node, and listens to it while the job runs."""

import gc
import os
import socket
import sys
import threading
from contextlib import suppress

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError
from fuzzops.engine.events import Aborted, Retired
from fuzzops.engine.job import Job
from fuzzops.execute.watchdog import Watchdog
from fuzzops.execute.worker_handle import NotStarted
from fuzzops.worker.channel import Channel

_OBJECTS_OF_A_BATCH = 10_000
"""The garbage collector waits for so many new objects, so that most of a batch is freed before it looks."""


def _listen(driver: Channel, job: Job) -> None:
    """Takes findings, targets, None once all are up, and an early deadline. The job ends with the driver."""
    with suppress(EOFError, OSError):
        while True:
            message = driver.receive()
            if isinstance(message, float):
                job.deadline = min(job.deadline, message)
            else:
                job.messages.put(message)
    os._exit(1)


def main() -> None:
    driver = Channel(socket.socket(fileno=int(sys.argv[1])))
    with suppress(EOFError):
        try:
            # The catalogue loads while the driver may still be waiting for a file of kernels.
            catalogue.ops()
            for source in driver.receive():
                catalogue.load(source)
            job = Job(driver.receive(), driver)
            # Hypothesis makes much garbage, and every full collection would walk all the loaded modules.
            gc.freeze()
            gc.set_threshold(_OBJECTS_OF_A_BATCH)
            gc.enable()
            threading.Thread(target=_listen, args=(driver, job), daemon=True).start()
            Watchdog(job.warn).start()
            job.run()
        except NotStarted as error:
            driver.send(Retired(str(error)))
        except FuzzopsError as error:
            driver.send(Aborted(str(error)))
    os._exit(0)
