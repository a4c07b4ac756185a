"""Imports fuzzops once, and runs `python -m fuzzops` in a fork of itself for each line of its input.

The imports are most of the time of most commands. A line has the command's arguments, folder, variables,
further entries for `sys.path` and files for its output. The answer is its exit status.
"""

import gc
import json
import os
import pkgutil
import runpy
import signal
import sys
from importlib import import_module

LONGEST_SECONDS = 600


def preload():
    """Only imports, so that each command still looks for its plugins. `app` notes when it is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for module in pkgutil.iter_modules(import_module("fuzzops.cli").__path__):
        if module.name != "app":
            import_module(f"fuzzops.cli.{module.name}")
    import_module("fuzzops.strategies.ops")
    # Some versions of Typer import more when they first parse an option.
    (app := import_module("typer").Typer()).command()(lambda count=0: None)
    app(["--count", "1"], standalone_mode=False)


def request_in_a_fork():
    """Returns only in the fork, which then ends as any interpreter does."""
    for line in sys.stdin:
        if not (pid := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    sys.exit()


def run(args, folder, variables, path, outputs):
    signal.alarm(LONGEST_SECONDS)
    for descriptor, name in enumerate([os.devnull, *outputs]):
        with open(name, "w" if descriptor else "r") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.path[:0] = [os.getcwd(), *path]
    sys.argv[1:] = args
    runpy.run_module("fuzzops", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    gc.disable()
    preload()
    gc.freeze()
    gc.enable()
    run(**request_in_a_fork())
