"""Shows how each planted bug's witness ends on stock torch and with the bug, as a line of JSON.

python benchmarks/witnesses.py
"""

import json
import multiprocessing
import signal
from multiprocessing.connection import Connection

import torch

# Autograd would import this in each fork.
import torch.fx.experimental.symbolic_shapes

import kernels
from fuzzops.workers import confinement
from kernels.bugs import BUGS, Bug

PATIENCE = 1.5
"""The seconds after which a witness hangs. Any other takes milliseconds, and is given far longer."""


def _describe(value: object) -> object:
    if isinstance(value, torch.Tensor):
        return f"{value.dtype} {value.tolist()}"
    return [_describe(each) for each in value] if isinstance(value, tuple) else value


def _call(bug: Bug, planted: bool, parent: Connection) -> None:
    confinement.die_quickly()
    confinement.die_with_parent()
    if planted:
        kernels.install(bug.name)
    parent.send("ready")
    try:
        parent.send({"returns": _describe(bug.witness())})
    except Exception as error:
        parent.send({"raises": f"{type(error).__name__}: {error}"})


def ending(bug: Bug, planted: bool) -> dict[str, object]:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_call, args=(bug, planted, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        patience = PATIENCE if planted and bug.kind == "hangs" else 100 * PATIENCE
        return ours.recv() if ours.poll(patience) else {"hangs": patience}
    except EOFError:
        process.join()
        return {"dies": signal.Signals(-process.exitcode).name}
    finally:
        process.kill()
        process.join()


def main() -> None:
    for bug in BUGS.values():
        endings = {"stock": ending(bug, planted=False), "planted": ending(bug, planted=True)}
        print(json.dumps({"bug": bug.name, "kind": bug.kind, "op": bug.op, **endings}), flush=True)


if __name__ == "__main__":
    main()
