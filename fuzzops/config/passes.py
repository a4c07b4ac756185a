"""`--pass`: where a user's passes come from, and whether their targets can run them."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from fuzzops.adapters import registry
from fuzzops.adapters.mode import PASSES, pass_name
from fuzzops.config import backends
from fuzzops.core.case import Case
from fuzzops.core.compile_options import Choice, CompileOptions
from fuzzops.core.errors import UsageError
from fuzzops.core.limits import UNLIMITED
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.core.user_files import UserFile
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool

Pass = str | UserFile
"""The name of a pass that a framework has, or a function in a user's file."""


def parse(text: str, folder: Path) -> Pass:
    if not pass_name(text).partition("::")[0].endswith(".py"):
        return text
    file, _, function = text.partition("::")
    if not function.isidentifier():
        raise UsageError(f"{text!r} names no function. Write {file}::function.")
    return replace(backends.module(file, folder), function=function)


def sources(passes: Sequence[Pass]) -> list[UserFile]:
    found = list(
        dict.fromkeys(compiler_pass for compiler_pass in passes if isinstance(compiler_pass, UserFile))
    )
    functions = [compiler_pass.function for compiler_pass in found]
    if twice := next((name for name in functions if functions.count(name) > 1), None):
        raise UsageError(f"two files have a pass {twice}, and a finding stores only that name.")
    return found


def names(passes: Sequence[Pass]) -> list[str]:
    return [
        compiler_pass.function if isinstance(compiler_pass, UserFile) else compiler_pass
        for compiler_pass in passes
    ]


def _own_passes(target: Target) -> Sequence[str] | None:
    """Those that its mode draws unasked. None if it runs no named passes."""
    mode = None if target.file else registry.adapter(target.framework).modes.get(target.mode)
    options = mode.options if mode else ()
    return next(([*map(str, option.values)] for option in options if option.name == PASSES), None)


def _obstacle(passes: Sequence[str], executor: Executor, target: Target) -> str:
    """Why they cannot run even on a program that no pass has a reason to change."""
    case = Case.of("abs", {"x": Tensor("float32", np.ones(2, "float32"))})
    case = replace(case, compile_options=CompileOptions(choices=(Choice(PASSES, tuple(passes)),)))
    result = executor.examine(case, target, timeout_scale=3)
    if result.verdict.status == "unsupported" and result.outcome.fault:
        return result.verdict.reason
    fault = result.verdict.failure and result.failure.cause
    if isinstance(fault, Fault) and fault.kind == "exception":
        return f"it fails on a program of one op, with {fault.text.strip().splitlines()[0]}"
    return ""


def _check(passes: Sequence[str], own: Sequence[str], target: Target, servers: ServerPool) -> None:
    live_target = servers.live_target(target)
    # A backend's limits may leave out the op that is tried.
    live_target = replace(
        live_target, backend=replace(live_target.backend, ops=(), limits=UNLIMITED, deviations=())
    )
    with closing(Executor([live_target], ("forward",))) as executor:
        for text in passes if _obstacle(passes, executor, target) else ():
            if reason := _obstacle([text], executor, target):
                nearest = difflib.get_close_matches(pass_name(text), own, n=1, cutoff=0.7)
                hint = f" Did you mean {nearest[0]!r}?" if nearest and pass_name(text) not in own else ""
                raise UsageError(f"{target} cannot run the pass {text!r}: {reason.removesuffix('.')}.{hint}")


@contextmanager
def checked_servers(settings: Settings) -> Iterator[ServerPool | None]:
    """The run's servers, if it tests passes. Only a framework knows its passes, so each is asked first."""
    asked = {target: own for target in settings.targets if (own := _own_passes(target)) is not None}
    given = settings.choices.get(PASSES)
    for target, own in asked.items():
        if not (given or own):
            raise UsageError(f"{target} needs a pass to test. Name one with --pass FILE.py::function.")
    if not asked:
        yield None
        return
    with closing(ServerPool(backends=settings.backends)) as servers:
        servers.launch(settings.targets)
        for target, own in asked.items():
            _check(given or own, own, target, servers)
        yield servers
