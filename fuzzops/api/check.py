"""`fuzzops.check`: a run on one kernel, as an assertion."""

import os
import site
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from fuzzops.api.packing import packed
from fuzzops.config import options
from fuzzops.core import aliases
from fuzzops.core.errors import UsageError, described
from fuzzops.core.target import Target
from fuzzops.core.user_files import UserFile, same_file
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Event, Notice
from fuzzops.engine.stats import Summary
from fuzzops.execute.devices import Absent
from fuzzops.execute.server_handle import IN_WORKER
from fuzzops.execute.server_pool import ServerPool
from fuzzops.kernels import decorator
from fuzzops.kernels.decorator import declaration_of
from fuzzops.kernels.formats.origin import identifier
from fuzzops.kernels.inspection import names_of_kernels
from fuzzops.report import scopes, text

_FROM_CONFIG = ("corpus", "import", "fail-on")


def _located(kernel: object) -> Target:
    """A worker imports the kernel for itself, so it must be found by a file and a name."""
    declaration = declaration_of(kernel)
    if not declaration:
        raise UsageError(
            f'{kernel!r} is no kernel. Give it a reference=, or mark it with @fuzzops.kernel(like="OP").'
        )
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        is_home = isinstance(file, str) and same_file(file, declaration.file)
        if is_home and (name := names_of_kernels(module).get(declaration)):
            return Target(device="", file=os.path.relpath(declaration.file), kernel=name)
    raise UsageError(
        f"{getattr(kernel, '__name__', kernel)} must be declared at the top level of a .py file. "
        "It runs in another process, which imports that file."
    )


@contextmanager
def _given(kernel: Callable[..., Any], keywords: Mapping[str, Any]) -> Iterator[tuple[Target, str]]:
    """The target for a kernel that no file has by its name, and the file that hands it to the workers."""
    declaration = decorator.kernel(**keywords).declaration
    statement, file = declaration.statement, declaration.statement.place[0]
    name = identifier(getattr(kernel, "__name__", type(kernel).__name__).strip("<>"))
    if not (file.endswith(".py") and os.path.isfile(file)):
        raise UsageError("fuzzops.check with a kernel's keywords must be called from a .py file.")
    is_script = same_file(getattr(sys.modules["__main__"], "__file__", None), file)
    main = UserFile.of_file(file) if is_script and UserFile.of_file(file).has_importable_name else None
    parts = (kernel, statement.reference), replace(declaration, statement=replace(statement, reference=None))
    try:
        texts = [packed(part, main) for part in parts]
    except Exception as error:
        raise UsageError(
            f"{name} cannot be sent to another process ({described(error)}). "
            "Declare it with @fuzzops.kernel at the top level of a file."
        ) from None
    with tempfile.NamedTemporaryFile("w", prefix="fuzzops-") as handed:
        print(name, *texts, file=handed, flush=True)
        yield Target(device="", file=os.path.relpath(file), kernel=name), handed.name


def _own_path() -> list[str]:
    """The folders that pytest or the program have added. A new interpreter finds the others itself."""
    usual = (sys.prefix, sys.base_prefix, site.getusersitepackages())
    return [folder for folder in sys.path if isinstance(folder, str) and not folder.startswith(usual)]


def _problems(summary: Summary, fail_on: str) -> list[str]:
    """A stored finding that still fails is a failure too, unless it has been accepted."""
    blocks = []
    for reported in summary.ranked():
        finding = reported.finding
        if finding.state != "accepted" and finding.is_at_least(fail_on):
            lines = text.details(reported.shown, summary.corpus)
            blocks.append(
                "\n".join([f"{finding.title}  [{reported.status} {finding.severity} {finding.id}]", *lines])
            )
    blocks += [error.traceback for error in summary.errors.values()]
    if summary.failure:
        blocks.append(summary.failure)
    return blocks


def _warn(event: Event) -> None:
    if isinstance(event, Notice):
        print(text.printable(f"warning: {event.text}"), file=sys.stderr)


def check(
    kernel: Callable[..., Any],
    budget: str | None = None,
    *,
    device: str | None = None,
    corpus: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    max_cases: int | None = None,
    **keywords: Any,
) -> None:
    """Replay a kernel's stored findings and fuzz it, in other processes.

    Raises AssertionError with each shrunk call that fails, and skips the test if the kernel's device
    is absent. The budget is "10s" unless `max_cases` is given, and starts once the kernel is imported.
    With `fuzzops.kernel`'s `keywords`, such as `reference` and `shapes`, it takes any function or module.
    """
    __tracebackhide__ = True
    if os.environ.get(IN_WORKER):
        if keywords:
            # A worker imports the script for the classes and functions that it defines.
            return
        raise UsageError(
            'fuzzops.check ran on import. Put it in a test, or under `if __name__ == "__main__"`.'
        )
    if not isinstance(budget or "", str):
        raise UsageError(f'the budget needs its unit, as in "10s", and is not {budget!r}.')
    given = {
        "budget": budget or (None if max_cases else "10s"),
        "corpus": corpus and Path(corpus),
        "seed": seed,
        "max-cases": max_cases,
    }
    chosen = {key: value for key, value in options.gathered(given).items() if key in _FROM_CONFIG}
    chosen |= {key: value for key, value in given.items() if value is not None}
    with ExitStack() as stack:
        located, handed = (
            stack.enter_context(_given(kernel, keywords)) if keywords else (_located(kernel), "")
        )
        target = Target.parse(f"{located}{f':{aliases.device(device)}' if device else ''}")
        asked = options.run_options(chosen | {"target": [str(located)], "jobs": 1})
        settings = replace(asked.settings, targets=(target,))
        pool = ServerPool(backends=settings.backends, path=_own_path(), packed=handed)
        servers = stack.enter_context(closing(pool))
        try:
            servers.named(target)
        except Absent as error:
            skip = pytest.skip.Exception if "PYTEST_CURRENT_TEST" in os.environ else unittest.SkipTest
            raise skip(str(error)) from None
        summary = Run(settings, _warn, time.monotonic()).execute(servers)
    ending = f"{text.counted(summary.tally.count(), 'case')}, seed {summary.seed}"
    print("\n".join([*scopes.lines(summary), ending]))
    if problems := _problems(summary, asked.fail_on):
        raise AssertionError(text.printable("\n\n".join([*problems, ending])))
