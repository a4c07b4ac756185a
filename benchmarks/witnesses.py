"""Shows that the replaced kernels take effect, as a line of JSON for each.

python benchmarks/witnesses.py

For a bug it gives how its witness ends on stock torch and with the bug. For a correct kernel it gives how far
each method's result is from the stock one, relative to the largest element.
"""

import json
import multiprocessing
import signal
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import torch

# Autograd would import this in each fork.
import torch.fx.experimental.symbolic_shapes

import kernels
from fuzzops.worker import rlimits
from kernels.correct import IMPLEMENTATIONS, METHODS

# A witness takes milliseconds. Only one that is meant to hang is given so little time.
_HANG_SECONDS, _LONGEST_SECONDS = 1, 120


def _call(names: str, function: Callable[[], object], parent: Connection) -> None:
    rlimits.die_quickly()
    rlimits.die_with_parent()
    kernels.install(names)
    parent.send("ready")
    try:
        parent.send({"returns": function()})
    except Exception as error:
        parent.send({"raises": f"{type(error).__name__}: {error}"})


def ending(names: str, function: Callable[[], object], seconds: float = _LONGEST_SECONDS) -> dict[str, Any]:
    """How `function` ends in a process of its own with these kernels."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_call, args=(names, function, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        return ours.recv() if ours.poll(seconds) else {"hangs": seconds}
    except EOFError:
        process.join()
        return {"dies": signal.Signals(-process.exitcode).name}
    finally:
        process.kill()
        process.join()


def _described(witness: Callable[[], object]) -> list[str]:
    value = witness()
    parts = value if isinstance(value, tuple) else (value,)
    return [f"{part.dtype} {part.tolist()}" if torch.is_tensor(part) else str(part) for part in parts]


def _results() -> list[np.ndarray]:
    x = torch.from_numpy(np.random.default_rng(0).standard_normal((40, 40), np.float32))
    return [implementation.witness(x).numpy() for implementation in IMPLEMENTATIONS]


def main() -> None:
    torch.set_num_threads(1)
    for bug in kernels.ALL_BUGS.values():
        witness = partial(_described, bug.witness)
        planted = ending(bug.name, witness, _HANG_SECONDS if bug.kind == "hangs" else _LONGEST_SECONDS)
        endings = {"stock": ending("", witness), "planted": planted}
        print(json.dumps({"bug": bug.name, "kind": bug.kind, "op": bug.op, **endings}))
    results = {method: ending(method, _results)["returns"] for method in METHODS}
    for number, stock in enumerate(ending("", _results)["returns"]):
        distances = {
            method: float(np.abs(own[number] - stock).max() / np.abs(stock).max())
            for method, own in results.items()
        }
        print(json.dumps({"correct": IMPLEMENTATIONS[number].operator, "distances": distances}))


if __name__ == "__main__":
    main()
