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
from fuzzops.core.case import Case, Tensor
from fuzzops.core.compile_options import Choice, Staging
from fuzzops.core.errors import UsageError
from fuzzops.core.limits import UNLIMITED
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.core.user_files import Source
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Examiner
from fuzzops.execute.server_pool import Fleet

Pass = str | Source
"""The name of a pass that a framework has, or a function in a user's file."""


def parse(text: str, folder: Path) -> Pass:
    if not pass_name(text).partition("::")[0].endswith(".py"):
        return text
    file, _, function = text.partition("::")
    if not function.isidentifier():
        raise UsageError(f"{text!r} names no function. Write {file}::function.")
    return replace(backends.module(file, folder), function=function)


def sources(passes: Sequence[Pass]) -> list[Source]:
    found = list(dict.fromkeys(each for each in passes if isinstance(each, Source)))
    functions = [each.function for each in found]
    if twice := next((name for name in functions if functions.count(name) > 1), None):
        raise UsageError(f"two files have a pass {twice}, and a finding stores only that name.")
    return found


def names(passes: Sequence[Pass]) -> list[str]:
    return [each.function if isinstance(each, Source) else each for each in passes]


def _own_passes(target: Target) -> Sequence[str] | None:
    """Those that its mode draws unasked. None if it runs no named passes."""
    mode = None if target.file else registry.adapter(target.framework).modes.get(target.mode)
    options = mode.options if mode else ()
    return next(([*map(str, each.values)] for each in options if each.name == PASSES), None)


def _obstacle(passes: Sequence[str], examiner: Examiner, target: Target) -> str:
    """Why they cannot run even on a program that no pass has a reason to change."""
    case = Case.of("abs", {"x": Tensor("float32", np.ones(2, "float32"))})
    case = replace(case, staging=Staging(choices=(Choice(PASSES, tuple(passes)),)))
    result = examiner.examine(case, target, patience=3)
    if result.verdict.status == "unsupported" and result.outcome.fault:
        return result.verdict.reason
    fault = result.verdict.failure and result.failure.cause
    if isinstance(fault, Fault) and fault.kind == "exception":
        return f"it fails on a program of one op, with {fault.text.strip().splitlines()[0]}"
    return ""


def _check(passes: Sequence[str], own: Sequence[str], target: Target, servers: Fleet) -> None:
    station = servers.station(target)
    # A backend's limits may leave out the op that is tried.
    station = replace(station, backend=replace(station.backend, ops=(), limits=UNLIMITED, deviations=()))
    with closing(Examiner([station], ("forward",))) as examiner:
        for text in passes if _obstacle(passes, examiner, target) else ():
            if reason := _obstacle([text], examiner, target):
                nearest = difflib.get_close_matches(pass_name(text), own, n=1, cutoff=0.7)
                hint = f" Did you mean {nearest[0]!r}?" if nearest and pass_name(text) not in own else ""
                raise UsageError(f"{target} cannot run the pass {text!r}: {reason.removesuffix('.')}.{hint}")


@contextmanager
def checked_servers(settings: Settings) -> Iterator[Fleet | None]:
    """The run's servers, if it tests passes. Only a framework knows its passes, so each is asked first."""
    asked = {each: own for each in settings.targets if (own := _own_passes(each)) is not None}
    given = settings.choices.get(PASSES)
    for target, own in asked.items():
        if not (given or own):
            raise UsageError(f"{target} needs a pass to test. Name one with --pass FILE.py::function.")
    if not asked:
        yield None
        return
    with closing(Fleet(backends=settings.backends)) as servers:
        servers.launch(settings.targets)
        for target, own in asked.items():
            _check(given or own, own, target, servers)
        yield servers
