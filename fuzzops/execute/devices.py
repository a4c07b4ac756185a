"""Whether a framework can use a device. fuzzops has no list of them: a worker tries."""

import re
from collections.abc import Callable

from fuzzops.adapters import registry
from fuzzops.core.errors import Unavailable, UsageError
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import NotStarted, Worker

USUAL = ("cpu", "cuda")


class Absent(Unavailable):
    """The framework knows the device, but cannot use it here."""


class Unknown(Unavailable):
    exit_status = UsageError.exit_status


def obstacle(live_target: LiveTarget, interrupted: Callable[[], bool]) -> Unavailable | None:
    target, adapter = live_target.target, registry.adapter(live_target.framework)
    framework, gpus = f"{live_target.framework} {live_target.version}", len(live_target.gpus)
    if target.device == "cpu":
        return None
    if target.device_kind == "cuda":
        if int(target.device.partition(":")[2] or 0) < gpus:
            return None
        return Absent(
            f"{target} cannot run: {framework} reports {gpus} CUDA devices. "
            "It needs a CUDA build of the framework, a driver and a visible GPU."
        )
    if not adapter.has_devices:
        return Unknown(f"unknown device {target.device!r}: {live_target.framework} runs only on the CPU.")
    worker = Worker(live_target, interrupted, fork=False)
    try:
        worker.start()
    except NotStarted as error:
        remedy = "If a module adds the device, name it with --import."
        if re.search(adapter.no_device, error.cause):
            return Unknown(f"unknown device {target.device!r} in {framework}. A GPU is 'cuda'. {remedy}")
        return Absent(f"{target} cannot run: {' '.join(error.cause.split()).removesuffix('.')}. {remedy}")
    finally:
        worker.stop()
    return None
