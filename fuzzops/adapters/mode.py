"""A mode: how a framework turns a Python function of tensors into something that it runs.

A case reaches a mode as `program`, a function with real source, made of the adapter's spellings. It takes
the case's tensors and returns a tuple of results. A mode's templates may use these variables:

- `program`, `device`, and each of the mode's options by its name;
- `imported`, the modules that the user named;
- `offered`, the functions that the user named as passes, by their names;
- `inputs`, a list of the framework's tensors, of which those at the positions `wanted` require a gradient;
- `seeded`, the positions of the results that a gradient flows into. Both are empty for forward alone;
- `stored`, the positions of the inputs that are weights. They have the same values in every call;
- `packed`, whether the program is many cases side by side;
- `dynamic`, for each input a dict from its dynamic axes to the number of their dimension;
- `has_number`, whether the program takes a number after its tensors. Then it has no weights or dynamic axes,
  and in `backward` that number is the last of the `inputs`;
- `whole`, whether it must be one graph. If not, it has a graph break or reads its number from a tensor.

What `build` gives is called as `compiled(*inputs)`, many times, and returns a sequence of tensors.
With dynamic axes, it is first called on the tensors that it was built with.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fuzzops.adapters.call_scope import CallScope
from fuzzops.adapters.exemptions import Exemption
from fuzzops.adapters.mode_script import ModeScript
from fuzzops.core.case import Case

PASSES = "passes"
"""The option that names the passes to test."""
WITHOUT = "without"
"""The option that names passes to leave out."""
BREAKS = "breaks"
"""The option that says after how many calls each `graph_break` comes. With 0 the program is one graph."""


def pass_name(text: str) -> str:
    """Without its attributes."""
    return text.partition("(")[0]


@dataclass(frozen=True)
class Option:
    """A switch of a mode. It is drawn for each compilation, and is part of the case."""

    name: str
    values: Sequence[bool | int | str]
    """The plainest first. One that is listed twice is drawn twice as often."""
    per_tensor: bool = False
    """Whether each input has its own, so that the variable is a list."""
    several: bool = False
    """Whether it is a tuple of any names, by default empty. `values` are those that are drawn."""
    usual: int = 2
    """With `several`: at most so many are drawn together."""
    for_kernels: bool = True
    """Whether it is drawn for a user's kernel too."""

    @property
    def default(self) -> Any:
        return () if self.several else self.values[0]


@dataclass(frozen=True, kw_only=True)
class Mode:
    build: str
    backward: str = ""
    """The gradients of the wanted inputs, where None stands for zeros. It may also use `compiled`, its
    `results`, and `upstreams`, one for each seeded result. Empty if the mode has no backward."""
    runners: Sequence[str] = ()
    """Modules of `fuzzops.runners`, whose names the templates may use."""
    script: type[ModeScript] | None = None
    """Writes a reproducer's calls. Without one, it has the templates and a copy of what they use."""
    preload: str = ""
    """Statements that prepare a process for the mode. They must not start a device."""
    warm_up: str = ""
    """Statements that a server for the CPU runs once, so that its forks start warm. It sees no GPU."""
    before_call: str = ""
    """A call that a worker makes before each of `compiled`. `build_name` is that of no other build."""
    needs: str = ""
    """What it needs beyond the framework, for the error that says that it cannot build anything."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Environment variables, unless the user has set them. `{folder}` is deleted after the run."""
    setup: Sequence[str] | None = None
    """In place of the adapter's. What one raises says why a device cannot be used."""
    simpler: str = "eager"
    """The mode that a failure belongs to, if it shows there too."""
    pack: int = 1
    """How many calls to put into one compilation."""
    fills: int = 0
    """For an eager mode that compiles for each shape: how many cases each structure gets. Such a target has
    batches of its own."""
    recompiles: Sequence[CallScope] = ()
    """The calls that get few fills all the same, since new values are compiled for too."""
    slow: bool = False
    """Whether a compilation takes about a second or more, so that shrinking must save them."""
    seconds: float = 10.0
    """How long a compilation of a few calls may take before it counts as a hang."""
    lifetime: int = 500
    """The compilations after which a worker is replaced, since compilers keep what they have made."""
    forks: bool = True
    """False if a worker must be a new interpreter."""
    takes_all_gpus: bool = False
    options: Sequence[Option] = ()
    dynamic: bool = False
    """Whether it can build for dynamic axes."""
    stores: bool = False
    """Whether it treats weights otherwise than inputs."""
    takes_numbers: bool = False
    """Whether what it builds may be called with a Python number, and then with others."""
    item: str = ""
    """The Python number in the 0-d `tensor`, if a program can read it."""
    graph_break: str = ""
    """A statement that ends a graph, for the option `BREAKS`."""
    aliases: bool = True
    """Whether a write shows in the views of its tensor."""
    fired: str = ""
    """The names of the passes that changed the program, from `compiled`."""
    passes: str = ""
    """The names of the passes that a build will run, in order. The option `WITHOUT` takes any of them."""
    dtypes: Sequence[str] = ()
    """If it has fewer than the framework."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Those that differ from the eager ones."""
    exemptions: Sequence[Exemption] = ()
    """They add to the adapter's, and all but a `ProgramGap` are asked about each call of a graph."""
    kernel_exemptions: Sequence[Exemption] = ()
    """More of them for a user's kernel, whose code the framework has promised nothing about."""

    def chosen(self, case: Case) -> dict[str, Any]:
        """Each option's value for `case`."""
        given = case.compile_options
        return {
            option.name: [given.option(option.name, option.default, name) for name in case.tensors]
            if option.per_tensor
            else given.option(option.name, option.default)
            for option in self.options
        }
