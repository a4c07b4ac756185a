"""`fuzzops targets` and `env`: what can be fuzzed here."""

from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import typer
from typer import Argument, Option

import fuzzops
from fuzzops.adapters import registry
from fuzzops.cli.flags import ImportOption
from fuzzops.config.options import backends_of, gathered
from fuzzops.core.errors import FuzzopsError, UsageError, unknown
from fuzzops.core.target import Target
from fuzzops.execute import build_environment, environments
from fuzzops.execute.devices import USUAL
from fuzzops.execute.server_pool import ServerPool
from fuzzops.report.console import Screen

env = typer.Typer(
    help="Manage the interpreters that targets run in.", no_args_is_help=True, rich_markup_mode=None
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"fuzzops {fuzzops.__version__}")
        raise typer.Exit


def options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A property-based fuzzer for deep-learning operators."""


def _rows(server_pool: ServerPool, target: Target) -> Iterator[tuple[str, str, str]]:
    try:
        live_targets = (
            server_pool.live_targets(target) if target.device == "cpu" else [server_pool.live_target(target)]
        )
        for live_target in live_targets:
            yield (
                str(live_target.target),
                live_target.version,
                f"ready: {live_target.hardware}" if live_target.is_on_gpu else "ready",
            )
    except FuzzopsError as error:
        yield str(target), "", f"unavailable: {error}"
        return
    if target.device == "cpu" and len(live_targets) == 1 and live_targets[0].adapter.gpus != "0":
        cuda = Target(target.framework, "cuda", env=target.env)
        try:
            server_pool.live_target(cuda)
        except FuzzopsError as error:
            yield str(cuda), "", f"unavailable: {error}"


def _registered(screen: Screen) -> Iterator[environments.Environment]:
    for name in environments.names():
        try:
            yield environments.load(name)
        except UsageError as error:
            screen.problem("warning", str(error))


def targets(imports: ImportOption = None) -> None:
    """Show what can run here, and the reason and remedy for what cannot."""
    screen = Screen()
    wanted = [Target(name) for name in registry.declared()]
    for environment in _registered(screen):
        names = [name for name in environment.frameworks if name in registry.declared()]
        # An environment is there for its frameworks, and its NumPy only comes with them.
        names = [name for name in names if not registry.adapter(name).fallback] or names
        others = [
            name
            for name in names
            if environments.interpreter(name, "") != environment.python or name != environment.name
        ]
        wanted += [Target(name, env=environment.name) for name in others]
    backends = backends_of(gathered({"import": imports}))
    wanted += [
        backend.target for backend in backends if backend.target and backend.target.device_kind not in USUAL
    ]
    with closing(ServerPool(backends=backends)) as server_pool:
        server_pool.launch(wanted)
        screen.table(
            ("target", "version", "status"), [row for target in wanted for row in _rows(server_pool, target)]
        )


@env.command()
def add(
    name: Annotated[str, Argument(metavar="NAME")],
    python: Annotated[str | None, Option(metavar="PATH", help="An existing interpreter to register.")] = None,
) -> None:
    """Register an interpreter, or build the environment of a framework that needs its own (oneflow)."""
    screen = Screen()
    buildable = {adapter.name: adapter for adapter in registry.adapters() if adapter.requirements}
    if python is not None:
        environment = environments.add(name, python)
    elif name in buildable:
        environment = build_environment.build(buildable[name], screen.line)
    else:
        remedy = f"Register an existing interpreter with: fuzzops env add {name} --python PATH"
        raise UsageError(f"{unknown('recipe', name, buildable)} {remedy}")
    names = ", ".join(f"{framework}@{name}" for framework in environment.frameworks)
    screen.line(f"Environment {name} is ready at {environment.python}. Targets: {names}")


@env.command("list")
def list_() -> None:
    """List the registered environments."""
    screen = Screen()
    rows = [
        (environment.name, ", ".join(environment.frameworks), environment.python)
        for environment in _registered(screen)
    ]
    screen.table(("name", "frameworks", "python"), rows)


@env.command()
def remove(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Forget an environment, and delete it if fuzzops built it."""
    environments.remove(name)
    Screen().line(f"Environment {name} is removed.")
